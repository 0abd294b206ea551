// The lesson, and practice on the screen.
import { post, t } from "./api.js";
import { art, icon, iconButton, token } from "./art.js";
import { diceFaces, ringBoard, walk } from "./board.js";
import { button, fill, h, link } from "./dom.js";
import { pageOf, seconds } from "./players.js";
import { picturedButton } from "./recap.js";
import { champions, confetti } from "./scenes.js";
import { chime, speak } from "./sound.js";
import { corner, headlineBanner, takeStage } from "./stage.js";

const stars = (count) => h("div.stars", { role: "img", "aria-label": t("practice.stars", { count }) }, art("star"), h("b", {}, String(count)));

/** How far the lesson has come: a star for each step behind, the child's animal on the present one. */
function path({ lesson: steps, sheet, player }) {
  const at = steps.findIndex(({ topic }) => topic === sheet.topic);
  return h("div.path", { role: "img", "aria-label": t("teach.step", { number: at + 1, count: steps.length }) },
    steps.map((_, i) => (i === at ? token(player.animal) : i < at ? art("star") : h("i"))));
}

function stopwatch(since, signal) {
  const digits = h("b", {}, "0");
  const timer = setInterval(() => (digits.textContent = Math.floor((performance.now() - since) / 1000)), 250);
  signal.addEventListener("abort", () => clearInterval(timer));
  return h("div.stars", { "aria-hidden": "true" }, art("watch"), digits);
}

async function course(kind, screen, signal, name) {
  const [headline, top, room, actions] = [headlineBanner(), h("div.standing"), h("div.room"), h("div.actions")];
  let shown = new AbortController();
  const step = async (action, body) => draw(await post(`/practice/${kind}/${action}`, { name, ...body }));

  const finished = ({ player }) => {
    headline.show("over", art("crown"), t("practice.done", player));
    fill(top, stars(player.stars));
    fill(room, h("div.scene.victory", {}, confetti(), champions([player.animal])));
    fill(actions, button([icon("again"), t("practice.again")], () => step("again")), link([art("lens"), t("practice.screen")], pageOf("practice", name), "pictured.main"));
    chime("over", player.animal);
    speak(t("practice.done", player));
  };

  const ask = (sheet, player) => {
    const since = performance.now();
    const answer = (place) => step("answer", { number: sheet.number, place, ms: Math.round(performance.now() - since) });
    const board = ringBoard(sheet.board, shown.signal, answer);
    const say = () => void speak(`${sheet.task} ${sheet.roll_speech}`);
    headline.show("search", token(player.animal), sheet.task);
    fill(board.middle, diceFaces(sheet.dice), sheet.may_call && picturedButton("cloud", t("vanished"), () => answer(-1), "call"));
    fill(room, board.element);
    fill(actions, sheet.is_timed && stopwatch(since, shown.signal), iconButton("again", t("practice.listen"), say));
    say();
    return board.spots[0];
  };

  const solve = (sheet, player) => {
    const [board, mine] = [ringBoard(sheet.board, shown.signal), shown.signal];
    const onward = button([t(sheet.is_example ? "practice.now_you" : "next"), icon("onward")], () => step("next", { number: sheet.number }), "main");
    let hasBegun = false;
    const explain = () => {
      if (mine.aborted || hasBegun) return;
      hasBegun = true;
      why.replaceWith(walk(board, sheet.beats, mine));
    };
    const why = sheet.is_example ? iconButton("play", t("walk.play"), explain) : picturedButton("lens", t("stage.why"), explain);
    fill(room, board.element);
    fill(actions, diceFaces(sheet.dice), why, onward);
    if (sheet.is_example) {
      headline.show("wait", art("bulb"), sheet.task);
      fill(board.middle, diceFaces(sheet.dice));
      speak(sheet.task).then(explain);
    } else if (sheet.is_right) {
      const isTimed = sheet.is_timed && sheet.seconds !== null;
      const isRecord = isTimed && sheet.seconds === player.best_s;
      headline.show("thief", art("yes"), t("right"), isTimed ? [seconds(sheet.seconds), isRecord ? t("practice.record") : ""] : []);
      board.show(sheet.beats);
      room.append(confetti());
      chime("thief", player.animal);
      speak(`${t("right")} ${isRecord ? t("practice.record") : ""}`);
    } else {
      headline.show("unsure", art("lens"), t("practice.oops"), [sheet.beats[0].words]);
      explain();
    }
    return onward;
  };

  const draw = (state) => {
    if (signal.aborted) return;
    const usesKeys = document.activeElement.matches(":focus-visible");
    shown.abort();
    shown = new AbortController();
    const { sheet, player } = state;
    screen.dataset.sheet = sheet ? `${sheet.number}-${sheet.beats ? "solved" : "asked"}` : "done";
    if (!sheet) return finished(state);
    fill(top, kind === "lesson" && path(state), stars(player.stars));
    const first = (sheet.beats ? solve : ask)(sheet, player);
    if (usesKeys) first.focus();
  };

  takeStage(signal);
  signal.addEventListener("abort", () => shown.abort());
  const state = await post(`/practice/${kind}/begin`, { name });
  fill(screen, h("div.stage.course", {}, h("h1.unseen", {}, t("go.practice")), headline.element, top, room, actions, corner(pageOf("player", name))));
  draw(state);
}

export const lesson = (...parts) => course("lesson", ...parts);
export const practice = (...parts) => course("practice", ...parts);
