// Letting a phone in: the code, the browser's warning, and where to put the camera.
import { get, pause, post, repeat, t, url } from "./api.js";
import { button, fill, h, link, toggle, whenChanged } from "./dom.js";
import { banner, dialog } from "./parts.js";
import { voiceOffer, voiceTest } from "./voice.js";

const PURPOSES = ["camera", "button", "page"];
const PATIENCE_MS = 25000; // With no phone by then, something is probably in its way.

const miniPhone = (number, title, tapped) => h("div.mini-phone", {}, h("b", {}, number), h("span.sign", { "aria-hidden": "true" }, number < 3 ? "⚠" : "◉"), h("span", {}, title), h("mark", {}, tapped));

const warningSteps = (system, name) =>
  h("figure", {}, h("strong", {}, name),
    h("div.mini-phones", {}, [1, 2].map((number) => miniPhone(number, t("phone.not_private"), t(`phone.${system}.${number}`))), miniPhone(3, "", t("phone.allow"))));

const releaseButton = (kind = "") => button(t("phone.release"), () => post("/camera/release"), kind);

/** The code, the browser's warning, and what to do if no phone gets through. */
function invitation(state, purpose, help) {
  const index = help.address % state.urls.length;
  const { hostname, search } = new URL(state.urls[index]);
  const isStuck = help.isAsked || (help.isLate && !state.has_guest);
  return h("div.invitation", {},
    h("figure", {},
      h("img.qr", { src: url(`/phone/${index}.svg?for=${purpose}&v=${search.slice(-4)}`), alt: state.urls[index] }),
      h("p", {}, t(state.remembered ? "phone.scan_or_bookmark" : "phone.scan")),
      h("small", {}, t(state.has_guest ? "phone.bookmark" : "phone.firewall"))),
    h("div.stack", {},
      h("h2", {}, t("phone.warning")),
      h("small", {}, t("phone.warning.text", { host: hostname })),
      h("div.warnings", {}, warningSteps("android", "Android"), warningSteps("iphone", "iPhone")),
      !isStuck && h("div.row", {}, button(t("phone.stuck"), help.change({ isAsked: true }), "chip")),
      isStuck && h("div.panel.stuck", {},
        h("small", {}, h("strong", {}, t("phone.stuck")), " ", t("phone.stuck.text"), " ", t(`phone.firewall.${state.system}`)),
        state.urls.length > 1 && button(t("phone.other_address"), help.change({ address: help.address + 1 }), "chip"))));
}

/** Follows the network's state until `signal`. `around` gives what is shown, from the state and the invitation. */
function following(signal, around, onState = () => {}) {
  const holder = h("div.stack");
  let [state, openedAt] = [null, null];
  const help = { address: 0, isAsked: false, purpose: null };
  help.change = (changes) => () => {
    Object.assign(help, changes);
    take(state);
  };
  const switchTo = (open) => async () => take(await post("/phone/network", { open }));
  const invite = (purpose) => [
    !state.lan ? h("p", {}, t("phone.off")) : state.urls.length ? invitation(state, purpose, help) : h("p", {}, t("phone.no_network")),
    !state.is_phone && !state.urls.length && h("div.row", {}, button(t("phone.open"), switchTo(true), "main")),
  ];
  const draw = whenChanged(() => fill(holder, around(state, { invite, switchTo, help })));
  function take(next) {
    [state, openedAt] = [next, next.lan ? (openedAt ?? Date.now()) : null];
    help.isLate = state.lan && Date.now() - openedAt > PATIENCE_MS;
    draw([state, help]);
    if (!signal.aborted) onState(state);
  }
  repeat(signal, 700, async () => take(await get("/phone")));
  return holder;
}

/** One step's screen for a phone as the camera. `open` opens the network, and is for a tap that has chosen the phone. */
export function pairing(signal, onStreaming, { open = false } = {}) {
  let hasTold = false;
  if (open) get("/phone").then((state) => state.is_phone || post("/phone/network", { open }));
  return following(signal,
    (state, { invite }) => [state.is_phone && h("div.row", {}, link(t("go.camera"), "#camera", "main")), invite("camera")],
    ({ streaming }) => {
      if (streaming && !hasTold) onStreaming();
      hasTold = streaming;
    });
}

export function phone(screen, signal, topic) {
  const around = (state, { invite, switchTo, help }) => {
    const purpose = (help.purpose ??= topic ? "page" : state.is_playing || state.streaming ? "button" : "camera");
    return [
      h("div.row.spread", {},
        h("div.row", {}, PURPOSES.map((name) => toggle(t(`phone.as_${name}`), purpose === name, help.change({ purpose: name })))),
        state.is_phone ? link(t("go.camera"), "#camera", "main") : button(t("phone.close"), switchTo(false), "chip", { disabled: !state.lan && !state.remembered })),
      invite(purpose),
      state.streaming && banner("good", t("phone.streaming")),
      state.is_camera && h("div.row", {}, releaseButton()),
      state.remembered > 0 && h("small", {}, t("phone.remembered", { count: state.remembered })),
    ];
  };
  fill(screen,
    h("div.row.spread", {}, h("h1", {}, t("go.phone")), h("div.row", {}, button(t("phone.where"), arrangements), link(t("go.table"), "#table"))),
    topic === "voice" ? h("section.panel", {}, voiceTest(signal, () => history.back())) : h("p", {}, t("phone.can")),
    following(signal, around),
    voiceOffer(signal));
}

export async function inviteCamera() {
  const before = await get("/phone");
  if (before.is_phone) return location.assign("#camera");
  await post("/phone/network", { open: true });
  const open = new AbortController();
  const box = dialog(t("phone.as_camera"), pairing(open.signal, () => before.streaming || box.close()));
  box.addEventListener("close", () => open.abort());
}

/** For every screen that shows the camera's view. While a phone is the camera, it offers the way back. */
export function cameraHelp() {
  const back = Object.assign(releaseButton("chip"), { hidden: true });
  const follow = async () => {
    do {
      back.hidden = !(await get("/phone").catch(() => ({}))).is_camera;
      await pause(1000);
    } while (back.isConnected);
  };
  follow();
  return h("div.row", {}, button(t("phone.as_camera"), inviteCamera, "chip"), button(t("phone.where"), arrangements, "chip"), back);
}

// Side views in centimetres: the table is y = 0, the ring's middle x = 0, and the lens is at (x, y).
const STANDS = {
  lamp: (x, y) => `M${x} ${y - 14}V${y - 9}M${x - 12} ${y - 2}l5 -7h14l5 7z`,
  shelf: (x, y) => `M${x - 22} 0V${y - 12}M${x - 22} ${y + 5}h21v2h-21M${x - 22} ${y + 20}l13 -13`,
  boxes: (x, y) => [0, 1, 2, 3].map((i) => `M${x - 22 + (i % 2) * 2} ${((y + 5) * i) / 4}h20v${(y + 5) / 4}h-20z`).join(""),
  laptop: (x, y) => [0, 1, 2, 3, 4, 5].map((i) => `M${x - 20 + (i % 2) * 2} ${((y + 16) * i) / 6}h22v${(y + 16) / 6}h-22z`).join(""),
};

function drawing({ name, height_cm: height, away_cm: away }) {
  const [x, y] = [-away, -height];
  const [alongX, alongY] = [height, -away].map((part) => (5 * part) / Math.hypot(height, away));
  const device = name === "laptop" ? `M${x} ${y}L${x - 17} ${y + 15}h22` : `M${x - alongX} ${y - alongY}l${2 * alongX} ${2 * alongY}`;
  return h("figure", {},
    h("svg.arrangement", { viewBox: "-82 -100 146 115", role: "img", "aria-label": t(`place.${name}`) },
      h("path.sight", { d: `M${x} ${y}L-31 0H31z` }),
      h("path.stand", { d: STANDS[name](x, y) }),
      h("path.device", { d: device }),
      h("path.top", { d: "M-82 1H64" }),
      h("path.ring", { d: "M-27 -1H27" }),
      h("path.measure", { d: `M36 0V${y}m-2 0h4${away ? `M${x} 4v2H0v-2` : ""}` }),
      h("text", { x: 38, y: y / 2 }, `${height} cm`),
      away > 0 && h("text", { x: x / 2 - 9, y: 13 }, `${away} cm`)),
    h("small", {}, t(`place.${name}`)));
}

export async function arrangements() {
  dialog(t("phone.where"), h("p", {}, t("phone.where.text")), h("div.arrangements", {}, (await get("/phone")).arrangements.map(drawing)));
}
