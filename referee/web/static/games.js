// Earlier games: resuming them, and their rounds' freeze frames.
import { get, post, t, url } from "./api.js";
import { button, fill, h, link } from "./dom.js";
import { dialog } from "./parts.js";

const started = (id) => new Date(`${id.slice(0, 10)}T${id.slice(11, 16).replace("-", ":")}`)
  .toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

/** Asks before something takes the place of a game that others may be playing. */
export function mayInterrupt(game) {
  if (!game.running || game.demo || game.over) return Promise.resolve(true);
  return new Promise((resolve) => {
    const answer = (isMeant) => () => {
      resolve(isMeant);
      box.close();
    };
    const box = dialog(t("play.interrupt"), h("p", {}, t("play.interrupt.text")),
      h("div.row", {}, button(t("go.play"), answer(false), "main"), button(t("play.interrupt.yes"), answer(true))));
    box.addEventListener("close", () => resolve(false));
  });
}

function unfinishedGames() {
  const list = h("div.stack.unfinished");
  const resume = async (id) => {
    if (!(await mayInterrupt(await get("/play")))) return;
    await post("/play/resume", { game: id });
    location.hash = "play";
  };
  const entry = ({ id, rounds: number, players }, i) =>
    h("section.panel.row.spread", {},
      h("div", {},
        h("h3", {}, players.map(({ name, score }) => `${name} ${score}`).join(" · ")),
        h("small", {}, started(id), " · ", t("rounds.round", { number }))),
      button(t("play.resume"), () => resume(id), i ? "" : "main"));
  get("/games").then(({ games }) => fill(list, games.length > 0 && h("h2", {}, t("play.unfinished")), games.map(entry)));
  return list;
}

export const noGame = () => [h("h1", {}, t("play.none")), unfinishedGames(), h("div.row", {}, link(t("play.again"), "#table"))];

export async function rounds(screen) {
  const [{ games }, game] = await Promise.all([get("/rounds"), get("/play")]);
  const figure = (id, number) => {
    const [address, caption] = [url(`/rounds/${id}/${number}`), t("rounds.round", { number })];
    return h("figure", {}, h("h3", {}, caption), h("a.picture", { href: address, target: "_blank" }, h("img", { src: address, alt: caption, loading: "lazy" })));
  };
  fill(screen,
    h("div.row.spread", {}, h("h1", {}, t("go.rounds")), game.running && link(t("go.play"), "#play", "main")),
    unfinishedGames(),
    !games.length && h("p", {}, t("rounds.none")),
    games.map(({ id, rounds: numbers }) => [h("h2", {}, started(id)), h("div.photos", {}, numbers.map((number) => figure(id, number)))]));
}
