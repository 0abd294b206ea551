// The game's screen, and its demo.
import { adultsDrawer } from "./adults.js";
import { get, post, repeat, t } from "./api.js";
import { askArrows } from "./arrows.js";
import { art, face, token } from "./art.js";
import { correct } from "./confirm.js";
import { button, fill, h, link, whenChanged } from "./dom.js";
import { mayInterrupt, noGame } from "./games.js";
import { microphone } from "./microphone.js";
import { narrator } from "./narrator.js";
import { livePicture } from "./parts.js";
import { cameraHelp } from "./phone.js";
import { explain, picturedButton, replayRace } from "./recap.js";
import { reportRound } from "./report.js";
import { portrait } from "./roster.js";
import { flyToPile, scene } from "./scenes.js";
import { chaseTrack, isThrowDue, playerCard, seatMarker, sides } from "./seats.js";
import { speak } from "./sound.js";
import { corner, headlineBanner, takeStage } from "./stage.js";
import { part } from "./steady.js";
import { voiceNotice } from "./voice.js";

const MOOD_SIGNS = { wait: "dice", search: "lens", wrong: "no", ask: "watch", unsure: "bulb", thief: "yes", vanished: "cloud", escaped: "thief", over: "crown", fault: "camera" };
const DEMO_PAUSE_MS = 2500; // between the clip's last frame and its ending

/** A question about an earlier round brings its own words: the headline is the present round's. */
function answers({ question, mood, players }, act) {
  const choose = (player, isRight) => act("choose", { round: question.round, step: question.step, player, correct: isRight });
  if (question.is_yes_or_no) {
    return h("section.question", {},
      h("p", {}, h("strong", {}, question.headline, ". "), question.prompt),
      h("div.row.replies", {}, button(t("play.yes"), choose(question.player, question.correct), "main"), button(t("play.no"), choose())));
  }
  const candidates = players.filter((player) => question.candidates.includes(player.name));
  return h("section.question", {},
    mood !== "ask" && h("p", {}, h("strong", {}, t("still_open", question), " ", question.headline, ". "), question.prompt),
    h("div.row.replies", {},
      candidates.map((player) => button(portrait(player), choose(player.name, question.correct !== false), "member")),
      question.player && button(t("play.was_wrong", { name: question.player }), choose(question.player, false)),
      button(t("play.nobody"), choose())));
}

function arrowsQuestion(game, act) {
  return h("section.question", {}, h("div.row.replies", {},
    button(t("arrows.title"), () => askArrows(act), game.can_confirm ? "" : "main"),
    game.can_confirm && button(t("play.confirm"), act("confirm"), "main")));
}

/** Three slots that never move, so that a tap meant for one button cannot start a new game or show the answer. */
function actions(game, act, drawer) {
  if (game.demo && game.over) return [];
  const first = game.can_explain
    ? picturedButton("lens", t("stage.why"), () => explain("now", game.round), "main")
    : game.can_hint && !game.demo && picturedButton("bulb", t("stage.hint"), act("hint"));
  const second = game.can_explain
    ? game.game && picturedButton("watch", t("stage.race"), () => replayRace(game.game, game.round))
    : game.checks_first
      ? button(t("play.reveal"), act("reveal"), "main")
      : game.doubts && game.hidden && button(t("stage.read"), drawer.showDoubts, "main");
  const third = !game.demo && picturedButton("flag", t("report.open"), () => reportRound(game.round));
  return [first, second, third].map((one) => one || h("span"));
}

/** At the foot of the picture, where no other button has been. */
const ending = (game, act) => h("div.row", {}, game.demo
  ? [button(t("play.demo_again"), () => post("/play/demo")), link(t("go.practice"), "#players", "main")]
  : picturedButton("dice", t("play.again"), act("again"), "main"));

/** The clip stops in mid-game, so whoever leads then has won. */
function withEnding(game) {
  const best = Math.max(...game.players.map((player) => player.score));
  const winners = game.players.filter((player) => player.score === best).map((player) => player.name);
  const headline = t(winners.length === 1 ? "wins" : "win_together", { name: winners.join(" & ") });
  return { ...game, over: true, mood: "over", winners, headline, speech: headline, lines: [], gap: false };
}

function gameStage(signal, current, act, fix) {
  const [headline, chase, drawer, tell] = [headlineBanner(), chaseTrack(), adultsDrawer(act, fix), narrator()];
  const onTap = ([x, y]) => {
    const { zoom: [left, top, width, height], asks_hands: asksHands, dice } = current();
    const at = [Math.min(1, left + x * width), Math.min(1, top + y * height)];
    return asksHands ? act("turn", { at })() : !drawer.element.hidden && dice.length && fix({ at });
  };
  const card = (player) => playerCard(player, current(), act("call", { player: player.name }));
  const columns = [0, 1].map((side) => part(`div.seats.side-${side}`, () => sides(current().players)[side].map(card)));
  const sitters = part("div.pins.sitters", () => current().players.filter((player) => player.hour != null && !current().over).map((player) => seatMarker(player, current())));
  const scenery = part("div.scenery", () => scene(current()));
  const reminder = part("div.reminder", () => current().gap && current().mood !== "fault" && h("p.gap", {}, art("gap"), t("fill_gap")));
  const asked = part("div.asked", () => [current().question && answers(current(), act), current().asks_hands && arrowsQuestion(current(), act), current().mood === "fault" && cameraHelp(), current().over && ending(current(), act)]);
  const alerts = part("div.alerts", () => current().alerts.map((text) => h("p", {}, text)));
  alerts.element.role = "status";
  const buttons = part("div.actions", () => actions(current(), act, drawer));
  const roll = part("div.roll-holder", () => {
    const { dice, over, players, stack } = current();
    return [
      dice.length > 0 && !over && button(dice.map(face), () => void speak(current().roll_speech), "roll", { title: t("stage.say_roll") }),
      players.length > 0 && !over && h("div.left-over", { role: "img", "aria-label": t("stack", { count: stack }) }, art("stack"), h("b", {}, stack)),
    ];
  });
  const picture = livePicture("/play/picture?zoomed", signal, onTap);
  picture.append(sitters.element, scenery.element, reminder.element);
  const room = h("div.room", {}, picture, h("div.aids", {}, !current().demo && microphone(signal), voiceNotice(signal)), alerts.element);
  const fit = () => {
    const { naturalWidth, naturalHeight } = picture.firstChild;
    const shape = naturalWidth ? naturalWidth / naturalHeight : 4 / 3;
    const width = Math.min(room.clientWidth, room.clientHeight * shape);
    Object.assign(picture.style, { width: `${width}px`, height: `${width / shape}px` });
  };
  const [sizes, fitShape] = [new ResizeObserver(fit), whenChanged(fit)];
  sizes.observe(room);
  signal.addEventListener("abort", () => sizes.disconnect());
  picture.firstChild.addEventListener("load", ({ target }) => fitShape([target.naturalWidth, target.naturalHeight]));
  const element = h("div.stage.game", {},
    h("h1.unseen", {}, t("app")), headline.element, roll.element, columns[0].element, h("div.centre", {}, chase.element, room, asked.element), columns[1].element,
    buttons.element, corner("#home", drawer.opener), drawer.element);
  const showHeadline = whenChanged(([mood, thrower, text, lines]) => headline.show(mood, thrower ? token(thrower) : art(MOOD_SIGNS[mood]), text, lines));
  let before = null;
  const show = (game) => {
    const winner = game.over ? null : game.players.find((player) => player.won);
    const isNewRound = before && game.round !== before.round;
    if (isNewRound) document.querySelectorAll("dialog.recap").forEach((box) => box.close());
    element.dataset.seats = Math.max(...sides(game.players).map((side) => side.length));
    showHeadline([game.mood, game.mood === "wait" && game.players.find((player) => player.throws)?.animal, game.headline, game.demo && !game.lines.length ? [t("play.demo")] : game.lines]);
    for (const one of [...columns, sitters]) one.redraw([game.players, game.round, game.winners, isThrowDue(game)]);
    scenery.redraw([game.mood, game.round, game.winners, winner?.name, game.caught]);
    reminder.redraw([game.gap, game.mood]);
    asked.redraw([game.question, game.mood, game.asks_hands, game.can_confirm, game.round, game.over, game.demo]);
    alerts.redraw([game.alerts, game.redo]);
    buttons.redraw([game.round, game.over, game.checks_first, game.hidden, game.can_hint, game.can_explain, game.demo, game.game, Boolean(game.doubts)]);
    roll.redraw([game.dice, game.over, game.stack]);
    chase.show(game.chase, game.mood === "escaped");
    drawer.show(game);
    tell(game);
    if (winner && before && (isNewRound || !before.players.some((player) => player.won))) flyToPile(game, picture, () => element.querySelector(".player.won .pile"));
    before = game;
  };
  return { element, show };
}

function keysOf(current, act) {
  const numbered = (number) => () => {
    const { players, question, mood } = current();
    const player = players?.[number - 1];
    if (player && mood === "ask") return question.candidates.includes(player.name) && act("choose", { ...question, player: player.name, correct: question.correct !== false })();
    return player?.may_call && act("call", { player: player.name })();
  };
  return {
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((number) => [number, numbered(number)])),
    h: () => current().can_hint && act("hint")(),
    w: () => current().can_explain && explain("now", current().round),
    u: () => current().undo && act("undo", { step: current().undo.number })(),
  };
}

export async function play(screen, signal) {
  let [game, stage, endedAt] = [await get("/play"), null, null];
  // The round is the one that was on the screen when the button was drawn or the piece was tapped.
  const act = (action, body) => {
    const { round } = game;
    return async () => take(await post(`/play/do/${action}`, { round, ...body }));
  };
  const fix = (target) => correct("/play/choices", "/play/do/correct", { round: game.round, ...target }, take);
  const draw = whenChanged((state) => {
    game = state;
    if (!game.running) return fill(screen, noGame());
    stage ??= gameStage(signal, () => game, act, fix);
    if (!stage.element.parentNode) fill(screen, stage.element);
    screen.dataset.round = game.round;
    stage.show(game);
  });
  const take = (state) => {
    endedAt = state.demo && state.ended ? (endedAt ?? Date.now()) : null;
    if (!signal.aborted) draw(endedAt && Date.now() - endedAt > DEMO_PAUSE_MS ? withEnding(state) : state);
  };
  takeStage(signal, keysOf(() => game, act));
  take(game);
  repeat(signal, 100, async () => take(await get("/play")));
}

export async function demo(screen, signal) {
  const game = await get("/play");
  if (!(await mayInterrupt(game))) {
    if (!signal.aborted) location.replace("#play");
    return;
  }
  if (!game.demo || game.ended) await post("/play/demo", { interrupt: game.running && !game.demo });
  signal.addEventListener("abort", () => location.hash !== "#demo" && post("/play/leave", { demo: true }));
  await play(screen, signal);
}
