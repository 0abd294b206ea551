// The phone's screen while it is the camera.
import { get, post, repeat, t, url } from "./api.js";
import { stayAwake } from "./awake.js";
import { button, fill, h, link, whenChanged } from "./dom.js";
import { banner } from "./parts.js";
import { arrangements } from "./phone.js";
import { uplink } from "./uplink.js";

// The whole sensor is 4:3 and sees the most. More pixels than this would cost frames on a home's Wi-Fi.
const BACK_CAMERA = { facingMode: { ideal: "environment" }, width: { ideal: 1920 }, height: { ideal: 1440 }, frameRate: { ideal: 30 } };
const WORKING = ["starting", "sending", "slow"];
const FINAL = ["insecure", "denied", "failed", "replaced", "scan_again"]; // until someone does something about it
const stream = Math.random().toString(36).slice(2); // it names this page's clock

export function camera(screen, signal) {
  const video = h("video", { playsinline: true, autoplay: true });
  video.muted = true;
  const status = h("div.stack");
  let [state, view, filming] = ["starting", null, new AbortController()];

  const show = whenChanged(({ upright }) => {
    const hints = [upright && t("filming.sideways"), state === "slow" && t("filming.slow")].filter(Boolean);
    fill(status,
      WORKING.includes(state) ? banner(view?.grade ?? "wait", view?.headline ?? t("working"), [...hints, ...(view?.advice ?? [])]) : banner("fault", t(`filming.${state}`)),
      ["denied", "failed", "replaced"].includes(state) && button(t("filming.take_over"), () => start(true), "main"));
  });
  const report = (next) => {
    state = next;
    if (FINAL.includes(state)) filming.abort();
    video.hidden = FINAL.includes(state);
    show({ state, view, upright: video.videoHeight > video.videoWidth });
  };

  async function start(force = false) {
    filming.abort();
    const { signal: running } = (filming = new AbortController());
    if (!navigator.mediaDevices) return report("insecure");
    report("starting");
    const media = await navigator.mediaDevices.getUserMedia({ video: BACK_CAMERA }).catch((error) => error);
    if (!(media instanceof MediaStream)) return running.aborted || report(media.name === "NotAllowedError" ? "denied" : "failed");
    const [track] = media.getVideoTracks();
    if (running.aborted) return track.stop();
    running.addEventListener("abort", () => track.stop());
    // A call or another app takes the camera away for a while, or for good.
    track.addEventListener("mute", sayPaused, { signal: running });
    for (const name of ["unmute", "ended"]) track.addEventListener(name, resume, { signal: running });
    video.srcObject = media;
    video.play().catch(() => {});
    while (!running.aborted) {
      const answer = await post("/camera/claim", { stream, force }).catch((problem) => problem);
      if (running.aborted) return;
      if (answer.is_camera) return uplink(video, stream, running, report);
      report(answer.is_camera === false ? "replaced" : answer.status === 403 ? "scan_again" : "offline");
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }

  function sayPaused() {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ stream }), keepalive: true };
    fetch(url("/camera/pause"), request).catch(() => {});
  }
  const pause = () => {
    filming.abort();
    sayPaused();
  };
  const resume = () => document.hidden || ["replaced", "scan_again"].includes(state) || start();
  document.addEventListener("visibilitychange", () => (document.hidden ? pause() : resume()), { signal });
  addEventListener("pagehide", pause, { signal });
  signal.addEventListener("abort", pause);
  signal.addEventListener("abort", stayAwake());
  repeat(signal, 700, async () => {
    if (!["sending", "slow"].includes(state) || document.hidden) return;
    view = await get("/camera/view").catch(() => view);
    report(state);
  });
  fill(screen,
    h("div.filming", {}, video,
      h("div.stack", {}, status, h("small", {}, t("filming.keep")), h("div.row", {}, button(t("phone.where"), arrangements), link(t("filming.photos"), "#home")))));
  return start();
}
