// Talking to the referee, in the reader's language.
import { button, fill, h } from "./dom.js";

export let language = localStorage.getItem("language") ?? "";
let [words, adjectives, megabytes] = [{}, {}, Infinity];

export const newId = () => Math.random().toString(36).slice(2);
export const pageId = newId();

export async function loadWords(wanted = language) {
  language = wanted;
  ({ language, words, adjectives, megabytes } = await get("/words"));
  document.documentElement.lang = language;
}

/** `{house:en Haus}` is a colour with that ending, and its noun. See show/colours.py. */
function inflected(colour, ending, noun) {
  const adjective = adjectives[colour.toLowerCase()]?.[ending];
  return adjective ? `${adjective} ${noun}` : `${noun} „${colour}“`;
}

export const t = (key, values = {}) =>
  words[key].replace(/\{(\w+)(?::(\w+) ([^}]+))?\}/g, (_, name, ending, noun) => (ending ? inflected(values[name], ending, noun) : values[name]));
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
  if (!response.ok) throw Object.assign(new Refusal(answer.error, answer.detail), { status: response.status });
  return answer;
}

/** Whatever the user does with success ends the last error. */
async function change(path, type, body) {
  const answer = await ask(path, { method: "POST", headers: { "Content-Type": type }, body });
  showProblem(null);
  return answer;
}

export const get = (path) => ask(path);
export const post = (path, body = {}) => change(path, "application/json", JSON.stringify(body));

/** For what the page tells in the background. It shows no error and ends none, and a failure gives an empty answer. */
export const put = (path, body) => ask(path, { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) }).catch(() => ({}));

/** Covers the page, dialogs included, until the work is done. */
export async function whileBusy(work, progress = "") {
  const busy = fill(document.querySelector("#busy"), `${t("working")} ${progress}`);
  const cover = Object.assign(busy.cloneNode(true), { hidden: false });
  const shown = topDialog()?.appendChild(cover) ?? Object.assign(busy, { hidden: false });
  return work.finally(() => (shown === busy ? (busy.hidden = true) : cover.remove()));
}

/** Without a file, the webcam's picture is used. */
export async function upload(path, file, progress = "") {
  if (file?.size > megabytes * 1e6) throw new Refusal(t("error.too_large", { megabytes })); // The server would only hang up.
  const source = file ? `name=${encodeURIComponent(file.name)}` : "camera";
  return whileBusy(change(`${path}${path.includes("?") ? "&" : "?"}${source}`, "application/octet-stream", file), progress);
}

const topDialog = () => [...document.querySelectorAll("dialog[open]")].at(-1);
const alert = document.querySelector("#alert");

/** The error lies in the open dialog, if there is one: anywhere else it would be behind it. */
export function placeProblem() {
  if (topDialog()) topDialog().prepend(alert);
  else document.querySelector("main").before(alert);
}

/** One problem, several, or `null` for none. */
export function showProblem(problem) {
  const problems = [problem ?? []].flat();
  alert.hidden = !problems.length;
  if (!problems.length) return;
  const text = problems.map(({ message, detail }) => h("p", {}, h("strong", {}, `⚠ ${message}`), detail && h("small", {}, detail)));
  fill(alert, h("div", {}, text), button(words.close ?? "OK", () => showProblem(null)));
  placeProblem();
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Calls `step` again and again until the screen is left. A lost connection is shown until it is back. */
export async function repeat(signal, everyMs, step) {
  let failure = null;
  while (!signal.aborted) {
    const rested = pause(failure ? 1000 : everyMs);
    try {
      await step();
      if (failure) showProblem(null);
      failure = null;
    } catch (problem) {
      if (problem.message !== failure?.message && !signal.aborted) showProblem(problem);
      failure = problem;
    }
    await rested;
  }
}
