// A ring laid out from the box's pictures, and the walk along its trail.
import { t } from "./api.js";
import { art, face, iconButton, keepingFocus, token } from "./art.js";
import { button, fill, h } from "./dom.js";
import { chime, hush, speak } from "./sound.js";

const HOUSE_SLOTS = 1.9; // a house needs room for its two prints
const SQUARENESS = 2.5; // 2 is an ellipse; a little more uses the corners
const TILE_SHARE = 0.8; // of a slot, so that tiles on a slant do not overlap
const SAMPLES = 360;

/** A function from the share of the way round, clockwise from the top, to a point and the heading there. */
function track(halfWidth, halfHeight) {
  const bent = (value) => Math.sign(value) * Math.abs(value) ** (2 / SQUARENESS);
  const points = Array.from({ length: SAMPLES + 1 }, (_, i) =>
    [halfWidth * bent(Math.sin((2 * Math.PI * i) / SAMPLES)), -halfHeight * bent(Math.cos((2 * Math.PI * i) / SAMPLES))]);
  const walked = [0];
  points.slice(1).forEach(([x, y], i) => walked.push(walked[i] + Math.hypot(x - points[i][0], y - points[i][1])));
  const at = (share) => {
    const distance = (((share % 1) + 1) % 1) * walked[SAMPLES];
    const i = Math.max(1, walked.findIndex((far) => far >= distance));
    const [[x, y], [toX, toY], part] = [points[i - 1], points[i], (distance - walked[i - 1]) / (walked[i] - walked[i - 1])];
    return [x + (toX - x) * part, y + (toY - y) * part, Math.atan2(toY - y, toX - x)];
  };
  return { at, length: walked[SAMPLES] };
}

/** A house's own picture is not shown, because its prints would seem to say which way it stands. */
export const drawnHouse = (place) =>
  h("svg", { viewBox: "0 0 32 32", role: "img", "aria-label": place.words }, h("path", { d: "M16 2L1 15h4v15h22V15h4z", fill: place.paint ?? "#8d8496" }), h("path", { d: "M13 30v-9h6v9z", fill: "white" }));

function house(place) {
  return [drawnHouse(place), place.hand && ["hand", "foot"].map((print) => h("span.print", { "data-way": (print === "hand") === (place.hand === "cw") ? 1 : -1 }, art(print)))];
}

const picture = (place) => (place.kind === "house" ? house(place) : face(place));

/** With `onTap`, its places are buttons. `middle` is the room inside the ring. */
export function ringBoard({ places, turn }, signal, onTap = null) {
  const label = (place, i) => t("board.place", { number: i + 1, piece: place.hand ? t("board.hand", { piece: place.words, way: t(`word.${place.hand}`) }) : place.words });
  const spots = places.map((place, i) => (onTap ? button(picture(place), () => onTap(i), "spot", { "aria-label": label(place, i) }) : h("div.spot", {}, picture(place))));
  const [middle, detective] = [h("div.middle"), h("div.detective", { hidden: true }, art("lens"))];
  const street = h("path");
  const element = h("div.board", {}, h("svg.street", { "aria-hidden": "true" }, street), middle, spots, detective);
  const slots = places.map((place) => (place.kind === "house" ? HOUSE_SLOTS : 1));
  const total = slots.reduce((sum, slot) => sum + slot);
  let at = null;
  const follow = () => {
    detective.hidden = at === null || places[at].kind === "house"; // it would hide a print
    if (at !== null) for (const key of ["left", "top", "width"]) detective.style[key] = spots[at].style[key];
  };
  const layOut = () => {
    const { clientWidth, clientHeight } = element;
    if (!clientWidth || !clientHeight) return;
    const [width, height] = [Math.min(clientWidth, 2.3 * clientHeight), Math.min(clientHeight, 1.5 * clientWidth)];
    const rough = Math.min(track(0.43 * width, 0.43 * height).length / total, Math.min(width, height) / 4.2);
    const way = track((width - rough) / 2, (height - rough) / 2);
    const side = TILE_SHARE * Math.min(rough, way.length / total);
    const bends = Array.from({ length: SAMPLES / 4 }, (_, i) => way.at((4 * i) / SAMPLES));
    street.setAttribute("d", `M${bends.map(([x, y]) => `${clientWidth / 2 + x} ${clientHeight / 2 + y}`).join("L")}z`);
    street.style.strokeWidth = `${0.45 * side}px`;
    let share = turn - slots[0] / 2 / total;
    spots.forEach((spot, i) => {
      const [x, y, heading] = way.at(share + slots[i] / 2 / total);
      share += slots[i] / total;
      Object.assign(spot.style, { left: `${clientWidth / 2 + x}px`, top: `${clientHeight / 2 + y}px`, width: `${side}px` });
      for (const print of spot.querySelectorAll(".print")) {
        const reach = 72 * print.dataset.way;
        Object.assign(print.style, { left: `${50 + reach * Math.cos(heading)}%`, top: `${50 + reach * Math.sin(heading)}%` });
      }
    });
    const room = [width, height].map((length) => 0.86 * (length - rough - 1.2 * side));
    Object.assign(middle.style, { width: `${room[0]}px`, height: `${room[1]}px`, fontSize: `${Math.min(room[0] / 13, room[1] / 11)}px` });
    follow();
  };
  const sizes = new ResizeObserver(layOut);
  sizes.observe(element);
  signal.addEventListener("abort", () => sizes.disconnect());
  /** Shows the last of these beats, and the way of those before it. */
  const show = (beats, animalOf = () => null) => {
    const beat = beats[beats.length - 1];
    const last = (i) => beats.filter((one) => one.place === i).pop();
    spots.forEach((spot, i) => (spot.dataset.act = beats.some((one) => one.place === i && one.act === "mistake") ? "mistake" : (last(i)?.act ?? "")));
    spots.forEach((spot, i) => spot.classList.toggle("here", i === beat.place));
    element.classList.add("walking");
    const start = beats.find((one) => one.act === "start");
    spots[start?.place]?.querySelector(`.${start.checks[0].print}-art`)?.parentNode.classList.add("chosen");
    at = beat.place;
    follow();
    const check = (sought) => h("div.check", {}, face(sought), sought.has !== null && art(sought.has ? "yes" : "no", t(sought.has ? "board.has" : "board.lacks")));
    fill(middle, h("div.beat", {},
      beat.player && token(animalOf(beat.player), beat.player),
      h("div.subject", {}, at === null ? art("cloud") : places[at].kind === "house" ? drawnHouse(places[at]) : face(places[at]), beat.act === "mistake" && art("no"), beat.act === "caught" && art("star")),
      beat.checks.map(check)),
    h("p", {}, beat.words));
  };
  return { element, middle, show, spots };
}

const BEAT_SOUNDS = { mistake: "wrong", caught: "thief", vanished: "vanished", switch: "hint", board: "vanished" };

/** Plays the beats on the board, each for as long as its words take. Gives the controls. */
export function walk(board, beats, signal, animalOf) {
  const controls = h("div.row.walk");
  let [index, run, isPlaying] = [0, 0, false];
  const goTo = async (next, keepsPlaying) => {
    const mine = (run += 1);
    [index, isPlaying] = [next, keepsPlaying && next < beats.length - 1];
    board.show(beats.slice(0, index + 1), animalOf);
    keepingFocus(controls, draw);
    chime(BEAT_SOUNDS[beats[index].act] ?? "step");
    await speak(beats[index].words);
    if (isPlaying && mine === run && !signal.aborted) goTo(index + 1, true);
  };
  const pause = () => {
    isPlaying = false;
    draw();
    controls.children[1].focus();
  };
  const resume = () => {
    goTo(index < beats.length - 1 ? index + 1 : 0, true);
    controls.children[1].focus();
  };
  const repeats = { "data-repeats": true };
  const draw = () => fill(controls,
    iconButton("back", t("back"), () => void goTo(Math.max(0, index - 1), false), repeats),
    isPlaying ? iconButton("pause", t("walk.pause"), pause) : iconButton(index < beats.length - 1 ? "play" : "again", t("walk.play"), resume),
    iconButton("next", t("walk.step"), () => void goTo(Math.min(beats.length - 1, index + 1), false), repeats));
  signal.addEventListener("abort", hush);
  goTo(0, true);
  return controls;
}

export const diceFaces = (dice) => h("div.roll", {}, dice.map(face));
