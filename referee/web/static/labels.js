// The buttons that label one piece.
import { colourName, t } from "./api.js";
import { button, h, shareOf, toggle } from "./dom.js";

export const FEATURES = ["cap", "stripes", "boots"];
const PAINTS = { red: "#d8322f", blue: "#2463d1", green: "#2c9a4b", yellow: "#f5c921", orange: "#f08a2c", purple: "#8a4fc9", pink: "#f08fbd", white: "#fff", black: "#222" };

export const toggled = (list = [], value) => (list.includes(value) ? list.filter((other) => other !== value) : [...list, value]);
export const swatch = (name) => Object.hasOwn(PAINTS, name) && h("i.swatch", { style: { background: PAINTS[name] } });

export function ofKind(label, kind) {
  const gems = label.gems ?? [];
  return kind === "thief" ? { kind, gems, features: label.features ?? [] } : { kind, gems };
}

export const colourChips = (names, isOn, onTap) =>
  h("div.row", {}, names.map((name) => toggle([swatch(name), colourName(name)], isOn(name), () => onTap(name))));

/** The usual colours, those in use, and a field for any other. */
export function anyColour(inUse, isOn, onTap) {
  const input = h("input", { "aria-label": t("teach.other_colour"), placeholder: t("teach.other_colour"), maxlength: 40 });
  const chips = colourChips([...new Set([...Object.keys(PAINTS), ...inUse])], isOn, onTap);
  chips.append(input, button(t("add"), () => input.value.trim() && onTap(input.value.trim())));
  return chips;
}

const houseColours = (draft) => [...new Set(draft.items.map((item) => item.label.colour).filter(Boolean))];

export const switchTarget = (draft, item, setLabel) =>
  colourChips(draft.gems, (gem) => item.label.to === gem, (to) => setLabel({ ...item.label, to }));

function tileControls(draft, item, setLabel) {
  const { label } = item;
  const flip = (key, value) => setLabel({ ...label, [key]: toggled(label[key], value) });
  return [
    h("div.row", {}, ["thief", "switch", "subway"].map((kind) => toggle(t(`kind.${kind}`), label.kind === kind, () => setLabel(ofKind(label, kind))))),
    h("h3", {}, t("edit.gems")),
    colourChips(draft.gems, (gem) => label.gems.includes(gem), (gem) => flip("gems", gem)),
    label.kind === "thief" && [
      h("h3", {}, t("edit.features")),
      h("div.row", {}, FEATURES.map((name) => toggle(t(`word.${name}`), label.features.includes(name), () => flip("features", name)))),
    ],
    label.kind === "switch" && draft.gems.length !== 2 && [h("h3", {}, t("edit.to")), switchTarget(draft, item, setLabel)],
  ];
}

function dieControls(draft, item, setLabel) {
  const chip = (face, colour, words) =>
    toggle([swatch(colour), words], Object.entries(face).every(([key, value]) => item.label[key] === value), () => setLabel({ kind: "die", ...face }));
  return [
    h("div.row", {}, houseColours(draft).flatMap((house) =>
      ["hand", "foot"].map((print) => chip({ die: "start", house, print }, house, `${t(`word.${print}`)} ${colourName(house)}`)))),
    h("div.row", {},
      draft.gems.map((gem) => chip({ die: "gem", gem }, gem, `◆ ${colourName(gem)}`)),
      FEATURES.map((feature) => chip({ die: "feature", feature }, null, t(`word.${feature}`)))),
  ];
}

const houseControls = (draft, item, setLabel) => [
  anyColour(houseColours(draft), (colour) => item.label.colour === colour, (colour) => setLabel({ kind: "house", colour })),
  h("small", {}, t("edit.hand")),
];

export const controls = (draft, item, setLabel) => ({ tile: tileControls, die: dieControls, house: houseControls })[item.form](draft, item, setLabel);

/** A piece's picture; on a house, a tap points to its hand side. */
export function portrait(item, onHand) {
  const onclick = (event) => item.form === "house" && onHand(shareOf(event));
  const [x, y] = (item.hand_way ?? []).map((part) => `${50 + (38 * part) / (Math.hypot(...item.hand_way) || 1)}%`);
  return h(`div.portrait.${item.form}`, {},
    h("img", { src: item.picture, alt: t(`form.${item.form}`), onclick }),
    item.hand_way && h("span.pin", { style: { left: x, top: y } }, t("word.hand")));
}
