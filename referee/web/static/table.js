// Setting up the table: the view, the seats and the houses.
import { get, post, repeat, t } from "./api.js";
import { confirmPanel } from "./confirm.js";
import { MOST_PLAYERS, playerPicker } from "./roster.js";
import { button, fill, h, toggle } from "./dom.js";
import { mayInterrupt } from "./games.js";
import { livePicture, viewGrade } from "./parts.js";
import { cameraHelp } from "./phone.js";

function hourAt([x, y], image) {
  const angle = Math.atan2((x - 0.5) * image.width, (0.5 - y) * image.height);
  return (Math.round((angle * 12) / Math.PI) / 2 + 12) % 12 || 12;
}

function seatPin(player, image) {
  const angle = (player.hour * Math.PI) / 6;
  const [x, y] = [Math.sin(angle) / (image.naturalWidth || 16), -Math.cos(angle) / (image.naturalHeight || 9)];
  const [left, top] = [x, y].map((part) => 50 + (50 * part) / Math.max(Math.abs(x), Math.abs(y)));
  return h("span.pin", { style: { left: `${left}%`, top: `${top}%`, transform: `translate(${-left}%, ${-top}%)` } }, player.name);
}

const select = (label, options, props = {}) => {
  const menu = h("select", props, options.map(([value, text, selected]) => h("option", { value, selected }, text)));
  return [menu, h("label.field", {}, label, menu)];
};

/** The form lives in the referee, so that another device or another language shows the same one. */
function sharedForm(stored, signal, read, write) {
  let [revision, unsent, sending] = [stored.revision, 0, Promise.resolve()];
  repeat(signal, 500, async () => {
    const form = await get("/table/draft");
    if (unsent || form.revision <= revision) return;
    ({ revision } = form);
    write(form);
  });
  return () => {
    unsent += 1;
    sending = sending.catch(() => {}).then(async () => {
      try {
        if (unsent === 1) ({ revision } = await post("/table/draft", read()));
      } finally {
        unsent -= 1;
      }
    });
  };
}

export async function table(screen, signal) {
  const stored = await get("/table");
  let players;
  let first;
  const picker = await playerPicker({ players: () => players, hasSeats: () => !noSeats.checked, change: (next) => ((players = next), change()) });
  const doubts = confirmPanel();
  const read = () => ({ players, first: players.indexOf(first), no_seats: noSeats.checked, target: Number(length.value), stack: Number(size.value), reveal: reveal.value });
  const write = (form) => {
    ({ players } = form);
    [first, noSeats.checked, length.value, size.value, reveal.value] = [players[form.first], form.no_seats, form.target, form.stack, form.reveal];
    draw();
  };
  const share = sharedForm(stored, signal, read, write);
  const change = () => {
    draw();
    share();
  };
  const [list, pins] = [h("div.stack"), h("div.pins")];
  const noSeats = h("input", { type: "checkbox", onchange: change });
  const drawPins = () => fill(pins, !noSeats.checked && players.filter((player) => player.hour).map((player) => seatPin(player, picture.firstChild)));
  const row = (player) => {
    const rename = (event) => {
      player.name = event.target.value;
      drawPins();
      share();
    };
    const begin = () => {
      first = player;
      share();
    };
    const leave = () => {
      players = players.filter((other) => other !== player);
      change();
    };
    return h("div.seat", {},
      picker.badge(player),
      h("input", { value: player.name, maxlength: 40, "aria-label": t("table.name"), oninput: rename, onfocus: (event) => event.target.select() }),
      h("label", {}, h("input", { type: "radio", name: "first", checked: player === first, onchange: begin }), t("table.first")),
      button("✕", leave, "", { "aria-label": t("remove") }));
  };
  const add = (hour = null) => {
    const unseated = hour && players.find((player) => player.hour == null);
    const number = [1, 2, 3, 4, 5, 6].find((n) => !players.some((player) => player.name === t("player", { number: n })));
    if (unseated) unseated.hour = hour;
    else if (players.length < MOST_PLAYERS) players.push({ name: t("player", { number }), hour });
    change();
  };
  const draw = () => {
    first = players.includes(first) ? first : players[0];
    drawPins();
    picker.draw();
    fill(list, picker.element, players.map(row), !players.length && h("small", {}, t("table.no_players")), noSeats.checked && button(t("table.add"), () => add()));
  };
  const stackRow = h("div.row");
  let isMarking;
  const mark = (isOn) => {
    isMarking = isOn;
    fill(stackRow, toggle(t("table.stack"), isOn, () => mark(!isOn)), h("small", {}, t(isOn ? "table.stack.tap" : "table.stack.text")));
  };
  mark(false);
  const picture = livePicture("/table/picture", signal, async (at, image) => {
    const hour = hourAt(at, image);
    const isFree = !noSeats.checked && !players.some((player) => player.hour === hour);
    const tapped = await post("/table/tap", { at, stack: isMarking });
    if (tapped.on_stack) mark(false);
    else if (!tapped.on_ring && isFree && !isMarking) add(hour);
  });
  picture.append(pins);
  picture.firstChild.addEventListener("load", drawPins, { once: true });
  const [length, lengthField] = select(t("table.length"), [[0, t("table.full")], ...[2, 3, 4, 5, 6, 8].map((count) => [count, t("table.short", { count })])], { onchange: share });
  const [size, sizeField] = select(t("table.size"), [[0, t("table.size.box")], ...Array.from({ length: 18 }, (_, i) => [18 - i, 18 - i])], { onchange: share });
  const [reveal, revealField] = select(t("table.reveal"), ["decided", "key", "always"].map((mode) => [mode, t(`reveal.${mode}`)]), { onchange: share });
  const [, cameraField] = select(t("table.camera"), [...(stored.cameras.includes(stored.camera) ? [] : [["", "–", true]]), ...stored.cameras.map((name) => [name, name, name === stored.camera])],
    { onchange: (event) => event.target.value && post("/table/camera", { name: event.target.value }) });
  const start = async () => {
    if (!(await mayInterrupt(await get("/play")))) return location.assign("#play");
    const seated = players.map(({ name, hour }) => ({ name, hour: noSeats.checked ? null : hour }));
    const mode = players.length || reveal.value === "key" ? reveal.value : "always";
    await post("/play/start", { players: seated, first: first?.name.trim(), target: Number(length.value), stack: Number(size.value), reveal: mode, ...picker.settings() });
    location.hash = "play";
  };
  const startButton = button(t("table.start"), start, "main");
  const adviceOn = (view) => {
    startButton.disabled = Boolean(view.asks_hands);
    doubts.show(view.doubts);
    return [view.asks_hands && t("ask_hand_side"), view.asks_stack && t("table.stack.unseen")].filter(Boolean);
  };
  fill(screen,
    h("div.split", {},
      h("div.stack", {}, h("h1", {}, t("table.title")), picture, h("p", {}, t("table.seat"), " ", t("table.house")), stackRow),
      h("aside", {},
        viewGrade("", signal, adviceOn),
        doubts.element,
        cameraHelp(),
        stored.cameras.length > 0 && cameraField,
        list,
        h("label", {}, noSeats, t("table.no_seats")),
        lengthField,
        sizeField,
        revealField,
        picker.fields,
        startButton,
        !stored.fingers && h("small", {}, t("table.no_fingers")))));
  write(stored);
}
