// Chimes, the animals' voices and speech, for players who do not read yet. All sounds are made here from plain tones.
import { language, pageId, pause, put } from "./api.js";

// A note is its pitches in Hz, through which it glides, and its length in seconds.
const tune = (...pitches) => ["triangle", ...pitches.map((pitch) => [[pitch], 0.14])];
const SOUNDS = {
  thief: tune(523, 659, 784),
  over: ["triangle", [[523], 0.14], [[523], 0.14], [[523], 0.14], [[698], 0.4], [[659], 0.16], [[784], 0.16], [[1047], 0.7]],
  vanished: ["sine", [[300, 1400], 0.35], [[1400, 500], 0.5]],
  escaped: ["square", [[330, 290], 0.14], [[294, 260], 0.14], [[262, 170], 0.4]],
  wrong: ["triangle", [[220, 196], 0.2], [[175, 131], 0.35]],
  ask: tune(440, 587),
  search: tune(660),
  unsure: tune(330),
  fault: tune(330, 262),
  hint: tune(880, 1175),
  go: tune(784, 784, 1047),
  step: ["sine", [[420, 300], 0.07]],
  lion: ["sawtooth", [[90, 190, 150, 70], 0.8]],
  frog: ["square", [[130, 210, 110], 0.13], [[170, 290, 150], 0.2], [[130, 210, 110], 0.13], [[170, 290, 150], 0.2]],
  owl: ["sine", [[390, 420, 350], 0.3], [[380, 400, 310], 0.6]],
  pig: ["sawtooth", [[150, 330, 130], 0.19], [[150, 360, 120], 0.24]],
  elephant: ["sawtooth", [[330, 440], 0.14], [[440, 680, 640, 690, 520], 0.65]],
  chick: ["sine", [[2100, 3000], 0.11], [[2100, 3000], 0.11], [[2200, 3300, 2600], 0.2]],
  ladybird: ["triangle", [[700, 900, 720, 940, 760, 1000, 800, 1300], 0.6]],
  penguin: ["square", [[520, 600, 470], 0.16], [[520, 600, 470], 0.16], [[600, 720, 500], 0.3]],
};
const LOUDNESS = { sine: 0.3, triangle: 0.25, square: 0.07, sawtooth: 0.1 };
const SPEECH_MS = { least: 700, perLetter: 65 }; // how long words take where there is no voice to tell
const [LISTING_MS, BREATH_MS, NARRATING_MS] = [1500, 250, 30000];
const soundsUntil = { chime: 0, speech: 0 };
let audio;
let [hasBeenTapped, hasBorrowed, spokeAt] = [false, false, -Infinity];
let turn = 0; // The latest words, or a hush, cut off all before them.

export const isMuted = () => localStorage.getItem("muted") === "yes";
export const maySound = () => hasBeenTapped || Boolean(navigator.userActivation?.hasBeenActive);

/** Tells the referee for how long this page makes a sound, so that no microphone takes it for a slap. */
function sounding(kind, ms) {
  const now = performance.now();
  if (!ms && soundsUntil[kind] < now) return;
  soundsUntil[kind] = now + ms;
  put("/sound/own", { page: pageId, ms: Math.round(Math.max(...Object.values(soundsUntil)) - now) });
}

/** A silenced iPhone mutes the chimes unless they count as playback, and that in turn would end its microphone. */
export function setRecording(isOn) {
  if (navigator.audioSession) navigator.audioSession.type = isOn ? "play-and-record" : "playback";
}

export function hush() {
  turn += 1;
  window.speechSynthesis?.cancel();
  sounding("speech", 0);
  if (hasBorrowed) put("/voice", { text: "" });
  hasBorrowed = false;
}

export function setMuted(muted) {
  localStorage.setItem("muted", muted ? "yes" : "no");
  if (muted) hush();
}

/** One after the other. */
export function chime(...names) {
  if (isMuted() || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running" && !maySound()) return; // they would pile up
  audio.resume();
  let start = audio.currentTime;
  for (const [shape, ...notes] of names.map((name) => SOUNDS[name]).filter(Boolean)) {
    for (const [pitches, seconds] of notes) {
      const [tone, volume] = [audio.createOscillator(), audio.createGain()];
      tone.type = shape;
      tone.frequency.setValueAtTime(pitches[0], start);
      pitches.slice(1).forEach((pitch, i, rest) => tone.frequency.linearRampToValueAtTime(pitch, start + (seconds * (i + 1)) / rest.length));
      volume.gain.setValueAtTime(0, start);
      volume.gain.linearRampToValueAtTime(LOUDNESS[shape], start + seconds * 0.15);
      volume.gain.linearRampToValueAtTime(LOUDNESS[shape] * 0.6, start + seconds * 0.75);
      volume.gain.linearRampToValueAtTime(0, start + seconds);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop((start += seconds));
    }
    start += 0.08;
  }
  const ms = 1000 * (start - audio.currentTime);
  if (ms > 0) sounding("chime", Math.max(ms, soundsUntil.chime - performance.now()));
}

const spokenMs = (text) => SPEECH_MS.least + SPEECH_MS.perLetter * text.length;

// Browsers list their voices a moment after they are first asked.
const voicesListed = new Promise((resolve) => {
  if (window.speechSynthesis?.getVoices().length) resolve();
  window.speechSynthesis?.addEventListener?.("voiceschanged", resolve);
  setTimeout(resolve, LISTING_MS);
});

/** Never one of another language. Nor one that runs on its maker's server, since the players' names are to stay here. */
async function voiceOf(code) {
  await voicesListed;
  const voices = window.speechSynthesis?.getVoices().filter((voice) => voice.localService && voice.lang.split(/[-_]/)[0] === code) ?? [];
  return voices.find((voice) => voice.default) ?? voices.find((voice) => voice.lang === navigator.language) ?? voices[0];
}

export const hasVoice = async (code) => Boolean(await voiceOf(code));

/** Resolves to false if the voice fails. */
function utter(text, voice) {
  const [mine, longestMs] = [turn, 2 * spokenMs(text)];
  return new Promise((resolve) => {
    const end = (isSaid) => {
      if (mine === turn) sounding("speech", 0);
      resolve(isSaid);
    };
    const utterance = Object.assign(new SpeechSynthesisUtterance(text), {
      voice,
      lang: voice.lang,
      onend: () => end(true),
      onerror: ({ error }) => end(["canceled", "interrupted"].includes(error)),
    });
    setTimeout(resolve, longestMs, true); // a browser may never report the end
    speechSynthesis.cancel();
    sounding("speech", longestMs);
    speechSynthesis.speak(utterance);
  });
}

/** Resolves when the words have been said, or would have been: to true if this device or a paired phone said them. */
export async function speak(text) {
  const [mine, over] = [(turn += 1), pause(spokenMs(text))];
  const voice = await voiceOf(language);
  if (!text || isMuted() || mine !== turn) return over.then(() => false);
  if (voice && (await utter(text, voice))) {
    spokeAt = performance.now();
    await (mine === turn ? pause(BREATH_MS) : over);
    return true;
  }
  const isSaid = mine === turn && (hasBorrowed = Boolean((await put("/voice", { text })).is_said));
  return over.then(() => isSaid);
}

/** For a page that has no voice. A phone that shows the game has said it already. */
export async function speakFor(text, code) {
  if (performance.now() - spokeAt < NARRATING_MS) return;
  hush();
  if (text) utter(text, await voiceOf(code));
}

export function announce(sound, text) {
  chime(sound);
  speak(text);
}

setRecording(false);

// iPhones and iPads stay silent until sound and speech have each been started inside a tap.
addEventListener("click", () => {
  hasBeenTapped = true;
  if (window.AudioContext) (audio ??= new AudioContext()).resume();
  window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
}, { once: true, capture: true });
