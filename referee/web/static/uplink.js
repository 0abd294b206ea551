// Sending a video element's frames to the referee. One request is under way at a time, with all that was captured
// since the last: frames arrive in order, and a slow network costs quality and never builds a backlog.
import { url } from "./api.js";

const LEVELS = [ // best first; under 1280 pixels the dice cannot be read, so the rate falls instead
  { fps: 30, quality: 0.8, longest: 1920 },
  { fps: 20, quality: 0.75, longest: 1920 },
  { fps: 15, quality: 0.65, longest: 1920 },
  { fps: 15, quality: 0.6, longest: 1440 },
  { fps: 12, quality: 0.55, longest: 1280 },
  { fps: 8, quality: 0.45, longest: 1280 },
];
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

/** Runs until `signal`. `report` hears "sending", "slow", "offline", "replaced" or "scan_again". */
export function uplink(video, stream, signal, report) {
  const canvas = document.createElement("canvas");
  let [level, need, changedAt, promptSince] = [1, "all", clock(), clock()];
  let [waiting, encoding, inOrder, due, isSending] = [[], 0, Promise.resolve(), 0, false];

  function capture(captured) {
    const step = 1 / Math.min(LEVELS[level].fps, FPS_NEEDED[need]);
    if (!video.videoWidth || encoding >= MOST_ENCODING || captured < due - 0.01) return;
    due = Math.max(due + step, captured + step / 2);
    const size = fitted(video.videoWidth, video.videoHeight, LEVELS[0].longest);
    const [width, height] = fitted(...size, LEVELS[level].longest);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d", { alpha: false }).drawImage(video, 0, 0, width, height);
    const encoded = new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", LEVELS[level].quality));
    encoding += 1;
    inOrder = inOrder.then(async () => {
      const jpeg = await encoded;
      encoding -= 1;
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
    const [width, height] = shots[0].size;
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), GIVE_UP_MS);
    try {
      const body = new Blob(shots.flatMap(({ captured, jpeg }) => [header(captured, jpeg), jpeg]), { type: "application/octet-stream" });
      const response = await fetch(url(`/camera/frames?stream=${stream}&width=${width}&height=${height}`), { method: "POST", body, signal: giveUp.signal });
      if (!response.ok) return response.status === 403 ? "scan_again" : "offline";
      const answer = await response.json();
      if (answer.need !== need) [need, due] = [answer.need, 0];
      adapt(clock() - shots[0].captured + answer.backlog_s);
      return !answer.is_camera ? "replaced" : level === LEVELS.length - 1 ? "slow" : "sending";
    } catch {
      if (giveUp.signal.aborted) adapt(Infinity);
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
