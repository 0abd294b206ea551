// The buttons that label one piece.
import { colourName, t } from "./api.js";
import { button, field, filePicker, h, refill, shareOf, toggle } from "./dom.js";
import { dialog } from "./parts.js";

export const KINDS = ["thief", "switch", "subway"];
const FEATURES = ["cap", "stripes", "boots"];
const PAINTS = { red: "#d8322f", blue: "#2463d1", green: "#2c9a4b", yellow: "#f5c921", orange: "#f08a2c", purple: "#8a4fc9", pink: "#f08fbd", white: "#fff", black: "#222" };

export const swatch = (name) => Object.hasOwn(PAINTS, name) && h("i.swatch", { style: { background: PAINTS[name] } });

export const colourChips = (names, isOn, onTap) =>
  h("div.row", {}, names.map((name) => toggle([swatch(name), colourName(name)], isOn(name), () => onTap(name, !isOn(name)), "chip", { "data-value": name })));

/** The usual colours, those in use, and a field for any other. */
export function anyColour(about, inUse, isOn, onTap) {
  const add = () => {
    const colour = input.value.trim();
    input.value = "";
    return colour && onTap(colour, true);
  };
  const input = field({ name: `colour-${about}`, "aria-label": t("teach.other_colour"), placeholder: t("teach.other_colour"), maxlength: 40 }, add);
  const chips = colourChips([...new Set([...Object.keys(PAINTS), ...inUse])], isOn, onTap);
  chips.append(input, button(t("add"), add));
  return chips;
}

export const isSameFace = (one, other) => ["die", "house", "print", "gem", "feature"].every((key) => one?.[key] === other[key]);

export function faceWords(face) {
  if (face.die === "start") return [swatch(face.house), `${t(`word.${face.print}`)} ${colourName(face.house)}`];
  return face.die === "gem" ? [swatch(face.gem), `◆ ${colourName(face.gem)}`] : [t(`word.${face.feature}`)];
}

export const faceChips = (draft, shown, onTap) =>
  ["start", "gem", "feature"].map((die) =>
    h("div.row", {}, draft.faces.filter((face) => face.die === die).map((face) => toggle(faceWords(face), isSameFace(shown, face), () => onTap(face), "chip", { "data-value": Object.values(face).sort().join(" ") }))));

/** A piece's picture. On a house whose prints are in view, a tap points to its hand side. */
export function portrait(lesson, item, way = item.hand_way) {
  const onclick = (event) => item.has_prints && lesson.answer(item, "hands", shareOf(event).map((share) => 2 * share - 1));
  const [left, top] = (way ?? []).map((part) => `${50 + (40 * part) / (Math.hypot(...way) || 1)}%`);
  return h(`div.portrait.${item.form}`, {},
    h("img", { src: item.picture, alt: t(`form.${item.form}`), onclick }),
    way && h("span.pin", { style: { left, top } }, t("word.hand")));
}

/** The pictures that were taken for one face or house, each with a way to say that it is not. */
export function repeats(lesson, item) {
  const all = lesson.repeats(item);
  const one = (repeat) =>
    h("figure", {}, h("img", { src: repeat.picture, alt: "" }), button("≠", () => lesson.send(`items/${repeat.id}/apart`), "chip", { "aria-label": t("teach.apart"), title: t("teach.apart"), "data-apart": repeat.id }));
  return all.length > 1 && [h("div.repeats", {}, all.map(one)), h("small", {}, `≠ ${t("teach.apart")}`)];
}

function tileControls(lesson, item) {
  const [{ label }, { gems }] = [item, lesson.draft];
  const wears = (name) => label.features?.includes(name) ?? false;
  return [
    h("div.row", {}, KINDS.map((kind) => toggle(t(`kind.${kind}`), label.kind === kind, () => lesson.answer(item, "kind", kind)))),
    h("h3", {}, t("edit.gems")),
    colourChips(gems, (gem) => label.gems.includes(gem), (gem, has) => lesson.answer(item, `gem-${gem}`, has)),
    label.kind === "thief" && [
      h("h3", {}, t("edit.features")),
      h("div.row", {}, FEATURES.map((name) => toggle(t(`word.${name}`), wears(name), () => lesson.answer(item, name, !wears(name))))),
    ],
    label.kind === "switch" && gems.length !== 2 && [h("h3", {}, t("edit.to")), colourChips(gems, (gem) => label.to === gem, (to) => lesson.answer(item, "to", to))],
  ];
}

const CONTROLS = {
  tile: tileControls,
  back: () => t("form.back"),
  die: (lesson, item) => faceChips(lesson.draft, item.label, (face) => lesson.answer(item, "dice", face)),
  house: (lesson, item) => [
    anyColour(item.id, lesson.draft.houses, (colour) => item.label.colour === colour, (colour) => lesson.answer(item, "houses", colour)),
    item.has_prints && h("small", {}, t("edit.hand")),
  ],
};

/** A dialog about one piece that follows the draft. `body` gets the piece as it now is. */
export function pieceDialog(lesson, id, body) {
  const holder = h("div.stack");
  const box = dialog(t("teach.what"), holder);
  const draw = () => (lesson.item(id) ? refill(holder, body(lesson.item(id), box)) : box.close());
  lesson.onChange.add(draw);
  box.addEventListener("close", () => lesson.onChange.delete(draw));
  draw();
}

export function editor(lesson, id) {
  const retake = async ([file]) => {
    if (!(await lesson.upload(`items/${id}/retake`, file))) return;
    const anyway = async () => {
      await lesson.upload(`items/${id}/retake`, file, "", "&anyway");
      question.close();
    };
    const question = dialog(t("teach.retake"), h("p", {}, t("teach.other_form")),
      h("div.row", {}, button(t("teach.keep_old"), () => question.close(), "main"), button(t("teach.anyway"), anyway)));
  };
  pieceDialog(lesson, id, (item) => [
    h(`div.labelling.${lesson.isWaiting(id) ? "waiting" : ""}`, {}, portrait(lesson, item), h("div.stack", {}, CONTROLS[item.form](lesson, item))),
    repeats(lesson, item),
    h("div.row", {}, item.form !== "back" && filePicker(t("teach.retake"), retake), button(t("teach.not_piece"), () => lesson.send(`items/${id}/remove`))),
  ]);
}
