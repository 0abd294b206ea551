// Looking back on a round: its trail explained, and its race replayed.
import { get, t, url } from "./api.js";
import { art, face, iconButton, keepingFocus, token, wantsStillness } from "./art.js";
import { diceFaces, ringBoard, walk } from "./board.js";
import { button, fill, h, link, toggle } from "./dom.js";
import { dialog } from "./parts.js";
import { speak } from "./sound.js";

const SLOWNESS = 5; // times slower than life
const LONGEST_STEP_MS = 400; // between two slaps there is no film
const LANDING_MS = 1200; // the replay rests on each landing

const animalsOf = ({ animals }) => (name) => animals.find((player) => player.name === name)?.animal;
export const picturedButton = (name, text, work, kind = "") => button([art(name), h("span", {}, text)], work, `pictured.${kind}`);

function recapDialog(title, kind) {
  const [box, open] = [dialog(title), new AbortController()];
  box.classList.add("recap", kind);
  box.addEventListener("close", () => open.abort());
  return [box, open.signal];
}

/** `game` is "now" for the running one. */
export async function explain(game, number) {
  const round = await get(`/rounds/${game}/${number}/walk`);
  const [box, signal] = recapDialog(t("walk.title"), "explanation");
  const board = ringBoard(round.board, signal);
  box.append(board.element, h("div.row.spread", {}, diceFaces(round.dice), walk(board, round.beats, signal, animalsOf(round))));
}

function film(race, address, signal) {
  const { frames, finishes, zoom: [left, top, width, height], size } = race;
  const percent = (share) => `${100 * share}%`;
  const [image, marks] = [h("img", { alt: t("replay") }), h("div.pins")];
  const shape = (width * size[0]) / (height * size[1]);
  const screen = h("div.film", { style: { aspectRatio: shape, maxWidth: `${60 * shape}vh` } },
    h("div", { style: { left: percent(-left / width), top: percent(-top / height), width: percent(1 / width), height: percent(1 / height) } }, image, marks));
  const mark = ({ tile, player, result }) =>
    tile && h(`span.mark.${result}.${animalsOf(race)(player) ?? ""}`, { style: { left: percent(tile.at[0]), top: percent(tile.at[1]), width: percent(0.15 * width) } }, token(animalsOf(race)(player)));
  if (!frames.length) {
    image.src = url(`${address}/photo`);
    fill(marks, finishes.map(mark));
    return { parts: [race.has_photo && screen, h("small", {}, t("race.no_film"))], goTo: () => {} };
  }
  const frameOf = (finish) => frames.reduce((best, ms, i) => (Math.abs(ms - finish.time_ms) < Math.abs(frames[best] - finish.time_ms) ? i : best), 0);
  const [slider, control] = [h("input", { type: "range", max: frames.length - 1, "aria-label": t("race.frame"), oninput: () => show(Number(slider.value), false) }), h("div")];
  let [run, wasPlaying] = [0, null];
  const show = async (index, isPlaying) => {
    const mine = (run += 1);
    [slider.value, image.src] = [index, url(`${address}/film/${frames[index]}`)];
    if (isPlaying !== wasPlaying) {
      const hadFocus = control.contains(document.activeElement);
      fill(control, iconButton(isPlaying ? "pause" : "play", t(isPlaying ? "walk.pause" : "walk.play"), () => void show(Number(slider.value), !isPlaying)));
      if (hadFocus) control.firstChild.focus();
    }
    wasPlaying = isPlaying;
    await image.decode().catch(() => {});
    if (mine !== run) return;
    fill(marks, finishes.filter((finish) => frameOf(finish) <= index).map(mark));
    const next = (index + 1) % frames.length;
    const ms = !next || finishes.some((finish) => frameOf(finish) === index) ? LANDING_MS : Math.min(LONGEST_STEP_MS, SLOWNESS * (frames[next] - frames[index]));
    setTimeout(() => isPlaying && mine === run && !signal.aborted && show(next, true), ms);
  };
  const won = finishes.find((finish) => finish.result === "won");
  show(wantsStillness() && won ? frameOf(won) : 0, !wantsStillness());
  return { parts: [screen, h("div.row", {}, control, slider)], goTo: (finish) => show(frameOf(finish), false) };
}

const RESULT_SIGNS = { won: "star", second: "yes", wrong: "no", early: "hourglass" };

export async function replayRace(game, number) {
  const address = `/rounds/${game}/${number}`;
  const race = await get(`${address}/race`);
  const [box, signal] = recapDialog(`${t("rounds.round", { number })}: ${t("stage.race")}`, "replay");
  const { parts, goTo } = film(race, address, signal);
  const list = h("div.stack");
  const draw = (chosen) => fill(list, race.finishes.map((finish) =>
    toggle([
      token(animalsOf(race)(finish.player)),
      h("span", {}, finish.player ?? t("someone"), h("small", {}, `${t("roster.seconds", finish)} · ${t(`race.${finish.result}`)}`)),
      finish.tile ? face(finish.tile) : art("cloud", t("vanished")),
      RESULT_SIGNS[finish.result] && art(RESULT_SIGNS[finish.result]),
    ], finish === chosen, () => (goTo(finish), keepingFocus(list, () => draw(finish))), "finish")));
  draw();
  box.append(h("div.race", {},
    h("div.stack", {}, parts),
    h("div.stack", {},
      race.is_void && h("p.panel", {}, t("race.void")),
      race.lead && h("h3.lead", {}, race.lead),
      race.finishes.length > 0 && list,
      race.winner && !race.finishes.some((finish) => finish.result === "won") && h("p", {}, t("race.unseen", { name: race.winner })),
      !race.winner && !race.finishes.length && h("p", {}, t("race.none_seen")),
      race.in_force.map((text) => h("small", {}, text)),
      h("div.row", {},
        race.has_trail && picturedButton("lens", t("stage.why"), () => explain(game, number)),
        race.has_photo && link(t("race.freeze"), url(address), "", { target: "_blank" })))));
  if (race.lead) speak(race.lead);
}
