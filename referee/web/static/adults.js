// The drawer with all that is for the grown-ups: scores, corrections, who plays, and advice on the camera.
import { get, language, loadWords, post, t } from "./api.js";
import { askArrows } from "./arrows.js";
import { face, iconButton, token } from "./art.js";
import { confirmPanel } from "./confirm.js";
import { button, h, link, toggle } from "./dom.js";
import { asking, chooseSeat, editMember, MOST_PLAYERS, newMemberButton, portrait, sameName, snapshot } from "./roster.js";
import { part } from "./steady.js";

const DICE = ["start", "gem", "feature"];

export const saysRolls = () => localStorage.getItem("rolls") !== "silent";

async function speakIn(code) {
  localStorage.setItem("language", code);
  await loadWords(code);
  dispatchEvent(new Event("hashchange"));
}

async function join(game, act) {
  const { players } = await get("/players");
  const waiting = players.filter((member) => !game.players.some((player) => sameName(player.name, member.name)));
  const member = await asking(t("stage.join"), (answer) =>
    h("div.members", {}, waiting.map((one) => button(portrait(one), () => answer(one), "member")), newMemberButton(answer)));
  const hasSeats = game.players[0].hour != null;
  const hour = member && hasSeats ? await chooseSeat(member.name, game.players, snapshot()) : 0;
  if (member && hour !== null) await act("join", { player: member.name, hour })();
}

function playerRow(player, game, act) {
  const { name } = player;
  if (player.hasLeft) return h("div.tally.absent", {}, token(player.animal), h("span", {}, t("drawer.has_left", player)));
  const edit = async () => {
    const { players } = await get("/players");
    await editMember(players.find((member) => member.id === player.id || sameName(member.name, name)) ?? (await post("/players/save", { name })));
  };
  return h("div.tally", {},
    button(token(player.animal), edit, "round", { "aria-label": t("roster.edit", player), disabled: game.over }),
    h("strong", { title: name }, name),
    button("−", act("minus", { player: name }), "small", { "aria-label": t("play.minus", player), disabled: !player.score, "data-repeats": true }),
    h("strong", {}, player.score),
    button("+", act("plus", { player: name }), "small", { "aria-label": t("play.plus", player), "data-repeats": true }),
    button("✕", act("leave", { player: name }), "small.leave", { "aria-label": t("stage.leave", player), title: t("stage.leave", player), disabled: game.over || game.players.length <= (game.chase ? 1 : 2) }));
}

/** While the drawer is open, everybody keeps their row, even after leaving. */
function keptInRows(rows, players) {
  const isSame = (one, other) => (one.id && other.id ? one.id === other.id : one.name === other.name);
  const kept = rows.map((row) => players.find((player) => isSame(player, row)) ?? { ...row, hasLeft: true });
  return [...kept, ...players.filter((player) => !kept.includes(player))];
}

/** For a keyboard: what a tap on the picture would point to. */
async function pickPlace(title) {
  const { ring } = await get("/play/places");
  return asking(title, (answer) =>
    h("div.pieces", {}, ring.map((place, i) => button([face(place), t("board.place", { number: i + 1, piece: place.words })], () => answer(place.at), "piece"))));
}

/** Every tool is always there, in the same place. One that cannot be used now is disabled. */
function tools(game, rows, act, fix) {
  const tool = (key, work, isUsable = true, props = {}) => button(t(key), work, "", { disabled: !isUsable, ...props });
  const step = (name) => tool(`play.${name}`, act(name, { step: game[name]?.number }), game[name], { title: game[name]?.words });
  const correctTile = async () => {
    const at = await pickPlace(t("stage.correct"));
    if (at) await fix({ at });
  };
  const hasRound = game.dice.length > 0;
  const dice = hasRound ? game.dice : DICE.map((die) => ({ die, words: t(`die.${die}`) }));
  return [
    h("div.tools", {}, step("undo"), step("redo")),
    rows.map((player) => playerRow(player, game, act)),
    h("div.tools", {},
      tool("play.void", act("void"), game.can_void),
      tool("play.reveal", act("reveal"), game.hidden),
      tool(game.replaying ? "play.live" : "play.replay", act("replay")),
      tool("stage.join", () => join(game, act), !game.over && game.players.length > 0 && game.players.length < MOST_PLAYERS),
      tool("arrows.title", () => askArrows(act)),
      tool("stage.correct", correctTile, hasRound)),
    h("small", {}, t("play.hint")),
    h("div.dice", {}, dice.map((die) => button([face(die), h("span", {}, die.words)], () => fix({ die: die.die }), "piece", { disabled: !hasRound }))),
    h("div.tools", {}, link(t("go.rounds"), "#rounds"), link(t("drawer.camera"), "#table"), tool("play.end", act("end"), !game.over)),
  ];
}

/** Gives the drawer's `element`, the `opener` that counts what waits in it, `showDoubts()` and `show(game)`. */
export function adultsDrawer(act, fix) {
  let [game, rows] = [null, []];
  const setOpen = (isOpen) => {
    element.hidden = !isOpen;
    opener.setAttribute("aria-expanded", String(isOpen));
    (isOpen ? closer : opener).focus();
    show(game);
  };
  const showDoubts = () => {
    setOpen(true);
    doubts.element.scrollIntoView();
  };
  const doubts = confirmPanel();
  const notices = part("div.notices", () => [
    game.doubts && button(t("stage.read"), showDoubts, "main"),
    game.notices.map((text) => h("p.notice", {}, text)),
    !game.doubts && !game.notices.length && h("small", {}, t("drawer.quiet")),
  ]);
  Object.assign(notices.element, { role: "status", tabIndex: 0 });
  const controls = part("div.stack", () => (game.demo ? h("small", {}, t("play.demo")) : tools(game, rows, act, fix)));
  const opener = iconButton("sliders", t("stage.adults"), () => setOpen(element.hidden), { "aria-expanded": "false" });
  const closer = button(t("close"), () => setOpen(false));
  const rolls = h("input", { type: "checkbox", checked: saysRolls(), onchange: () => localStorage.setItem("rolls", rolls.checked ? "spoken" : "silent") });
  const element = h("aside.drawer", { hidden: true, "aria-label": t("stage.adults"), onkeydown: (event) => event.key === "Escape" && setOpen(false) },
    h("div.row.spread", {}, h("h2", {}, t("stage.adults")), closer),
    notices.element, controls.element,
    h("label", {}, rolls, t("stage.always_say")),
    h("div.row", {}, ["de", "en"].map((code) => toggle(code.toUpperCase(), language === code, () => speakIn(code), "chip", { lang: code }))),
    h("small", {}, t("stage.keys")),
    doubts.element);
  const show = (state) => {
    game = state;
    rows = keptInRows(element.hidden ? [] : rows, game.players);
    opener.dataset.waiting = game.notices.length + Number(Boolean(game.doubts));
    doubts.show(game.doubts);
    notices.redraw([game.notices, Boolean(game.doubts)]);
    const tallies = rows.map(({ name, animal, score, hour, hasLeft }) => [name, animal, score, hour, hasLeft]);
    controls.redraw([tallies, game.round, game.dice, game.undo, game.redo, game.over, game.hidden, game.can_void, game.replaying, game.demo]);
  };
  return { element, opener, show, showDoubts };
}
