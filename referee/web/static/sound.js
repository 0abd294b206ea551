// Chimes, the animals' voices and speech, for players who do not read yet. All sounds are made here from plain tones.
import { language } from "./api.js";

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
let audio;
let hasBeenTapped = false;

export const isMuted = () => localStorage.getItem("muted") === "yes";
export const hush = () => window.speechSynthesis?.cancel();

export function setMuted(muted) {
  localStorage.setItem("muted", muted ? "yes" : "no");
  if (muted) hush();
}

/** One after the other. */
export function chime(...names) {
  if (isMuted() || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running" && !navigator.userActivation?.hasBeenActive && !hasBeenTapped) return; // they would pile up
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
}

/** Resolves when the words have been said, or would have been. */
export function speak(text) {
  const ms = SPEECH_MS.least + SPEECH_MS.perLetter * text.length;
  const voices = window.speechSynthesis?.getVoices();
  // Some voices run on their maker's server, and the players' names are to stay here.
  const local = voices?.filter((voice) => voice.localService) ?? [];
  return new Promise((resolve) => {
    const isHeard = text && !isMuted() && voices && (local.length || !voices.length);
    setTimeout(resolve, isHeard && local.length ? 2 * ms : ms); // a browser may never report the end
    if (!isHeard) return;
    const utterance = new SpeechSynthesisUtterance(text);
    utterance.lang = language;
    utterance.voice = local.find((voice) => voice.lang.startsWith(language)) ?? local[0] ?? null;
    utterance.onend = () => setTimeout(resolve, 250);
    utterance.onerror = () => setTimeout(resolve, ms);
    hush();
    speechSynthesis.speak(utterance);
  });
}

export function announce(sound, text) {
  chime(sound);
  speak(text);
}

// iPhones and iPads stay silent until sound and speech have each been started inside a tap.
addEventListener("click", () => {
  hasBeenTapped = true;
  if (window.AudioContext) (audio ??= new AudioContext()).resume();
  window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
}, { once: true, capture: true });
