// Building elements. Text always goes in as text, never as markup.

export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = tag === "svg" || tag === "polygon" || tag === "path"
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(props)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

export const button = (text, onclick, kind = "", props = {}) => h(`button.${kind}`, { type: "button", onclick, ...props }, text);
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

export function dropZone(onFiles, ...children) {
  const ondrop = (event) => {
    event.preventDefault();
    onFiles([...event.dataTransfer.files]);
  };
  return h("div.drop", { ondrop, ondragover: (event) => event.preventDefault() }, ...children);
}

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
