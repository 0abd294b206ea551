// Chimes and spoken results, for players who do not read yet.
import { language } from "./api.js";

const TUNES = { thief: [523, 659, 784], vanished: [784, 659, 523], over: [523, 659, 784, 1047], wrong: [196, 147], ask: [440, 440], search: [660], unsure: [330], fault: [330, 262] };
let audio;

export const isMuted = () => localStorage.getItem("muted") === "yes";
export const setMuted = (muted) => localStorage.setItem("muted", muted ? "yes" : "no");

function chime(notes) {
  audio ??= new AudioContext();
  audio.resume();
  notes.forEach((pitch, i) => {
    const [tone, volume, start] = [audio.createOscillator(), audio.createGain(), audio.currentTime + i * 0.13];
    tone.frequency.value = pitch;
    volume.gain.setValueAtTime(0.2, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.25);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.25);
  });
}

function speak(text) {
  const voices = window.speechSynthesis?.getVoices();
  // Some voices run on their maker's server, and the players' names are to stay here.
  const local = voices?.filter((voice) => voice.localService) ?? [];
  if (!voices || (voices.length && !local.length)) return;
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = language;
  utterance.voice = local.find((voice) => voice.lang.startsWith(language)) ?? local[0] ?? null;
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

export function announce(mood, text) {
  if (isMuted()) return;
  chime(TUNES[mood] ?? []);
  speak(text);
}
