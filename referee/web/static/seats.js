// The players round the picture. Who throws, who is out and who won each have a sign and a posture, not only a colour.
import { t } from "./api.js";
import { art, token } from "./art.js";
import { button, h } from "./dom.js";

const TILES_PILED = 9;

/** The first state that holds, with its sign and its words. Whoever is to throw is back in. */
function stateOf(player, game) {
  if (game.over) return game.winners.includes(player.name) ? ["champion", "crown", t("wins", player)] : [];
  if (player.out && !(player.throws && isThrowDue(game))) return ["out", "no", t("play.out")];
  if (player.won) return ["won", "star", t("stage.won")];
  if (player.wait_s) return ["held", "hourglass", t("stage.wait")];
  return player.waits ? ["pending", "hand", t("play.waits")] : [];
}

export const isThrowDue = (game) => ["wait", "thief", "vanished", "escaped"].includes(game.mood) && !game.players.some((player) => player.may_call || player.wait_s);

function signs(player, game) {
  const [state, sign, words] = stateOf(player, game);
  const throws = player.throws && isThrowDue(game);
  return [
    [player.animal, state, throws && "throws"].filter(Boolean).join("."),
    [sign && h("span.state", {}, art(sign, words), state === "held" && h("b", {}, player.wait_s)), throws && h("span.turn", {}, art("dice", t("play.throws")))],
  ];
}

export const pile = (count) =>
  h("div.pile", {}, h("strong.score", {}, count), h("span.tiles", { "aria-hidden": "true" }, Array.from({ length: Math.min(count, TILES_PILED) }, () => h("i"))));

export function playerCard(player, game, call) {
  const [classes, marks] = signs(player, game);
  const spare = player.spare_tries > 0 && !game.over && h("span.spare", {}, art("heart", t("stage.spare")));
  return h(`section.player.${classes}`, { "data-player": player.name },
    h("div.portrait-of", {}, art(player.animal), marks, spare),
    h("h3", { style: { fontSize: `clamp(0.7em, var(--name-room) / ${[...player.name].length}, 1.2em)` } }, player.name),
    pile(player.score),
    !game.over && button(art("cloud"), call, "call", { "data-key": game.players.indexOf(player) + 1, disabled: !player.may_call, "aria-label": t("stage.call", player), title: t("vanished") }));
}

/** On the picture's edge, where the player sits. */
export function seatMarker(player, game) {
  const angle = (player.hour * Math.PI) / 6;
  const [x, y] = [Math.sin(angle), -Math.cos(angle)];
  const [left, top] = [x, y].map((part) => 50 + (50 * part) / Math.max(Math.abs(x), Math.abs(y)));
  const [classes] = signs(player, game);
  return h(`span.sitter.${classes}`, { style: { left: `${left}%`, top: `${top}%` } }, token(player.animal));
}

/** Left and right of the picture, each side from the top down, as near to the real seats as two columns allow. */
export function sides(players) {
  const half = Math.ceil(players.length / 2);
  if (players.some((player) => player.hour == null)) return [players.slice(0, half), players.slice(half)];
  const along = (part) => (one, other) => Math.round(100 * (part((one.hour * Math.PI) / 6) - part((other.hour * Math.PI) / 6)));
  const across = [...players].sort(along(Math.sin));
  const onLeft = players.length % 2 && Math.sin((across[half - 1].hour * Math.PI) / 6) > 0.01 ? half - 1 : half;
  return [across.slice(0, onLeft), across.slice(onLeft)].map((side) => side.sort(along((angle) => -Math.cos(angle))));
}

/** In a game together: both piles, and the thief on his way out. */
export function chaseTrack() {
  const [ours, his, seconds] = [h("strong"), h("strong"), h("b")];
  const runner = h("div.runner", {}, art("thief"), seconds);
  const element = h("div.chase", { hidden: true, role: "img" }, h("span.count", {}, art("lens"), ours), h("div.road", {}, runner), h("span.count", {}, his, art("thief")));
  const show = (chase, hasEscaped) => {
    element.hidden = !chase;
    if (!chase) return;
    const isRunning = chase.left_s !== null;
    element.setAttribute("aria-label", t("chase_score", chase));
    [ours.textContent, his.textContent, seconds.textContent] = [chase.caught, chase.escaped, chase.left_s ?? ""];
    runner.classList.toggle("running", isRunning);
    runner.classList.toggle("resting", !isRunning && !hasEscaped);
    runner.style.left = `${100 * (isRunning ? Math.min(1, 1 - (chase.left_s - 1) / chase.seconds) : Number(hasEscaped))}%`;
  };
  return { element, show };
}
