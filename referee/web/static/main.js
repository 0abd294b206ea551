// The frame round every screen, and which screen an address shows.
import { language, loadWords, showProblem, t } from "./api.js";
import { buzzer } from "./buzzer.js";
import { camera } from "./camera.js";
import { dispute } from "./dispute.js";
import { button, fill, h, link, toggle } from "./dom.js";
import { rounds } from "./games.js";
import { home, kit } from "./home.js";
import { learn } from "./learn.js";
import { phone } from "./phone.js";
import { demo, play } from "./play.js";
import { player, players } from "./players.js";
import { lesson, practice } from "./practice.js";
import { additions, boxes } from "./shelf.js";
import { isMuted, setMuted } from "./sound.js";
import { table } from "./table.js";
import { teach, trial } from "./teach.js";

const SCREENS = { home, kit, boxes, additions, phone, camera, learn, teach, trial, table, play, demo, rounds, buzzer, players, player, lesson, practice, dispute };
let current = new AbortController();

function drawHeader(isHome) {
  const speak = async (code) => {
    localStorage.setItem("language", code);
    await loadWords(code);
    await show();
  };
  const mute = () => {
    setMuted(!isMuted());
    drawHeader(isHome);
  };
  document.title = t("app");
  fill(document.querySelector("header"),
    isHome ? h("strong.brand", {}, h("img", { src: "/static/icon.svg", alt: "" }), t("app")) : link(`‹ ${t("home")}`, "#home"),
    h("div.row", {},
      button(t(isMuted() ? "sound_off" : "sound_on"), mute),
      ["de", "en"].map((code) => toggle(code.toUpperCase(), language === code, () => speak(code), "chip", { lang: code }))));
}

async function show() {
  current.abort();
  const { signal } = (current = new AbortController());
  const [asked, ...parts] = location.hash.slice(1).split("/").map(decodeURIComponent);
  const name = Object.hasOwn(SCREENS, asked) ? asked : "home";
  document.querySelectorAll("dialog").forEach((box) => box.close());
  showProblem(null);
  drawHeader(name === "home");
  const screen = h(`div.${name}-screen`);
  fill(document.querySelector("main"), screen);
  scrollTo(0, 0);
  await SCREENS[name](screen, signal, ...parts);
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showProblem(event.reason);
});
addEventListener("hashchange", show);
history.replaceState(null, "", location.pathname + location.hash); // the token now lives in a cookie
loadWords().then(show);
