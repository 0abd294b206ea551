// Sending a video element's frames to the referee. One request is under way at a time, with all that was captured
// since the last: frames arrive in order, and a slow network costs quality and never builds a backlog.
import { url } from "./api.js";

const LEVELS = [ // best first; at under two thirds of the size the dice cannot be read, so the rate falls instead
  { fps: 30, quality: 0.8, scale: 1 },
  { fps: 20, quality: 0.75, scale: 1 },
  { fps: 15, quality: 0.65, scale: 1 },
  { fps: 15, quality: 0.6, scale: 3 / 4 },
  { fps: 12, quality: 0.55, scale: 2 / 3 },
  { fps: 8, quality: 0.45, scale: 2 / 3 },
];
export const USUAL_PX = 1920; // of the long side. More would cost frames on a home's Wi-Fi, so the referee has to ask
const FPS_NEEDED = { all: Infinity, few: 10, none: 2 };
const LATE_S = 0.6; // from capture to the referee's hands; more lowers the quality
const PROMPT_S = 0.25; // less, for as long as the next, raises it
const RAISE_AFTER_S = 6;
const STALE_S = 1; // older frames are not sent at all
const GIVE_UP_MS = 3000;
const MOST_ENCODING = 2;

const clock = () => performance.now() / 1000;
const fitted = (width, height, longest) => [width, height].map((side) => Math.round(side * Math.min(1, longest / Math.max(width, height))));

function header(captured, jpeg) {
  const bytes = new DataView(new ArrayBuffer(12));
  bytes.setFloat64(0, captured, true);
  bytes.setUint32(8, jpeg.size, true);
  return bytes;
}

/** On the page's own thread Chromium encodes only in idle time, for which it may wait seconds. So workers do it. */
function encoder(video, signal) {
  if (!window.OffscreenCanvas) { // Safari before 16.4, which encodes at once
    const canvas = document.createElement("canvas");
    return ([width, height], quality) => {
      Object.assign(canvas, { width, height }).getContext("2d", { alpha: false }).drawImage(video, 0, 0, width, height);
      return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
    };
  }
  const workers = Array.from({ length: MOST_ENCODING }, () => new Worker("/static/encoder.js"));
  signal.addEventListener("abort", () => workers.forEach((worker) => worker.terminate()));
  let count = 0;
  return async (size, quality) => {
    const worker = workers[(count += 1) % workers.length];
    const picture = await createImageBitmap(video);
    worker.postMessage({ picture, size, quality }, [picture]);
    return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data), { once: true }));
  };
}

/**
 * Runs until `signal`. `report` hears "sending", "offline", "replaced", "scan_again", or what is slow:
 * "slow_phone", "slow_transfer" or "slow_computer". A slow transfer may be due to the Wi-Fi or to a computer that
 * reads slowly; the phone cannot tell. `camera.resize` is called when the referee wants another size.
 */
export function uplink(video, stream, signal, report, camera) {
  const encode = encoder(video, signal);
  const delays = { slow_phone: 0, slow_transfer: 0, slow_computer: 0 }; // running means, in seconds
  const note = (cause, seconds) => (delays[cause] += (seconds - delays[cause]) / 4);
  const slowest = () => Object.keys(delays).reduce((a, b) => (delays[a] >= delays[b] ? a : b));
  let longest = USUAL_PX;
  let [level, need, changedAt, promptSince] = [1, "all", clock(), clock()];
  let [waiting, encoding, inOrder, due, isSending] = [[], 0, Promise.resolve(), 0, false];

  function capture(captured) {
    const step = 1 / Math.min(LEVELS[level].fps, FPS_NEEDED[need]);
    if (!video.videoWidth || encoding >= MOST_ENCODING || captured < due - 0.01) return;
    due = Math.max(due + step, captured + step / 2);
    const [size, began] = [fitted(video.videoWidth, video.videoHeight, longest), clock()];
    const encoded = encode(fitted(...size, longest * LEVELS[level].scale), LEVELS[level].quality).catch(() => null);
    encoding += 1;
    inOrder = inOrder.then(async () => {
      const jpeg = await encoded;
      encoding -= 1;
      note("slow_phone", clock() - began);
      // A turned phone's frames have another size, and a request has only one.
      waiting = waiting.filter((shot) => captured - shot.captured < STALE_S && String(shot.size) === String(size));
      if (jpeg) waiting.push({ captured, jpeg, size });
      send();
    });
  }

  function adapt(lateS) {
    const now = clock();
    if (lateS > PROMPT_S) promptSince = now;
    const by = lateS > LATE_S && now - changedAt > 1 ? 1 : now - promptSince > RAISE_AFTER_S ? -1 : 0;
    if (by && LEVELS[level + by]) [level, changedAt, promptSince] = [level + by, now, now];
  }

  async function post(shots) {
    const [[width, height], began] = [shots[0].size, clock()];
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), GIVE_UP_MS);
    try {
      const body = new Blob(shots.flatMap(({ captured, jpeg }) => [header(captured, jpeg), jpeg]), { type: "application/octet-stream" });
      const response = await fetch(url(`/camera/frames?stream=${stream}&width=${width}&height=${height}&most=${camera.mostPx}`), { method: "POST", body, signal: giveUp.signal });
      if (!response.ok) return response.status === 403 ? "scan_again" : "offline";
      const answer = await response.json();
      if (answer.need !== need) [need, due] = [answer.need, 0];
      if (answer.longest !== longest) camera.resize((longest = answer.longest));
      note("slow_transfer", clock() - began);
      note("slow_computer", answer.backlog_s);
      adapt(clock() - shots[0].captured + answer.backlog_s);
      return !answer.is_camera ? "replaced" : level === LEVELS.length - 1 ? slowest() : "sending";
    } catch {
      if (!giveUp.signal.aborted) return "offline";
      note("slow_transfer", GIVE_UP_MS / 1000);
      adapt(Infinity);
      return "offline";
    } finally {
      clearTimeout(timer);
    }
  }

  async function send() {
    if (isSending) return;
    isSending = true;
    while (waiting.length && !signal.aborted) {
      const state = await post(waiting.splice(0));
      if (!signal.aborted) report(state);
      if (state === "offline") await new Promise((resolve) => setTimeout(resolve, 300));
    }
    isSending = false;
  }

  let shown;
  const onFrame = (now, frame) => {
    if (signal.aborted) return;
    if (frame || video.currentTime !== shown) capture((frame?.captureTime ?? now) / 1000);
    shown = video.currentTime;
    next();
  };
  const next = () => (video.requestVideoFrameCallback ? video.requestVideoFrameCallback(onFrame) : requestAnimationFrame(onFrame));
  next();
}
