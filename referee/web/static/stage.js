// What the screens that fill the window share: their corner of small controls, and their keys.
import { t } from "./api.js";
import { icon, iconButton } from "./art.js";
import { stayAwake } from "./awake.js";
import { fill, h, link } from "./dom.js";
import { hush, isMuted, setMuted } from "./sound.js";

const LETTERS_IN_A_LINE = { headline: 32, below: 70 };
const page = document.documentElement;

function toggleFullScreen() {
  if (document.fullscreenElement ?? document.webkitFullscreenElement) return (document.exitFullscreen ?? document.webkitExitFullscreen).call(document);
  return (page.requestFullscreen ?? page.webkitRequestFullscreen)?.call(page);
}

/** Until the screen is left, the display stays on, and `keys` maps a key to its work. */
export function takeStage(signal, keys = {}) {
  const release = stayAwake();
  const onKey = (event) => {
    const isTyping = event.target.matches("input:not([type]), select") || document.querySelector("dialog[open]");
    if (!(isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey)) ({ f: toggleFullScreen, ...keys })[event.key.toLowerCase()]?.();
  };
  if (signal.aborted) return release();
  addEventListener("keydown", onKey);
  signal.addEventListener("abort", () => {
    removeEventListener("keydown", onKey);
    release();
    hush();
  });
}

export function corner(backTo, ...more) {
  const sound = iconButton("sound", t("sound_on"), () => {
    setMuted(!isMuted());
    drawSound();
  });
  const drawSound = () => fill(sound, icon(isMuted() ? "mute" : "sound")).setAttribute("aria-pressed", String(!isMuted()));
  drawSound();
  return h("div.corner", {},
    link(icon(backTo === "#home" ? "home" : "back"), backTo, "round", { "aria-label": t(backTo === "#home" ? "home" : "back") }),
    sound,
    (page.requestFullscreen ?? page.webkitRequestFullscreen) && iconButton("full", t("stage.full"), toggleFullScreen),
    more);
}

/** A banner that a screen reader follows, with a picture for those who cannot read it. */
export function headlineBanner() {
  const element = h("section.banner", { "aria-live": "polite" });
  const show = (mood, picture, headline, lines = []) => {
    element.className = `banner ${mood}`;
    element.classList.toggle("wordy", lines.length > 0 && (headline.length > LETTERS_IN_A_LINE.headline || lines.join(" ").length > LETTERS_IN_A_LINE.below));
    fill(element, picture, h("div", {}, h("h2", {}, headline), lines.length > 0 && h("p", {}, lines.join(" "))));
  };
  return { element, show };
}
