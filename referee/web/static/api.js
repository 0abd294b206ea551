// Talking to the referee, in the reader's language.
import { button, fill, h } from "./dom.js";

export let language = localStorage.getItem("language") ?? "";
let words = {};

export async function loadWords(wanted = language) {
  language = wanted;
  ({ language, words } = await get("/words"));
  document.documentElement.lang = language;
}

export const t = (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const colourName = (name) => (Object.hasOwn(words, `colour.${name}`) ? words[`colour.${name}`] : name);
export const url = (path) => `/api${path}${path.includes("?") ? "&" : "?"}lang=${language}`;

class Refusal extends Error {
  constructor(text, detail = "") {
    super(text);
    this.detail = detail;
  }
}

async function ask(path, options) {
  const response = await fetch(url(path), options).catch(() => {
    throw new Refusal(words["error.offline"] ?? "The referee does not answer.");
  });
  const answer = await response.json().catch(() => ({ error: words["error.other"], detail: response.statusText }));
  if (!response.ok) throw new Refusal(answer.error, answer.detail);
  return answer;
}

export const get = (path) => ask(path);
export const post = (path, body = {}) =>
  ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** Without a file, the webcam's picture is used. */
export async function upload(path, file, progress = "") {
  const busy = fill(document.querySelector("#busy"), `${t("working")} ${progress}`);
  busy.hidden = false;
  const options = { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: file };
  return ask(`${path}?${file ? `name=${encodeURIComponent(file.name)}` : "camera"}`, options).finally(() => {
    busy.hidden = true;
  });
}

export function showProblem(problem) {
  const alert = document.querySelector("#alert");
  alert.hidden = !problem;
  if (!problem) return;
  const text = h("div", {}, h("strong", {}, `⚠ ${problem.message}`), problem.detail && h("small", {}, problem.detail));
  fill(alert, text, button(words.close ?? "OK", () => showProblem(null)));
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Calls `step` again and again until the screen is left. A lost connection is shown until it is back. */
export async function repeat(signal, everyMs, step) {
  let hasFailed = false;
  while (!signal.aborted) {
    const rested = pause(hasFailed ? 1000 : everyMs);
    try {
      await step();
      if (hasFailed) showProblem(null);
      hasFailed = false;
    } catch (problem) {
      if (!hasFailed && !signal.aborted) showProblem(problem);
      hasFailed = true;
    }
    await rested;
  }
}
