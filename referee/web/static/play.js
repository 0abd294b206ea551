// The game, its demo, and a phone as one player's call button.
import { get, post, repeat, t } from "./api.js";
import { confirmPanel } from "./confirm.js";
import { button, fill, h, link, whenChanged } from "./dom.js";
import { mayInterrupt, noGame } from "./games.js";
import { banner, correct, diceRow, livePicture } from "./parts.js";
import { announce } from "./sound.js";

function playerCard(player, act, mayCall) {
  const { name } = player;
  const status = player.out ? `✗ ${t("play.out")}` : player.waits ? `… ${t("play.waits")}` : player.throws ? `► ${t("play.throws")}` : "\u00a0";
  return h(`section.panel.player.${player.out ? "out" : ""}`, { "data-player": name },
    h("div.tally", {},
      h("div", {}, h("h2", {}, name), h("small", {}, status)),
      button("−", act("minus", { player: name }), "small", { "aria-label": t("play.minus", { name }), disabled: !player.score }),
      h("strong.score", {}, player.score),
      button("+", act("plus", { player: name }), "small", { "aria-label": t("play.plus", { name }) })),
    mayCall && button(t("vanished"), act("call", { player: name }), "call", { disabled: !player.may_call }));
}

/** A question about an earlier round stands apart from the headline, which is the present round's. */
function answers({ question, mood }, act) {
  const choose = (player, correct) => act("choose", { round: question.round, step: question.step, player, correct });
  const buttons = h("div.row.answers", {},
    question.candidates.map((name) => button(name, choose(name, question.correct !== false), "main")),
    question.player && button(t("play.was_wrong", { name: question.player }), choose(question.player, false)),
    button(t("play.nobody"), choose()));
  if (mood === "ask") return buttons;
  return h("section.panel.stack.question", {}, h("h3", {}, t("still_open", question), " ", question.headline), h("p", {}, question.prompt), buttons);
}

const stepButton = (name, step, act) => button(t(`play.${name}`), act(name, { step: step?.number }), "", { disabled: !step, title: step?.words });

function tools(game, act) {
  if (game.demo) return [game.ended && button(t("play.demo_again"), () => post("/play/demo"), "main"), h("small", {}, t("play.demo"))];
  return [
    game.over && button(t("play.again"), act("again"), "main"),
    game.hidden && button(t("play.reveal"), act("reveal")),
    stepButton("undo", game.undo, act),
    game.redo && stepButton("redo", game.redo, act),
    button(t(game.replaying ? "play.live" : "play.replay"), act("replay")),
    !game.over && button(t("play.void"), act("void"), "", { disabled: !game.can_void }),
    link(t("go.rounds"), "#rounds"),
    !game.over && button(t("play.end"), act("end")),
  ];
}

export async function play(screen, signal) {
  let game = await get("/play");
  const [verdict, toolbar, players] = [h("div.stack"), h("div.row.tools"), h("div.players")];
  const doubts = confirmPanel();
  // The round is the one that was on the screen when the button was drawn or the piece was tapped.
  const act = (action, body) => {
    const { round } = game;
    return async () => draw(await post(`/play/do/${action}`, { round, ...body }));
  };
  const fix = (target) => correct("/play/choices", "/play/do/correct", { round: game.round, ...target }, draw);
  const onTap = (at) => (game.asks_hands ? act("turn", { at })() : game.dice?.length && fix({ at }));
  const table = h("div.split", {}, livePicture("/play/picture", signal, onTap), h("aside", {}, verdict, doubts.element));
  const tell = whenChanged(([mood, , text]) => announce(mood, text));
  const draw = whenChanged((state) => {
    game = state;
    if (!game.running) return fill(screen, noGame());
    if (!table.parentNode) fill(screen, table, players, toolbar);
    screen.dataset.round = game.round;
    tell([game.mood, game.round, [game.headline, ...game.lines].join(" ")]);
    doubts.show(game.doubts);
    fill(verdict,
      banner(game.mood, game.headline, game.lines),
      game.question && answers(game, act),
      game.asks_hands && button(t("play.confirm"), act("confirm"), "main"),
      game.notices.map((notice) => h("p.panel.notice", { role: "status" }, notice)),
      game.dice.length > 0 && [diceRow(game.dice, fix), !game.demo && h("small", {}, t("play.hint"))]);
    fill(players, game.players.map((player) => playerCard(player, act, !game.over)));
    fill(toolbar, game.players.length > 0 && h("strong", {}, t("stack", { count: game.stack })), tools(game, act));
  });
  draw(game);
  repeat(signal, 100, async () => draw(await get("/play")));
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

export function buzzer(screen, signal, name) {
  const draw = whenChanged((game) => {
    if (!game.running) return fill(screen, h("h1", {}, t("play.none")));
    const me = game.players.find((player) => player.name === name);
    const choose = (player) => link(player.name, `#buzzer/${encodeURIComponent(player.name)}`, "main");
    if (!me) return fill(screen, h("h1", {}, t("buzzer.who")), game.players.map(choose));
    const call = async () => {
      navigator.vibrate?.(80);
      draw(await post("/play/do/call", { round: game.round, player: name }));
    };
    fill(screen,
      h("h1", {}, `${name}: ${me.score}`),
      button(t("vanished"), call, "call.huge", { disabled: !me.may_call }),
      banner(game.mood, game.headline, game.lines),
      link(t("buzzer.other"), "#buzzer"));
  });
  repeat(signal, 150, async () => draw(await get("/play")));
}
