// Earlier games: resuming them, looking back on their rounds, and the pictures kept of them.
import { get, post, t, url } from "./api.js";
import { token } from "./art.js";
import { button, fill, h, link } from "./dom.js";
import { dialog } from "./parts.js";
import { explain, picturedButton, replayRace } from "./recap.js";
import { asking } from "./roster.js";

const RETRY_MS = 1000;

/** A game's folder is named after its start, unless somebody has renamed it. */
function started(id) {
  const date = new Date(`${id.slice(0, 10)}T${id.slice(11, 16).replace("-", ":")}`);
  return Number.isNaN(date.getTime()) ? id : new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" }).format(date);
}

async function resume(id) {
  if (!(await mayInterrupt(await get("/play")))) return;
  await post("/play/resume", { game: id });
  location.hash = "play";
}

const scoreline = (players) => h("h3.scoreline", {}, players.map(({ name, score, animal }) => h("span", {}, token(animal), `${name} ${score} `)));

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
  const entry = ({ id, rounds: number, players }, i) =>
    h("section.panel.row.spread", {},
      h("div", {}, players.length > 0 && scoreline(players), h("small", {}, started(id), number > 0 && ` · ${t("rounds.round", { number })}`)),
      button(t("play.resume"), () => resume(id), i ? "" : "main"));
  const show = ({ games }) => fill(list, games.length > 0 && h("h2", {}, t("play.unfinished")), games.map(entry));
  // A game also ends when the server stops, which then cannot answer until it is back.
  const retry = () => setTimeout(() => list.isConnected && get("/games").then(show, retry), RETRY_MS);
  get("/games").then(show, (error) => {
    retry();
    throw error;
  });
  return list;
}

export const noGame = () => [h("h1", {}, t("play.none")), h("div.row", {}, link(t("play.again"), "#table"), link(t("go.rounds"), "#rounds")), unfinishedGames()];

export const isSure = (title, text = t("album.really")) => asking(title, (answer) => [h("p", {}, text), button(t("album.yes"), () => answer(true), "main")]);

function pastRound(id, { number, winner, lead, is_void: isVoid, has_table: hasTable, has_picture: hasPicture }) {
  const caption = t("rounds.round", { number });
  return h(`figure.panel.${isVoid ? "void" : ""}`, {},
    h("div.row.spread", {}, h("h3", {}, caption), winner && token(winner.animal, t("scores", winner))),
    hasPicture && h("img", { src: url(`/rounds/${id}/${number}`), alt: t("race.freeze"), loading: "lazy" }),
    h("small", {}, isVoid ? t("race.void") : (lead ?? (winner && t("scores", winner)))),
    hasTable && h("div.row.tools", {}, picturedButton("watch", t("stage.race"), () => replayRace(id, number)), picturedButton("lens", t("stage.why"), () => explain(id, number))));
}

export async function rounds(screen) {
  const [{ games }, game, album] = await Promise.all([get("/rounds"), get("/play"), get("/album")]);
  const deleting = (key, path, body) => button(t(key), async () => {
    if (!(await isSure(t(key)))) return;
    await post(path, body);
    await rounds(screen);
  });
  const pastGame = async ({ id, players, trouble, is_running: isRunning, is_over: isOver }, i) => {
    const content = h("div.stack");
    const load = async () => {
      if (content.firstChild) return;
      const { told } = trouble ? { told: [] } : await get(`/rounds/${id}`);
      fill(content,
        h("div.row.tools", {},
          !trouble && !isOver && !isRunning && button(t("play.resume"), () => resume(id)),
          deleting("album.delete_its", "/album/delete", { game: id }),
          !isRunning && deleting("album.delete_game", "/games/delete", { game: id })),
        trouble && h("p.panel", {}, trouble),
        h("div.past", {}, told.map((round) => pastRound(id, round))));
    };
    if (i === 0) await load(); // or else it would push the others down once they can be tapped
    return h("details", { open: i === 0, ontoggle: load },
      h("summary", {}, started(id), trouble ? ` · ${t("rounds.unreadable")}` : players.map(({ name, score }) => ` · ${name} ${score}`), isOver === false && ` · ${t("rounds.unfinished")}`),
      content);
  };
  fill(screen,
    h("div.row.spread", {}, h("h1", {}, t("go.rounds")), game.running && link(t("go.play"), "#play", "main")),
    h("section.panel.row.spread", {},
      h("div", {},
        h("h2.unseen", {}, t("album.title")),
        h("label", {}, h("input", { type: "checkbox", checked: album.keep, onchange: (event) => post("/album/keep", { keep: event.target.checked }) }), t("album.keep")),
        h("small", {}, t("album.used", { used: album.used_mb.toLocaleString(document.documentElement.lang), most: album.most_mb }))),
      h("div.tools", {}, deleting("album.delete", "/album/delete"))),
    games.length ? await Promise.all(games.map(pastGame)) : h("p", {}, t("rounds.none")));
}
