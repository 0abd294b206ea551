// Our drawings: the players' animals, and signs that need no reading.
import { button, h } from "./dom.js";

export const art = (name, alt = "") => h(`img.art.${name}-art`, { src: `/static/art/${name}.svg`, alt, draggable: "false" });

/** An animal on a disc of its colour. */
export const token = (animal, alt = "") => h(`span.token.${animal ?? ""}`, {}, art(animal ?? "hand", alt));

const LINES = {
  home: "M4 15L16 4l12 11M8 13v14h16V13",
  sound: "M4 12h5l7-6v20l-7-6H4zM21 11q4 5 0 10M25 7q7 9 0 18",
  mute: "M4 12h5l7-6v20l-7-6H4zM21 12l8 8M29 12l-8 8",
  full: "M4 12V4h8M20 4h8v8M28 20v8h-8M12 28H4v-8",
  sliders: "M4 8h24M4 16h24M4 24h24M10 5v6M22 13v6M14 21v6",
  play: "M9 5l17 11L9 27z",
  pause: "M11 6v20M21 6v20",
  back: "M20 5L9 16l11 11",
  next: "M12 5l11 11-11 11",
  onward: "M4 16h23M17 6l10 10-10 10",
  again: "M26 16a10 10 0 11-4-8M23 2v7h-7",
  plus: "M16 6v20M6 16h20",
};

export const icon = (name) => h("svg.icon", { viewBox: "0 0 32 32", "aria-hidden": "true" }, h("path", { d: LINES[name] }));
export const iconButton = (name, label, work, props = {}) => button(icon(name), work, "round", { "aria-label": label, title: label, ...props });

/** A piece of the box as its picture, or as its words if the box has none. */
export const face = (piece) =>
  piece.picture ? h("img.face", { src: piece.picture, alt: piece.words, draggable: "false" }) : h("span.face.unread", { role: "img", "aria-label": piece.words }, "?");

export const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Redraws, and gives the keyboard's focus to the successor of the control that had it. */
export function keepingFocus(holder, draw) {
  const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const name = holder.contains(document.activeElement) && nameOf(document.activeElement);
  draw();
  if (name !== false) [...holder.querySelectorAll("button, a, input")].find((control) => nameOf(control) === name)?.focus();
}
