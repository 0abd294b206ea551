// The screen of each step of the guided way. One gives its `scene`, its `tools` and `more` to read, and follows the
// referee's state in `show`. Controls are made once and keep their places; one that is not due is disabled or unseen.
import { colourName, get, repeat, t } from "./api.js";
import { art, token } from "./art.js";
import { confirmPanel } from "./confirm.js";
import { button, fill, h, link, whenChanged } from "./dom.js";
import { playerChoice } from "./guide-players.js";
import { microphone } from "./microphone.js";
import { dialog, livePicture } from "./parts.js";
import { arrangements, inviteCamera } from "./phone.js";
import { chime, speak } from "./sound.js";
import { voiceTest } from "./voice.js";

const PICTURE_MS = 120;

/** The camera's picture, as large as the scene allows. */
function tablePicture(signal, onTap) {
  const picture = livePicture("/table/picture", signal, onTap, PICTURE_MS);
  picture.firstChild.addEventListener("load", ({ target }) => picture.style.setProperty("--shape", target.naturalWidth / target.naturalHeight));
  return picture;
}

const place = ([x, y]) => ({ left: `${100 * x}%`, top: `${100 * y}%` });
const setDue = (control, isDue) => control.classList.toggle("undue", !isDue);
const check = (label, isFine) =>
  h(`li.${isFine ? "fine" : ""}`, {}, h("span", { role: "img", "aria-label": t(isFine ? "table.check.yes" : "table.check.no") }, isFine ? "✓" : "…"), label);

function camera({ signal, act }) {
  const other = button(t("table.camera.other"), async () => {
    const { cameras } = await get("/table");
    const choose = (name) => () => act("/table/camera", { name }).then(() => box.close());
    const box = dialog(t("table.camera"), cameras.map((name) => button(name, choose(name))));
  }, "undue");
  get("/table").then(({ cameras, camera: used }) => setDue(other, cameras.some((name) => name !== used)));
  return { scene: tablePicture(signal), tools: [button(t("phone.as_camera"), inviteCamera, "main"), button(t("phone.where"), arrangements), other] };
}

const teachLink = () => link(t("go.teach"), "#learn/table", "main.undue");

function box({ signal }) {
  const teach = teachLink();
  const show = (state) => {
    setDue(teach, !state.is_done && !state.is_waiting);
    if (state.teach) location.replace("#learn/table");
  };
  return { scene: tablePicture(signal), tools: [teach, link(t("go.boxes"), "#boxes")], show };
}

function ring({ signal, act, current }) {
  const [checks, teach] = [h("ul.checks"), teachLink()];
  const read = button(t("table.read"), () => {
    const doubts = confirmPanel(() => asking.close());
    const asking = dialog(t("table.read"), doubts.element);
    doubts.show(current().doubts);
  }, "main.undue");
  const show = (state) => {
    const label = (name) => (name === "dice" && state.die_px ? t("table.check.die_px", { count: state.die_px }) : t(`table.check.${name}`));
    fill(checks, ["picture", "ring", "dice", "stack"].map((name) => check(label(name), state.checks?.[name])));
    setDue(read, state.doubts);
    setDue(teach, state.is_strange);
  };
  return { scene: tablePicture(signal, (at) => act("/table/tap", { at })), more: checks, tools: [read, teach], show };
}

const towards = (from, to, share) => from.map((part, i) => part + share * (to[i] - part));
const MIDDLE = [0.5, 0.5];

/** The marks stand inside the ring, so that the house and the tiles by which one tells its sides stay in view. */
function houses({ signal, act }) {
  const [picture, marks] = [tablePicture(signal, (at) => act("/table/tap", { at })), h("div.marks")];
  const side = ({ colour, at, sides }, way) => {
    const answer = () => act("/table/house", { colour, way });
    return button("", answer, "side", { style: place(towards(towards(at, sides[way], 1.7), MIDDLE, 0.3)), "data-house": colour, "data-way": way, "aria-label": t(`table.hand.${way}`, { house: colourName(colour) }) });
  };
  const lay = whenChanged((standing) =>
    fill(marks, standing.map((house) => [h("b.open", { style: place(towards(house.at, MIDDLE, 0.24)), "data-house": house.colour, "aria-hidden": "true" }, "?"), side(house, "cw"), side(house, "ccw")])));
  const show = ({ houses: standing = [] }) => {
    lay(standing.map(({ colour, at, sides }) => ({ colour, at, sides })));
    for (const mark of marks.children) {
      const { way } = standing.find(({ colour }) => colour === mark.dataset.house);
      if (mark.matches("b")) mark.hidden = Boolean(way);
      else {
        mark.setAttribute("aria-pressed", way === mark.dataset.way);
        mark.dataset.print = !way ? "open" : way === mark.dataset.way ? "hand" : "foot";
      }
    }
  };
  picture.append(marks);
  return { scene: picture, show };
}

/** It ends once both questions are answered, in either order. */
function sound({ signal, goOn }) {
  let isHeard = false;
  const voice = voiceTest(signal, () => {
    isHeard = true;
    voice.classList.add("answered");
    if (ear.dataset.state === "ask") speak(t("microphone.why"));
  });
  const ear = microphone(signal);
  repeat(signal, 200, () => isHeard && !["ask", "starting"].includes(ear.dataset.state) && goOn("sound"));
  return { scene: h("div.sheet", {}, voice, ear), forward: () => t("next") };
}

/** On the picture's edge, where a clock's hand points at that hour. */
function sitter({ name, animal, hour }, shape) {
  const [x, y] = [Math.sin((hour * Math.PI) / 6) / shape, -Math.cos((hour * Math.PI) / 6)];
  const [left, top] = [x, y].map((part) => 50 + (50 * part) / Math.max(Math.abs(x), Math.abs(y)));
  return h(`span.pin.${animal ?? ""}`, { style: { left: `${left}%`, top: `${top}%`, transform: `translate(${-left}%, ${-top}%)` } }, token(animal), name);
}

function seatedPicture(signal, current, onTap) {
  const [picture, pins] = [tablePicture(signal, onTap), h("div.pins")];
  const lay = whenChanged(([players, shape]) => fill(pins, players.filter((player) => player.hour).map((player) => sitter(player, shape))));
  const show = () => lay([current().players, Number(picture.style.getPropertyValue("--shape")) || 16 / 9]);
  picture.firstChild.addEventListener("load", show);
  picture.append(pins);
  return { picture, show };
}

function seats({ signal, act, current }) {
  const { picture, show: showSeats } = seatedPicture(signal, current, (at) => act("/table/tap", { at }));
  const [queue, same] = [h("ul.queue"), button(t("table.same_seats"), () => act("/table/same-seats"), "undue")];
  const call = whenChanged((animal) => chime(animal));
  const show = ({ players, asked, can_repeat: canRepeat }) => {
    showSeats();
    call(players.find(({ name }) => name === asked)?.animal);
    setDue(same, canRepeat);
    fill(queue, players.map(({ name, animal, hour }) => h(`li.${hour ? "seated" : ""}`, { "aria-current": name === asked && "true" }, token(animal, name))));
  };
  const reopen = (step) => () => act("/table/step", { step, by_hand: true });
  return {
    scene: picture,
    more: [queue, h("small", {}, t("table.seat"))],
    tools: [button(t("table.other_players"), reopen("players")), button(t("table.seats_again"), reopen("seats")), same],
    forward: ({ asked }) => t(asked ? "table.no_seats" : "next"),
    show,
  };
}

function slap({ signal, current }) {
  const { picture, show: showSeats } = seatedPicture(signal, current);
  const [checks, ear, hint] = [h("ul.checks"), microphone(signal), h("small")];
  const spot = picture.appendChild(h("b.spot"));
  const isListening = () => ["here", "camera", "page"].includes(ear.dataset.state);
  const show = (state) => {
    showSeats();
    setDue(spot, state.at);
    Object.assign(spot.style, state.at && place(state.at));
    fill(checks, check(t("table.check.seen"), state.seen), (isListening() || state.heard) && check(t("table.check.heard"), state.heard));
  };
  get("/table").then(({ fingers }) => fill(hint, !fingers && t("table.no_fingers")));
  return { scene: picture, more: [checks, hint], tools: ear, isListening, show };
}

const start = () => ({ scene: h("div.sheet", {}, art("dice")) });

export const SCREENS = { camera, box, ring, houses, players: playerChoice, sound, seats, slap, start };
