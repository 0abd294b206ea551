// Hearing the slaps: the question, the sign that the referee listens, and the sound on its way to it.
import { get, newId, repeat, t, url } from "./api.js";
import { button, fill, h, toggle, whenChanged } from "./dom.js";
import { setRecording } from "./sound.js";

// Browsers clean a microphone up for speech, which takes the thuds away.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, channelCount: 1 };
const MOST_WAITING = 20; // chunks; older sound is too late to be of use
const GIVE_UP_MS = 2000;

/** Gives a function that takes each chunk. One request is under way at a time, with all that came since the last. */
function sender(isCamera, run) {
  const stream = newId();
  let [waiting, isSending] = [[], false];
  async function post(chunks) {
    const [{ rate, first }] = chunks;
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), GIVE_UP_MS);
    const request = { method: "POST", body: new Blob(chunks.map((chunk) => chunk.samples)), signal: giveUp.signal };
    const answer = await fetch(url(`/sound?stream=${stream}&rate=${rate}&first=${first}${isCamera ? "&camera" : ""}`), request)
      .then((response) => response.json()).catch(() => ({}));
    clearTimeout(timer);
    if (answer.is_listener === false) run.abort();
  }
  return async (chunk) => {
    waiting = [...waiting, chunk].slice(-MOST_WAITING);
    if (isSending) return;
    isSending = true;
    while (waiting.length && !run.signal.aborted) await post(waiting.splice(0));
    isSending = false;
  };
}

/** Until `run` is aborted, which it does itself when another device listens or the microphone is taken away. */
async function listen(isCamera, run, onChunk) {
  const onEnd = (work) => (run.signal.aborted ? work() : run.signal.addEventListener("abort", work));
  setRecording(true);
  onEnd(() => setRecording(false));
  const media = await navigator.mediaDevices.getUserMedia({ audio: RAW });
  const [track] = media.getAudioTracks();
  onEnd(() => track.stop());
  if (run.signal.aborted) return;
  track.addEventListener("ended", () => run.abort());
  const audio = new AudioContext();
  onEnd(() => audio.close());
  await audio.audioWorklet.addModule("/static/pcm.js");
  if (run.signal.aborted) return;
  const [pcm, send] = [new AudioWorkletNode(audio, "pcm", { channelCount: 1, channelCountMode: "explicit" }), sender(isCamera, run)];
  pcm.port.addEventListener("message", ({ data }) => {
    if (run.signal.aborted) return;
    onChunk(data.samples);
    send(data);
  });
  pcm.port.start();
  audio.createMediaStreamSource(media).connect(pcm).connect(audio.destination); // It is silent, but Safari runs only what is connected.
  addEventListener("click", () => audio.resume(), { signal: run.signal });
  await audio.resume();
  // After a phone call the count of samples no longer tells the time, so a new stream must begin.
  audio.addEventListener("statechange", () => audio.state === "running" || run.abort());
}

/**
 * Asks once, and from then on listens while it is on the screen, unless another device does.
 * The camera's page gives `isFilming`: it listens only then, and others give way to it.
 */
export function microphone(signal, isFilming = null) {
  const [holder, level] = [h("div.microphone"), h("span.level", { "aria-hidden": "true" })];
  let [run, listener, trouble, hasOne, isHeard] = [null, null, null, false, false];
  const choice = () => localStorage.getItem("microphone");
  const choose = (answer) => () => {
    localStorage.setItem("microphone", answer);
    trouble = null;
    update();
  };
  const draw = whenChanged((state) =>
    fill(holder, {
      ask: () => [h("p", {}, t("microphone.why")), h("div.row", {}, button(t("microphone.yes"), choose("yes"), "chip"), button(t("microphone.no"), choose("no"), "chip"))],
      here: () => toggle([level, t("microphone.on")], true, choose("no")),
      starting: () => toggle(t("microphone.starting"), true, choose("no")),
      off: () => toggle(t("microphone.off"), false, choose("yes")),
      trouble: () => [toggle(t("microphone.off"), false, choose("yes")), h("small", {}, t(`microphone.${trouble}`))],
      camera: () => h("small", {}, t("microphone.camera")),
      page: () => h("small", {}, t("microphone.page")),
    }[state]?.()));
  const onChunk = (samples) => {
    isHeard = true;
    level.style.scale = 0.6 + 0.8 * Math.sqrt(samples.reduce((most, value) => Math.max(most, value), 0) / 32767);
  };
  function start() {
    const mine = (run = new AbortController());
    mine.signal.addEventListener("abort", () => ([run, isHeard, listener] = [null, false, null]));
    listen(Boolean(isFilming), mine, onChunk).catch((error) => {
      if (!mine.signal.aborted) trouble = error.name === "NotAllowedError" ? "denied" : "failed";
      mine.abort();
    });
  }
  function update() {
    const isDue = hasOne && !signal.aborted && !document.hidden && (isFilming?.() ?? true);
    const other = !run && (listener === "camera" || !isFilming) && listener;
    if (!isDue || choice() !== "yes") run?.abort();
    else if (!run && !other && !trouble) start();
    holder.dataset.state = other || (!isDue ? "none" : trouble ? "trouble" : run ? (isHeard ? "here" : "starting") : choice() ? "off" : "ask");
    draw(holder.dataset.state);
  }
  signal.addEventListener("abort", update);
  document.addEventListener("visibilitychange", update, { signal });
  repeat(signal, 700, async () => {
    hasOne ||= Boolean(window.AudioWorkletNode) && (await navigator.mediaDevices.enumerateDevices()).some(({ kind }) => kind === "audioinput");
    if (!run) ({ listener } = await get("/sound").catch(() => ({ listener })));
    update();
  });
  return holder;
}
