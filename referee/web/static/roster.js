// Picking players by their animals, and what each of them gets: animal, seat and chances.
import { get, post, showProblem, t } from "./api.js";
import { icon, keepingFocus, token } from "./art.js";
import { button, field, fill, h, toggle } from "./dom.js";
import { dialog } from "./parts.js";
import { chime } from "./sound.js";

const HEAD_STARTS_S = [0, 2, 4, 6, 10];
const LONGEST_NAME = 60;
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
    box.querySelector("input:not([type], [value])")?.focus();
  });
}

export const portrait = (member) => [token(member.animal), h("span", {}, member.name)];

export function newMemberButton(onAdded) {
  const add = async () => {
    const member = await asking(t("roster.new"), (answer) => {
      const save = async () => answer(await post("/players/save", { name: name.value }));
      const name = field({ maxlength: LONGEST_NAME }, save);
      return [h("label.field", {}, t("roster.call_me"), name), button(t("next"), save, "main")];
    });
    if (member) await onAdded(await editMember(member));
  };
  return button([h("span.token", {}, icon("plus")), h("span", {}, t("roster.new"))], add, "member");
}

/** Each tap is saved at once. Resolves with the player as they are when the dialog closes. */
export async function editMember(member, ...more) {
  const { animals, players } = await get("/players");
  const form = h("div.stack");
  let saved = member; // nothing, if the new name was refused
  const save = async (changes) => {
    member = await post("/players/save", { id: member.id, ...changes });
    chime(changes.animal);
    keepingFocus(form, draw);
  };
  const rename = () => {
    saved = post("/players/save", { id: member.id, name: name.value }).then((renamed) => (member = renamed), showProblem);
  };
  const name = h("input", { value: member.name, maxlength: LONGEST_NAME, onchange: rename });
  const owners = (animal) => players.filter((other) => other.id !== member.id && other.animal === animal);
  const fewestOwners = Math.min(...animals.map((animal) => owners(animal).length));
  const choice = (animal) => {
    const isTaken = owners(animal).length > fewestOwners && animal !== member.animal;
    return toggle(portrait({ animal, name: isTaken ? owners(animal)[0].name : t(`animal.${animal}`) }), member.animal === animal, () => save({ animal }), "member", { disabled: isTaken });
  };
  const draw = () =>
    fill(form,
      h("div.members", { role: "group", "aria-label": t("roster.animal") }, animals.map(choice)),
      h("h3", {}, t("roster.head_start")),
      h("div.even", {}, HEAD_STARTS_S.map((seconds) =>
        toggle(seconds ? t("roster.seconds", { seconds }) : t("roster.none"), member.head_start_s === seconds, () => save({ head_start_s: seconds })))),
      h("div.even", {}, toggle(t("roster.second_try"), member.second_try, () => save({ second_try: !member.second_try }))));
  draw();
  await asking(t("roster.about"), (answer) => {
    const done = async () => (await saved) && answer();
    return [h("label.named", {}, t("roster.name"), name), form, h("div.row.spread", {}, button(t("roster.done"), done, "main"), more.map((part) => part(answer)))];
  });
  await saved;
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
