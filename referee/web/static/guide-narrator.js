// What the guided way says aloud.
import { chime, speak } from "./sound.js";

const SETTLED_MS = 2000; // advice is spoken once it has held for so long

/** Says each title at once, and a remark when the title is over and the remark has held. */
export function narrator() {
  let [title, remark, since, spoken, speaking] = ["", "", 0, "", null];
  const say = (text) => {
    const mine = (speaking = speak(text).finally(() => speaking === mine && (speaking = null)));
  };
  return (state) => {
    if (state.remark !== remark) [remark, since] = [state.remark, Date.now()];
    if (state.is_waiting || state.is_playing || state.step === "sound") return;
    if (state.title !== title) {
      [title, spoken] = [state.title, ""];
      say(title);
    } else if (remark && remark !== spoken && (state.is_done || (!speaking && Date.now() - since > SETTLED_MS))) {
      spoken = remark;
      if (state.is_done) chime("hint");
      if (!state.is_done || state.step === "slap") say(remark);
    }
  };
}
