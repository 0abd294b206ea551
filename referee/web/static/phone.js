// Letting a phone in: the code, the browser's warning, and where to put the camera.
import { get, post, repeat, t, url } from "./api.js";
import { button, fill, h, link, toggle, whenChanged } from "./dom.js";
import { banner, dialog } from "./parts.js";

const miniPhone = (number, title, tapped) => h("div.mini-phone", {}, h("b", {}, number), h("span.sign", { "aria-hidden": "true" }, number < 3 ? "⚠" : "◉"), h("span", {}, title), h("mark", {}, tapped));

const warningSteps = (system, name) =>
  h("figure", {}, h("strong", {}, name),
    h("div.mini-phones", {}, [1, 2].map((number) => miniPhone(number, t("phone.not_private"), t(`phone.${system}.${number}`))), miniPhone(3, "", t("phone.allow"))));

/** Follows the network's state until `signal`, and calls `onStreaming` when a phone has begun to film. */
function invitation(signal, onStreaming = () => {}) {
  const holder = h("div.stack");
  let [purpose, address, state] = ["camera", 0, null];
  const choose = (change) => () => {
    change();
    draw();
  };
  const switchTo = (open) => async () => take(await post("/phone/network", { open }));
  const code = () => {
    const index = address % state.urls.length;
    const { hostname, search } = new URL(state.urls[index]);
    return h("div.invitation", {},
      h("figure", {},
        h("div.row", {}, ["camera", "page"].map((name) => toggle(t(`phone.as_${name}`), purpose === name, choose(() => (purpose = name))))),
        h("img.qr", { src: url(`/phone/${index}.svg?for=${purpose}&v=${search.slice(-4)}`), alt: state.urls[index] }),
        h("p", {}, t("phone.scan")),
        state.urls.length > 1 && button(t("phone.other_address"), choose(() => (address += 1)))),
      h("div.stack", {}, h("h2", {}, t("phone.warning")), h("p", {}, t("phone.warning.text", { host: hostname })), warningSteps("android", "Android"), warningSteps("iphone", "iPhone")));
  };
  const draw = () =>
    fill(holder,
      state.streaming && banner("good", t("phone.streaming")),
      state.is_phone && h("div.row", {}, link(t("go.camera"), "#camera", "main")),
      !state.lan ? h("p", {}, t("phone.off")) : state.urls.length ? code() : h("p", {}, t("phone.no_network")),
      !state.is_phone && h("div.row", {},
        state.lan && button(t("phone.close"), switchTo(false)),
        !state.urls.length && button(t("phone.open"), switchTo(true), "main")));
  const take = whenChanged((next) => {
    if (next.streaming && state && !state.streaming) onStreaming();
    state = next;
    draw();
  });
  repeat(signal, 700, async () => take(await get("/phone")));
  return holder;
}

export function phone(screen, signal) {
  fill(screen,
    h("h1", {}, t("go.phone")),
    h("p", {}, t("phone.can")),
    invitation(signal),
    h("div.row", {}, link(t("go.table"), "#table"), button(t("phone.where"), arrangements)));
}

async function inviteCamera() {
  if ((await get("/phone")).is_phone) return location.assign("#camera");
  await post("/phone/network", { open: true });
  const open = new AbortController();
  const box = dialog(t("phone.as_camera"), invitation(open.signal, () => box.close()));
  box.addEventListener("close", () => open.abort());
}

/** For every screen that shows the camera's view. */
export const cameraHelp = () => h("div.row", {}, button(t("phone.as_camera"), inviteCamera, "chip"), button(t("phone.where"), arrangements, "chip"));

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
