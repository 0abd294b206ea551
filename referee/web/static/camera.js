// The phone's screen while it is the camera.
import { get, newId, pageId, pause, post, repeat, t, url } from "./api.js";
import { stayAwake } from "./awake.js";
import { button, fill, h, link, whenChanged } from "./dom.js";
import { microphone } from "./microphone.js";
import { banner } from "./parts.js";
import { arrangements } from "./phone.js";
import { uplink, USUAL_PX } from "./uplink.js";
import { voiceOffer } from "./voice.js";

// The whole sensor is 4:3 and sees the most.
const backCamera = (longest) => ({ facingMode: { ideal: "environment" }, width: { ideal: longest }, height: { ideal: 0.75 * longest }, frameRate: { ideal: 30 } });
const SLOW = ["slow_phone", "slow_transfer", "slow_computer"];
const SENDING = ["sending", ...SLOW];
const WORKING = ["starting", ...SENDING];
const FINAL = ["asks", "insecure", "denied", "failed", "replaced", "scan_again"]; // until someone does something about it

/** It names this phone, and this page's clock. */
function streamName() {
  localStorage.setItem("phone", localStorage.getItem("phone") ?? newId());
  return `${localStorage.getItem("phone")}.${pageId}`;
}

function sizes(track) {
  const { width, height } = track.getCapabilities?.() ?? {};
  return { mostPx: Math.max(width?.max ?? 0, height?.max ?? 0), resize: (longest) => track.applyConstraints(backCamera(longest)).catch(() => {}) };
}

export function camera(screen, signal) {
  const stream = streamName();
  const video = h("video", { playsinline: true, autoplay: true });
  video.muted = true;
  const [status, keep] = [h("div.stack"), h("small", {}, t("filming.keep"))];
  let [state, view, filming] = ["starting", null, new AbortController()];
  let standsIn = false; // for the computer's camera, in a game

  const show = whenChanged(({ upright }) => {
    if (state === "asks") {
      return fill(status, banner("ask", t("filming.asks"), [t("filming.asks.text")]),
        h("div.row", {}, link(t("go.buzzer"), "#buzzer", "main"), button(t("filming.take_over"), () => start(true))));
    }
    const hints = [upright && t("filming.sideways"), SLOW.includes(state) && t(`filming.${state}`)].filter(Boolean);
    fill(status,
      WORKING.includes(state) ? banner(view?.grade ?? "wait", view?.headline ?? t("working"), [...hints, ...(view?.advice ?? [])]) : banner("fault", t(`filming.${state}`)),
      ["denied", "failed", "replaced"].includes(state) && button(t("filming.take_over"), () => start(true), "main"),
      standsIn && WORKING.includes(state) && h("div.row", {}, link(t("phone.release"), "#home")));
  });
  const report = (next) => {
    if (state === "offline" && next === "replaced") return start(); // The referee may only have been restarted.
    state = next;
    if (FINAL.includes(state)) filming.abort();
    video.hidden = FINAL.includes(state);
    keep.hidden = FINAL.includes(state);
    show({ state, view, standsIn, upright: video.videoHeight > video.videoWidth });
  };

  async function start(force = false) {
    filming.abort();
    const { signal: running } = (filming = new AbortController());
    if (!navigator.mediaDevices) return report("insecure");
    report("starting");
    const { asks } = force ? {} : await get(`/camera?stream=${stream}`).catch(() => ({}));
    if (asks || running.aborted) return running.aborted || report("asks");
    const media = await navigator.mediaDevices.getUserMedia({ video: backCamera(USUAL_PX) }).catch((error) => error);
    if (!(media instanceof MediaStream)) return running.aborted || report(media.name === "NotAllowedError" ? "denied" : "failed");
    const [track] = media.getVideoTracks();
    if (running.aborted) return track.stop();
    running.addEventListener("abort", () => track.stop());
    // A call or another app takes the camera away for a while, or for good.
    track.addEventListener("mute", () => tell("pause"), { signal: running });
    for (const name of ["unmute", "ended"]) track.addEventListener(name, resume, { signal: running });
    video.srcObject = media;
    video.play().catch(() => {});
    while (!running.aborted) {
      const answer = await post("/camera/claim", { stream, force }).catch((problem) => problem);
      if (running.aborted) return;
      standsIn ||= Boolean(answer.stands_in);
      if (answer.is_camera) return uplink(video, stream, running, report, sizes(track));
      report(answer.asks ? "asks" : answer.is_camera === false ? "replaced" : answer.status === 403 ? "scan_again" : "offline");
      await pause(1000);
    }
  }

  function tell(news) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ stream }), keepalive: true };
    fetch(url(`/camera/${news}`), request).catch(() => {});
  }
  const stop = (news) => {
    filming.abort();
    tell(news);
  };
  const leave = () => stop(standsIn ? "release" : "pause");
  const resume = () => document.hidden || ["asks", "replaced", "scan_again"].includes(state) || start();
  document.addEventListener("visibilitychange", () => (document.hidden ? stop("pause") : resume()), { signal });
  addEventListener("pagehide", leave, { signal });
  signal.addEventListener("abort", leave);
  signal.addEventListener("abort", stayAwake());
  repeat(signal, 700, async () => {
    if (!SENDING.includes(state) || document.hidden) return;
    view = await get("/camera/view").catch(() => view);
    report(state);
  });
  fill(screen,
    h("div.filming", {},
      h("div.stack", {}, video, h("div.row", {}, button(t("phone.where"), arrangements, "chip"), link(t("filming.photos"), "#home", "chip"))),
      h("div.stack", {}, microphone(signal, () => [...SENDING, "offline"].includes(state)), voiceOffer(signal), status, keep)));
  return start();
}
