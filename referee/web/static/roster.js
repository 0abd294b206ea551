// Picking players by their animals, and what each of them gets: animal, seat and chances.
import { get, post, t } from "./api.js";
import { icon, keepingFocus, token } from "./art.js";
import { button, field, fill, h, toggle } from "./dom.js";
import { dialog } from "./parts.js";
import { chime } from "./sound.js";

const HEAD_STARTS_S = [0, 2, 4, 6, 10];
const CHASES_S = [30, 20, 12, 7];
const SILENCES_S = [10, 20];
export const MOST_PLAYERS = 6;

export const sameName = (one, other) => one.trim().toLowerCase() === other.trim().toLowerCase();

/** Resolves with what `content` passes to its argument, or with null if the dialog is closed. */
export function asking(title, content) {
  return new Promise((resolve) => {
    const answer = (value) => {
      resolve(value);
      box.close();
    };
    const box = dialog(title, content(answer));
    box.classList.add("narrow");
    box.addEventListener("close", () => resolve(null));
    box.querySelector("input:not([type])")?.focus();
  });
}

export const portrait = (member) => [token(member.animal), h("span", {}, member.name)];

export function newMemberButton(onAdded) {
  const add = async () => {
    const member = await asking(t("roster.new"), (answer) => {
      const save = async () => answer(await post("/players/save", { name: name.value }));
      const name = field({ maxlength: 40 }, save);
      return [h("label.field", {}, t("roster.call_me"), name), button(t("next"), save, "main")];
    });
    if (member) await onAdded(await editMember(member));
  };
  return button([h("span.token", {}, icon("plus")), h("span", {}, t("roster.new"))], add, "member");
}

/** Each tap is saved at once. Resolves with the player as they are when the dialog closes. */
export async function editMember(member, ...more) {
  const { animals } = await get("/players");
  const form = h("div.stack");
  const save = async (changes) => {
    member = await post("/players/save", { id: member.id, ...changes });
    chime(changes.animal);
    keepingFocus(form, draw);
  };
  const draw = () =>
    fill(form,
      h("div.members", { role: "group", "aria-label": t("roster.animal") },
        animals.map((animal) => toggle(portrait({ animal, name: t(`animal.${animal}`) }), member.animal === animal, () => save({ animal }), "member"))),
      h("h3", {}, t("roster.head_start")),
      h("div.row", {}, HEAD_STARTS_S.map((seconds) =>
        toggle(seconds ? t("roster.seconds", { seconds }) : t("roster.none"), member.head_start_s === seconds, () => save({ head_start_s: seconds })))),
      h("div.row", {}, toggle(t("roster.second_try"), member.second_try, () => save({ second_try: !member.second_try }))));
  draw();
  await asking(member.name, (answer) => [form, h("div.row.spread", {}, button(t("roster.done"), answer, "main"), more.map((part) => part(answer)))]);
  return member;
}

/** The table as a clock face, with `picture` in its middle. Resolves with an hour, or null. */
export function chooseSeat(name, others, picture = null) {
  return asking(t("roster.seat", { name }), (answer) =>
    h("div.dial", {}, picture, Array.from({ length: 12 }, (_, i) => {
      const [hour, angle] = [i + 1, ((i + 1) * Math.PI) / 6];
      const sitter = others.find((other) => other.hour != null && Math.round(other.hour) % 12 === hour % 12);
      const style = { left: `${50 + 43 * Math.sin(angle)}%`, top: `${50 - 42 * Math.cos(angle)}%` };
      return button(sitter ? token(sitter.animal) : icon("plus"), () => answer(hour), "round", { style, disabled: Boolean(sitter), "aria-label": t("roster.hour", { hour }) });
    })));
}

/** A still copy of the live picture that is on the screen. */
export function snapshot() {
  const live = document.querySelector(".live img:not([hidden])");
  if (!live?.naturalWidth) return null;
  const copy = h("canvas", { width: live.naturalWidth, height: live.naturalHeight, "aria-hidden": "true" });
  copy.getContext("2d").drawImage(live, 0, 0);
  return copy;
}

export const chances = (member) => [
  member.head_start_s > 0 && t("force.head_start", { name: member.name, seconds: member.head_start_s }),
  member.second_try && t("force.second_try", { name: member.name }),
].filter(Boolean);

/** The printed rules come back with each new tab. */
function modeMenu(key, label, options) {
  const chosen = Number(sessionStorage.getItem(key));
  const menu = h("select", { onchange: () => sessionStorage.setItem(key, menu.value) },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
  return [menu, h("label.field", {}, label, menu)];
}

function houseTurner() {
  const buttons = h("div.row");
  const draw = async () => {
    const { houses } = await get("/players/houses");
    fill(buttons, houses.map(({ words, at }) => button(`↻ ${words}`, () => post("/table/tap", { at }))));
  };
  return h("details", { ontoggle: draw }, h("summary", {}, t("houses.turn")), buttons);
}

/** For the table's set-up. `table` gives its `players()`, whether it `hasSeats()`, and takes `change(players)`. */
export async function playerPicker(table) {
  let members = (await get("/players").catch(() => ({ players: [] }))).players; // a roster in trouble stops no game
  const element = h("div.stack");
  const memberOf = ({ name }) => members.find((member) => sameName(member.name, name));
  const refresh = async () => {
    members = (await get("/players")).players;
    table.change(table.players());
  };
  const seat = async ({ name }) => {
    const others = table.players().filter((other) => other.name !== name).map((other) => ({ ...memberOf(other), ...other }));
    const hour = await chooseSeat(name, others, snapshot());
    if (hour) table.change(table.players().map((player) => (player.name === name ? Object.assign(player, { hour }) : player)));
    return hour;
  };
  const isIn = (member) => table.players().some((player) => sameName(player.name, member.name));
  const flip = async (member) => {
    const without = () => table.players().filter((player) => !sameName(player.name, member.name));
    if (isIn(member)) return table.change(without());
    if (table.players().length >= MOST_PLAYERS) return;
    chime(member.animal);
    table.change([...table.players(), { name: member.name, hour: null }]);
    if (table.hasSeats() && !(await seat(member))) table.change(without());
  };
  const added = async (member) => {
    await refresh();
    if (!isIn(member)) await flip(member);
  };
  const edit = async (player) => {
    const move = (close) => table.hasSeats() && button(t("roster.move"), () => (close(), seat(player)));
    await editMember(memberOf(player) ?? await post("/players/save", { name: player.name }), move);
    await refresh();
  };
  const [chase, chaseField] = modeMenu("chase_s", t("mode.title"), [[0, t("mode.race")], ...CHASES_S.map((seconds) => [seconds, t("mode.together", { seconds })])]);
  const [hints, hintField] = modeMenu("hint_after_s", t("mode.hints"), [[0, t("mode.hints.asked")], ...SILENCES_S.map((seconds) => [seconds, t("mode.hints.after", { seconds })])]);
  return {
    element,
    fields: [chaseField, hintField, houseTurner()],
    settings: () => ({ chase_s: Number(chase.value), hint_after_s: Number(hints.value) }),
    badge: (player) => button(memberOf(player) ? token(memberOf(player).animal) : icon("sliders"), () => edit(player), "round", { "aria-label": t("roster.edit", player) }),
    draw: () => keepingFocus(element, () => fill(element,
      h("h2", {}, t("roster.who")),
      h("div.members", {}, members.map((member) => toggle(portrait(member), isIn(member), () => flip(member), "member")), newMemberButton(added)),
      members.filter(isIn).flatMap(chances).map((text) => h("small", {}, text)))),
  };
}
