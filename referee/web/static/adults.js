// The drawer with all that is for the grown-ups: scores, corrections, who plays, and advice on the camera.
import { get, language, loadWords, t } from "./api.js";
import { face, iconButton, keepingFocus, token } from "./art.js";
import { confirmPanel } from "./confirm.js";
import { button, fill, h, link, toggle, whenChanged } from "./dom.js";
import { diceRow } from "./parts.js";
import { asking, chooseSeat, editMember, MOST_PLAYERS, newMemberButton, portrait, sameName, snapshot } from "./roster.js";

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
  const edit = async () => {
    await editMember({ ...player, second_try: player.spare_tries !== null });
    await act("join", { player: name })();
  };
  return h("div.tally", {},
    button(token(player.animal), edit, "round", { "aria-label": t("roster.edit", player), disabled: game.over }),
    h("strong", {}, name),
    button("−", act("minus", { player: name }), "small", { "aria-label": t("play.minus", player), disabled: !player.score, "data-repeats": true }),
    h("strong", {}, player.score),
    button("+", act("plus", { player: name }), "small", { "aria-label": t("play.plus", player), "data-repeats": true }),
    button("✕", act("leave", { player: name }), "small", { "aria-label": t("stage.leave", player), title: t("stage.leave", player), disabled: game.over || game.players.length <= (game.chase ? 1 : 2) }));
}

/** For a keyboard: what a tap on the picture would point to. */
export async function pickPlace(title, which) {
  const places = (await get("/play/places"))[which];
  return asking(title, (answer) =>
    h("div.pieces", {}, places.map((place, i) => button([face(place), t("board.place", { number: i + 1, piece: place.words })], () => answer(place.at), "piece"))));
}

function tools(game, act, fix) {
  const step = (name) => button(t(`play.${name}`), act(name, { step: game[name]?.number }), "", { disabled: !game[name], title: game[name]?.words });
  const correctTile = async () => {
    const at = await pickPlace(t("stage.correct"), "ring");
    if (at) await fix({ at });
  };
  return [
    h("div.row.tools", {},
      step("undo"),
      game.redo && step("redo"),
      game.hidden && button(t("play.reveal"), act("reveal")),
      button(t(game.replaying ? "play.live" : "play.replay"), act("replay")),
      !game.over && button(t("play.void"), act("void"), "", { disabled: !game.can_void })),
    game.players.map((player) => playerRow(player, game, act)),
    !game.over && game.players.length > 0 && game.players.length < MOST_PLAYERS && button(t("stage.join"), () => join(game, act)),
    game.dice.length > 0 && [h("small", {}, t("play.hint")), diceRow(game.dice, fix), button(t("stage.correct"), correctTile)],
    h("div.row.tools", {}, link(t("go.rounds"), "#rounds"), link(t("table.title"), "#table"), !game.over && button(t("play.end"), act("end"))),
  ];
}

/** Gives the drawer's `element`, the `opener` that counts what waits in it, and `show(game)`. */
export function adultsDrawer(act, fix) {
  const [doubts, notices, controls] = [confirmPanel(), h("div.stack", { role: "status" }), h("div.stack")];
  const setOpen = (isOpen) => {
    element.hidden = !isOpen;
    opener.setAttribute("aria-expanded", String(isOpen));
    (isOpen ? closer : opener).focus();
  };
  const opener = iconButton("sliders", t("stage.adults"), () => setOpen(element.hidden), { "aria-expanded": "false" });
  const closer = button(t("close"), () => setOpen(false));
  const rolls = h("input", { type: "checkbox", checked: saysRolls(), onchange: () => localStorage.setItem("rolls", rolls.checked ? "spoken" : "silent") });
  const element = h("aside.drawer", { hidden: true, "aria-label": t("stage.adults"), onkeydown: (event) => event.key === "Escape" && setOpen(false) },
    h("div.row.spread", {}, h("h2", {}, t("stage.adults")), closer),
    notices, doubts.element, controls,
    h("label", {}, rolls, t("stage.always_say")),
    h("div.row", {}, ["de", "en"].map((code) => toggle(code.toUpperCase(), language === code, () => speakIn(code), "chip", { lang: code }))),
    h("small", {}, t("stage.keys")));
  const drawNotices = whenChanged((texts) => fill(notices, texts.map((text) => h("p.panel.notice", {}, text))));
  const drawControls = whenChanged((game) => keepingFocus(controls, () => fill(controls, game.demo ? h("small", {}, t("play.demo")) : tools(game, act, fix))));
  const show = (game) => {
    opener.dataset.waiting = game.notices.length + Number(Boolean(game.doubts));
    doubts.show(game.doubts);
    drawNotices(game.notices);
    drawControls({ ...game, chase: Boolean(game.chase), players: game.players.map((player) => ({ ...player, wait_s: 0 })) }); // not with every second
  };
  return { element, opener, show, open: () => setOpen(true) };
}
