// The game, a phone as one player's call button, and past rounds.
import { get, post, repeat, t, url } from "./api.js";
import { button, fill, h, link, whenChanged } from "./dom.js";
import { banner, correct, diceRow, livePicture } from "./parts.js";
import { announce } from "./sound.js";

function playerCard(player, act, mayCall) {
  const { name } = player;
  const status = player.out ? `✗ ${t("play.out")}` : player.throws ? `► ${t("play.throws")}` : "\u00a0";
  return h(`section.panel.player.${player.out ? "out" : ""}`, { "data-player": name },
    h("div.tally", {},
      h("div", {}, h("h2", {}, name), h("small", {}, status)),
      button("−", act("minus", { player: name }), "small", { "aria-label": t("play.minus", { name }) }),
      h("strong.score", {}, player.score),
      button("+", act("plus", { player: name }), "small", { "aria-label": t("play.plus", { name }) })),
    mayCall && button(t("vanished"), act("call", { player: name }), "call", { disabled: !player.may_call }));
}

function answers({ question, players }, act) {
  const candidates = players.filter((player) => !player.out && [null, player.name].includes(question.player));
  return h("div.row.answers", {},
    candidates.map(({ name }) => button(name, act("choose", { player: name, correct: question.correct !== false }), "main")),
    question.player && button(t("play.was_wrong", { name: question.player }), act("choose", { player: question.player, correct: false })),
    button(t("play.nobody"), act("choose")));
}

function tools(game, act) {
  if (game.demo) return [game.ended && button(t("play.demo_again"), () => post("/play/demo"), "main"), h("small", {}, t("play.demo"))];
  return [
    game.over && button(t("play.again"), act("again"), "main"),
    game.hidden && button(t("play.reveal"), act("reveal")),
    button(t("play.undo"), act("undo"), "", { disabled: !game.can_undo }),
    button(t(game.replaying ? "play.live" : "play.replay"), act("replay")),
    !game.over && button(t("play.void"), act("void"), "", { disabled: !game.round }),
    link(t("go.rounds"), "#rounds"),
    !game.over && button(t("play.end"), act("end")),
  ];
}

const noGame = () => [h("h1", {}, t("play.none")), h("div.row", {}, link(t("go.table"), "#table", "main"))];

export async function play(screen, signal) {
  let game = await get("/play");
  if (!game.running) return fill(screen, noGame());
  const [verdict, toolbar, players] = [h("div.stack"), h("div.row.tools"), h("div.players")];
  const act = (action, body) => async () => draw(await post(`/play/do/${action}`, body));
  const fix = (target) => correct("/play/choices", "/play/do/correct", target, draw);
  const tell = whenChanged(([mood, , text]) => announce(mood, text));
  const draw = whenChanged((state) => {
    game = state;
    if (!game.running) return fill(screen, noGame());
    screen.dataset.round = game.round;
    tell([game.mood, game.round, [game.headline, ...game.lines].join(" ")]);
    fill(verdict,
      banner(game.mood, game.headline, game.lines),
      game.question && answers(game, act),
      game.asks_hands && button(t("play.confirm"), act("confirm"), "main"),
      game.dice.length > 0 && [diceRow(game.dice, fix), !game.demo && h("small", {}, t("play.hint"))]);
    fill(players, game.players.map((player) => playerCard(player, act, !game.over)));
    fill(toolbar, game.players.length > 0 && h("strong", {}, t("stack", { count: game.stack })), tools(game, act));
  });
  const onTap = (at) => (game.asks_hands ? act("turn", { at })() : game.dice.length && fix({ at }));
  fill(screen, h("div.split", {}, livePicture("/play/picture", signal, onTap), h("aside", {}, verdict)), players, toolbar);
  repeat(signal, 100, async () => draw(await get("/play")));
}

export async function demo(screen, signal) {
  await post("/play/demo");
  signal.addEventListener("abort", () => location.hash !== "#demo" && post("/play/leave"));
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
      draw(await post("/play/do/call", { player: name }));
    };
    fill(screen,
      h("h1", {}, `${name}: ${me.score}`),
      button(t("vanished"), call, "call.huge", { disabled: !me.may_call }),
      banner(game.mood, game.headline, game.lines),
      link(t("buzzer.other"), "#buzzer"));
  });
  repeat(signal, 150, async () => draw(await get("/play")));
}

export async function rounds(screen) {
  const [{ games }, game] = await Promise.all([get("/rounds"), get("/play")]);
  const figure = (id, number) => {
    const [address, caption] = [url(`/rounds/${id}/${number}`), t("rounds.round", { number })];
    return h("figure", {}, h("h3", {}, caption), h("a.picture", { href: address, target: "_blank" }, h("img", { src: address, alt: caption, loading: "lazy" })));
  };
  const started = (id) => new Date(`${id.slice(0, 10)}T${id.slice(11, 16).replace("-", ":")}`)
    .toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  fill(screen,
    h("div.row.spread", {}, h("h1", {}, t("go.rounds")), game.running && link(t("go.play"), "#play", "main")),
    !games.length && h("p", {}, t("rounds.none")),
    games.map(({ id, rounds: numbers }) => [h("h2", {}, started(id)), h("div.photos", {}, numbers.map((number) => figure(id, number)))]));
}
