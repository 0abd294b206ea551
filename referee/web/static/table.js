// The guided way to a game: the frame round its steps. The referee decides which step is due.
import { get, post, repeat, t } from "./api.js";
import { art } from "./art.js";
import { button, fill, h, whenChanged } from "./dom.js";
import { mayInterrupt } from "./games.js";
import { narrator } from "./guide-narrator.js";
import { rulesDialog } from "./guide-rules.js";
import { SCREENS } from "./guide-steps.js";
import { hush } from "./sound.js";
import { voiceNotice } from "./voice.js";

const POLL_MS = 300;
const FRESH_MS = 500; // a finger that was on its way to the last step must not land on this one

const progress = ({ step, steps }) =>
  steps.map((name, i) => h(`li.${i < steps.indexOf(step) ? "passed" : ""}`, { "aria-current": name === step && "step" }, h("span", {}, t(`table.step.${name}`))));

/** `entry` is a step to open, or "kit" from someone who has just chosen the printed kit. */
export async function table(screen, signal, entry = "") {
  if (entry) {
    await post("/table/step", entry === "kit" ? { step: "camera", has_box: true } : { step: entry });
    if (signal.aborted) return;
    history.replaceState(null, "", "#table");
  }
  let [state, shown, visit, asked] = [null, null, new AbortController(), 0];
  const [steps, drawing, title, remark, stage, tools] = [h("ol.progress"), h("div.drawing"), h("h1"), h("div.remark", { tabindex: 0 }), h("div.exhibit"), h("div.tools.row")];
  const [said, more, tell] = [h("p", { "aria-live": "polite" }), h("div.stack"), narrator()];

  async function refresh() {
    const number = (asked += 1);
    const query = [document.querySelector("dialog[open]") && "hold", shown?.isListening?.() && "listening"].filter(Boolean).join("&");
    const next = await get(`/table/guide?${query}`);
    if (signal.aborted || number !== asked) return;
    if (next.is_playing && state && !state.is_playing) return location.replace("#play"); // another device has started it
    state = next;
    draw(state);
    tell(state);
    if (state.step === "start") await start();
  }
  const act = async (path, body) => {
    await post(path, body);
    await refresh();
  };
  async function start() {
    const { game } = await post("/table/ready");
    if (!game) return;
    await post("/play/start", game).catch(async (problem) => {
      await post("/table/step", { step: "players", by_hand: true });
      throw problem;
    });
    if (!signal.aborted) location.replace("#play");
  }
  const goBack = () => {
    const before = state.steps[state.steps.indexOf(state.step) - 1];
    return before ? act("/table/step", { step: before, by_hand: true }) : location.assign(state.is_playing ? "#play" : "#home");
  };
  const goOn = async (step) => {
    if (state.is_playing) return (await mayInterrupt(await get("/play"))) ? act("/play/leave") : location.assign("#play");
    await act("/table/next", { step });
  };
  const [back, forward] = [button(`‹ ${t("back")}`, goBack), button("", () => goOn(state.step))];
  const rules = button(t("table.rules"), () => rulesDialog(state.rules, (changes) => act("/table/rules", changes)));
  const element = h("div.guide", {}, steps, drawing, title, stage, fill(remark, said, more, voiceNotice(signal)), tools, h("nav", {}, back, rules, forward));

  function enter() {
    visit.abort();
    visit = new AbortController();
    shown = { step: state.step, ...SCREENS[state.step]({ signal: visit.signal, act, goOn, current: () => state }) };
    element.dataset.step = state.step;
    element.classList.add("fresh");
    setTimeout(() => element.classList.remove("fresh"), FRESH_MS);
    steps.setAttribute("aria-label", t("table.progress", { number: state.steps.indexOf(state.step) + 1, count: state.steps.length }));
    fill(steps, progress(state));
    fill(drawing, art(`guide-${state.step}`));
    fill(stage, shown.scene);
    fill(more, shown.more);
    fill(tools, shown.tools);
  }
  const draw = whenChanged(() => {
    if (shown?.step !== state.step) enter();
    title.textContent = state.title;
    said.textContent = state.is_waiting ? t("working") : state.remark;
    remark.dataset.mood = state.is_faulty ? "fault" : state.is_done ? "done" : "open";
    const label = state.is_playing ? t("table.new_game") : (shown.forward?.(state) ?? t(state.is_done || state.is_required ? "next" : "table.skip"));
    forward.textContent = `${label} ›`;
    forward.disabled = Boolean(state.is_required) || state.step === "start";
    forward.classList.toggle("main", state.is_done || Boolean(shown.isReady?.(state)));
    shown.show?.(state);
    if (!element.isConnected) fill(screen, element);
  });
  signal.addEventListener("abort", () => {
    visit.abort();
    hush();
  });
  repeat(signal, POLL_MS, refresh);
}
