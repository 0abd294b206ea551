// What is heard during a game. Nobody watches the screen, so when the referee is stuck it says the remedy.
import { pause, t } from "./api.js";
import { saysRolls } from "./adults.js";
import { chime, speak } from "./sound.js";

const REMEDY_AFTER_MS = 1500; // Most doubts pass as soon as a hand is gone.

const remedy = (game) => (["unsure", "fault"].includes(game.mood) ? [game.headline, ...game.lines].filter((line) => !game.speech.includes(line)).join(" ") : "");
/** A headline has no full stop, and a voice would run on into the next line. */
const sentences = (parts) => parts.map((part) => part.replace(/[\p{L}\p{N}]$/u, "$&.")).join(" ");
const names = (players) => players.map((player) => player.name).join(" & ");
const animals = (players) => players.map((player) => player.animal);
const held = (game) => game.players.filter((player) => player.wait_s);

function opening(game) {
  const first = held(game).length > 0 && t("stage.first", { name: names(game.players.filter((player) => !player.wait_s)) });
  return [saysRolls() && game.roll_speech ? game.roll_speech : game.speech, first];
}

/** Only sentences that were not in the last state, so that a hint does not repeat who is out. */
function news(game, before) {
  const isNewHeadline = game.round !== before.round || game.headline !== before.headline;
  const lines = game.lines.filter((line) => game.speech.includes(line) && (isNewHeadline || !before.lines.includes(line)));
  const gap = game.gap && (isNewHeadline || lines.length > 0) && t("fill_gap");
  return [isNewHeadline && game.speech && game.headline, ...(gap ? [...lines.slice(0, -1), gap, ...lines.slice(-1)] : lines)];
}

/** Gives a function to call with each state of the game. */
export function narrator() {
  let before = { round: null, lines: [], players: [] };
  let [said, stuck] = [null, {}];
  async function sayRemedy(text, round) {
    const mine = (stuck = { text, round, screen: location.hash });
    await Promise.all([said, pause(REMEDY_AFTER_MS)]);
    if (text && mine === stuck && mine.screen === location.hash) speak(text);
  }
  return (game) => {
    const isOpening = game.mood === "search" && (game.round !== before.round || before.mood === "unsure");
    const parts = (isOpening ? opening(game) : news(game, before)).filter(Boolean);
    const isFree = game.round === before.round && game.hidden && held(game).length < held(before).length && game.players.some((player) => player.may_call);
    const cheered = game.players.filter((player) => (game.over ? game.winners.includes(player.name) : player.won || (player.throws && game.mood === "wait")));
    if (isFree && !parts.length) {
      chime("go");
      speak(held(game).length ? `${names(held(before).filter((one) => !held(game).some((other) => other.name === one.name)))}!` : t("stage.go"));
    } else if (parts.length || game.mood !== before.mood) {
      chime(game.hint > before.hint ? "hint" : game.mood, ...animals(cheered));
      if (parts.length) said = speak(sentences(parts));
    }
    if (remedy(game) !== stuck.text || game.round !== stuck.round) sayRemedy(remedy(game), game.round);
    before = game;
  };
}
