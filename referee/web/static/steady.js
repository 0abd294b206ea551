// Redrawing without taking a button away from under a finger or the keyboard.
import { keepingFocus } from "./art.js";
import { fill, h, whenChanged } from "./dom.js";

const LONGEST_PRESS_MS = 1000;
let [pressed, released] = [null, Promise.resolve()];

addEventListener("pointerdown", ({ target }) => {
  const mine = (pressed = target);
  released = new Promise((resolve) => {
    const press = new AbortController();
    const release = () => {
      press.abort();
      if (pressed === mine) pressed = null;
      resolve();
    };
    for (const name of ["click", "pointercancel"]) addEventListener(name, release, { signal: press.signal });
    setTimeout(release, LONGEST_PRESS_MS);
  });
}, true);

/** `redraw(state)` draws only if the state has changed. A button that was replaced while pressed would lose its tap, so it waits for that. */
export function part(selector, draw) {
  const element = h(selector);
  const redraw = whenChanged(async () => {
    if (pressed?.closest("button, a") && element.contains(pressed)) await released;
    keepingFocus(element, () => fill(element, draw()));
  });
  return { element, redraw };
}
