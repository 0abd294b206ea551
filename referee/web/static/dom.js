// Building elements. Text always goes in as text, never as markup.
import { aimable } from "./aim.js";

export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = ["svg", "polygon", "path", "text"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(props)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  if (props.onclick && (tag === "img" || classes.includes("picture"))) aimable(element);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

/** As `fill`, but what is being typed into a named field goes on in the new field of that name. */
export function refill(element, ...children) {
  const typing = element.querySelector("input[name]:focus");
  fill(element, ...children);
  const heir = typing && [...element.querySelectorAll("input")].find(({ name }) => name === typing.name);
  if (!heir) return;
  heir.value = typing.value;
  heir.focus({ preventScroll: true });
  heir.setSelectionRange(typing.selectionStart, typing.selectionEnd);
}

/** While its work is under way, a button takes no second tap. */
export function button(text, work, kind = "", props = {}) {
  let isAtWork = false;
  const onclick = async (event) => {
    if (isAtWork) return;
    isAtWork = true;
    try {
      await work?.(event);
    } finally {
      isAtWork = false;
    }
  };
  return h(`button.${kind}`, { type: "button", onclick, ...props }, text);
}

const DOUBLE_TAP = { ms: 400, px: 30 };
let lastTap = { timeStamp: -Infinity };

// The second half of a double tap would land on whatever the first has brought up.
// `data-repeats` lets it through to a control that the first half pressed too.
addEventListener("click", (event) => {
  if (!event.isTrusted || !event.detail || event.target.closest("input, select")) return;
  const control = event.target.closest("[data-repeats]");
  const repeats = control && (control.getAttribute("aria-label") ?? control.textContent);
  const isSoon = event.timeStamp - lastTap.timeStamp < DOUBLE_TAP.ms;
  const isNear = Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < DOUBLE_TAP.px;
  const isSecondHalf = event.detail > 1 || (event.pointerType === "touch" && isSoon && isNear);
  if (isSecondHalf && (repeats === null || repeats !== lastTap.repeats)) {
    event.preventDefault();
    event.stopPropagation();
  } else lastTap = { timeStamp: event.timeStamp, clientX: event.clientX, clientY: event.clientY, repeats };
}, true);

/** A text field in which Enter does what the button beside it does. */
export const field = (props, onEnter) => h("input", { enterkeyhint: "done", onkeydown: (event) => event.key === "Enter" && !event.repeat && onEnter(), ...props });

export const link = (text, href, kind = "", props = {}) => h(`a.button.${kind}`, { href, ...props }, text);
export const toggle = (content, isOn, onclick, kind = "chip", props = {}) =>
  button(content, onclick, kind, { "aria-pressed": String(Boolean(isOn)), ...props });

export function filePicker(text, onFiles, props = {}, kind = "") {
  const onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) onFiles(files);
  };
  const input = h("input.unseen", { type: "file", accept: "image/*,.heic", onchange, ...props });
  return h(`label.button.${kind}`, {}, input, text);
}

// In any other text field, Enter leads to the next one, or puts a phone's keyboard away.
addEventListener("keydown", ({ key, target }) => {
  if (key !== "Enter" || !target.matches("input:not([type], [enterkeyhint])")) return;
  const fields = [...document.querySelectorAll("input:not([type])")];
  target.blur();
  fields[fields.indexOf(target) + 1]?.focus();
});

/** While it is on the page, files may be dropped anywhere in the window. */
export function dropZone(onFiles, ...children) {
  return h("div.drop", { onfiles: (event) => onFiles(event.detail) }, ...children);
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault(); // the browser would leave the page to show the file
  document.querySelector(".drop")?.dispatchEvent(new CustomEvent("files", { detail: [...event.dataTransfer.files] }));
});

/** Where a tap fell on an element, as shares of its width and height. */
export function shareOf(event) {
  const box = event.currentTarget.getBoundingClientRect();
  const within = (share) => Math.min(1, Math.max(0, share));
  return [within((event.clientX - box.left) / box.width), within((event.clientY - box.top) / box.height)];
}

/** Redraws only when the state has changed, so that a finger on a button is not left on a stale one. */
export function whenChanged(draw) {
  let last;
  return (state) => {
    const next = JSON.stringify(state);
    if (next !== last) draw(state);
    last = next;
  };
}
