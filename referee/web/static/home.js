// The first screen, and the small ones it leads to.
import { get, language, post, t } from "./api.js";
import { boxName, unsavedNotice } from "./shelf.js";
import { button, fill, h, link } from "./dom.js";

const DRAWINGS = {
  demo: "M4 6h24v20H4zM13 11l8 5-8 5z",
  kit: "M9 12V4h14v8M9 23H4V12h24v11h-5M9 18h14v10H9z",
  begin: "M4 10h6l2-4h8l2 4h6v16H4zM16 13a5 5 0 100 10 5 5 0 000-10",
  continue: "M4 10h6l2-4h8l2 4h6v16H4zM13 13l8 5-8 5z",
  table: "M5 5h22v22H5zM11 11h.1M16 16h.1M21 21h.1M21 11h.1M11 21h.1",
  practice: "M16 3l4 8 9 2-7 6 2 9-8-4-8 4 2-9-7-6 9-2z",
  dispute: "M13 4a9 9 0 100 18 9 9 0 000-18M20 20l8 8",
  play: "M9 5l17 11L9 27z",
  resume: "M9 5l17 11L9 27z",
  buzzer: "M10 3h12v26H10zM16 13a3 3 0 100 6 3 3 0 000-6",
};

const card = (name, href, props = {}) =>
  h("a.card", { href, ...props },
    h("svg", { viewBox: "0 0 32 32", "aria-hidden": "true" }, h("path", { d: DRAWINGS[name] })),
    h("div", {}, h("strong", {}, t(`go.${name}`)), h("span", {}, t(`go.${name}.text`))));

export async function home(screen) {
  const [shelf, game] = await Promise.all([get("/boxes"), get("/play")]);
  const { notices } = await get("/aside");
  const resume = async (event) => {
    event.preventDefault();
    await post("/play/resume");
    location.hash = "play";
  };
  const first = [card("begin", "#table"), card("demo", "#demo"), card("kit", "#kit")];
  const isOn = game.running && !game.demo;
  const unfinished = shelf.boxes.filter((box) => box.unfinished).pop();
  const usual = [
    isOn && card("play", "#play"),
    isOn && game.players.length > 0 && card("buzzer", "#buzzer"),
    game.can_resume && card("resume", "#play", { onclick: resume }),
    card("table", "#table"),
    unfinished && card("continue", `#teach/${unfinished.id}`),
    card("practice", "#players"),
    card("dispute", "#dispute"),
  ];
  const more = shelf.is_new ? ["dispute", "players", "boxes", "phone"] : ["players", "boxes", "rounds", "phone", "demo", "kit"];
  fill(screen,
    h("h1", {}, t("welcome")),
    h("p", {}, shelf.is_new ? t("welcome.text") : t("in_use", { name: boxName(shelf.boxes.find((box) => box.id === shelf.chosen)) })),
    [...notices, ...shelf.notices].map((notice) => h("p.panel", { role: "status" }, `⚠ ${notice}`)),
    h("div.cards", {}, shelf.is_new ? first : usual),
    h("div.row", {}, more.map((name) => link(t(`go.${name}`), `#${name}`)), link(t("go.teach"), "#learn")),
    // One of these can be dismissed, which must move no button.
    shelf.boxes.filter((box) => box.unsaved).map((box) => unsavedNotice(box, () => home(screen))));
}

export function kit(screen) {
  const useKit = async () => {
    await post("/boxes/kit/choose");
    location.hash = "table/kit";
  };
  fill(screen,
    h("h1", {}, t("go.kit")),
    h("p", {}, t("kit.text")),
    h("div.row", {}, link("PDF · A4", `/kit/a4.pdf?lang=${language}`, "main", { download: true }), link("PDF · Letter", `/kit/letter.pdf?lang=${language}`, "main", { download: true })),
    h("div.row", {}, button(t("kit.play"), useKit)),
    h("small", {}, t("kit.tie")));
}
