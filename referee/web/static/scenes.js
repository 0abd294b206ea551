// What is played over the picture when a round or the game ends.
import { t } from "./api.js";
import { art, face, token, wantsStillness } from "./art.js";
import { h } from "./dom.js";

const FLIGHT = { duration: 800, easing: "cubic-bezier(.5,-.3,.7,1)", fill: "forwards" };
const HELD_UP_MS = 1700;
const CONFETTI = 36;

export const confetti = () =>
  h("div.confetti", { "aria-hidden": "true" }, Array.from({ length: CONFETTI }, (_, i) =>
    h("i", { style: { left: `${(i * 37) % 100}%`, animationDelay: `${-((i * 7) % 12) / 4}s`, animationDuration: `${2.4 + (i % 5) / 3}s` } })));

export const champions = (animals) => h("div.champions", {}, animals.map((animal) => h("div.crowned", {}, art("crown"), art(animal))));

function victory(game) {
  const winners = game.players.filter((player) => game.winners.includes(player.name));
  const animals = winners.length ? winners.map((player) => player.animal) : game.chase ? ["thief"] : [];
  return h("div.scene.victory", {}, winners.length > 0 && confetti(), champions(animals), game.demo && h("p", {}, t("stage.now_you")));
}

/** What stays in the ring's middle until the next throw, so that the trail round it can be seen. */
function emblem(game, prize) {
  const winner = game.players.find((player) => player.won);
  return h("div.emblem", {}, winner && token(winner.animal), h("div.prize", {}, prize));
}

export function scene(game) {
  if (game.over) return victory(game);
  if (game.mood === "fault") return h("div.scene.blind", {}, art("camera"));
  if (game.mood === "escaped") return h("div.scene.getaway", {}, art("thief"));
  if (game.mood === "vanished") return h("div.scene.vanishing", {}, art("thief"), emblem(game, art("cloud")));
  const isWon = game.mood === "thief" && game.players.some((player) => player.won);
  return isWon && h("div.scene.catch", {}, emblem(game, game.caught ? face(game.caught) : art("thief")));
}

/** The tile grows in the middle of the table, and then flies to the winner's pile. */
export function flyToPile(game, table, findPile) {
  if (wantsStillness()) return;
  const from = table.getBoundingClientRect();
  const side = 0.62 * Math.min(from.width, from.height);
  const [x, y] = [from.left + from.width / 2, from.top + from.height / 2];
  const tile = h("div.flying", { "aria-hidden": "true", style: { left: `${x - side / 2}px`, top: `${y - side / 2}px`, width: `${side}px` } }, game.caught ? face(game.caught) : art("stack"));
  tile.classList.toggle("drawn", !game.caught);
  table.closest(".stage").append(tile);
  setTimeout(async () => {
    const to = findPile()?.getBoundingClientRect();
    if (to) {
      const there = `translate(${to.left + to.width / 2 - x}px, ${to.top + to.height / 2 - y}px) rotate(350deg) scale(${to.height / side})`;
      await tile.animate([{ transform: "none", opacity: 1 }, { transform: there, opacity: 1 }], FLIGHT).finished.catch(() => {});
      findPile()?.animate([{ transform: "scale(1.5)" }, { transform: "none" }], 350);
    }
    tile.remove();
  }, HELD_UP_MS);
}
