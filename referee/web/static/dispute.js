// Settling a dispute from one photo. What the referee cannot read, it asks, one thing at a time.
import { colourName, get, post, t, upload, url } from "./api.js";
import { confirmPanel, correct } from "./confirm.js";
import { button, dropZone, filePicker, fill, h, link, shareOf, toggle } from "./dom.js";
import { swatch } from "./labels.js";
import { banner, diceRow, webcamDialog } from "./parts.js";
import { announce } from "./sound.js";

function askForPhoto(screen) {
  const opened = ({ id }) => (location.hash = `dispute/${id}`);
  const send = async ([file]) => file && opened(await upload("/disputes", file));
  const isHandheld = matchMedia("(pointer: coarse)").matches;
  fill(screen,
    h("h1", {}, t("go.dispute")),
    dropZone(send,
      h("p", {}, t("dispute.intro")),
      h("div.row", {},
        isHandheld && filePicker(t("dispute.take"), send, { capture: "environment" }, "main"),
        filePicker(t("dispute.choose"), send, {}, isHandheld ? "" : "main"),
        button(t("teach.webcam"), () => webcamDialog("/disputes", opened))),
      !isHandheld && h("small", {}, t("dispute.drop"))));
}

function questionText({ topic, gem, detail, is_gap: isGap }) {
  if (topic === "side") return t(`ask.side.${detail}`);
  const values = { gem: colourName(gem), feature: topic === "tile" && t(`with.${detail}`) };
  return t(topic === "tile" && isGap ? "ask.gap" : `ask.${topic}`, values);
}

function optionContent({ topic, gem, detail }, { value, picture, pin }, number) {
  if (pin) return [h("img", { src: picture, alt: t(`word.${value}`) }), h("span.pin", { style: { left: `${100 * pin[0]}%`, top: `${100 * pin[1]}%` } }, t(`word.${detail}`))];
  if (picture) return [h("img", { src: picture, alt: t("ask.picture", { number: number + 1 }) }), topic === "start" && t(`word.${value.split(" ")[1]}`)];
  if (topic === "print" || topic === "feature") return t(`word.${value}`);
  if (topic === "gem") return [swatch(value), colourName(value)];
  if (topic === "switch" && value !== "no") return [swatch(value), t("ask.switch.to", { name: colourName(value) })];
  if (topic === "tile" && value === "no") return t("answer.other_thief");
  return t(`answer.${value.replace(" ", "_")}`, { gem: colourName(gem) });
}

/** The question, its picture and its answers each keep their room, so that "No" stays where it was. */
function questionPanel(asked, onAnswer) {
  const option = (one, number) =>
    button(optionContent(asked, one, number), () => onAnswer(one.value), one.picture ? "piece" : ["yes", "no"].includes(one.value) && asked.topic !== "switch" ? "main" : "", { "data-value": one.value });
  return h(`section.panel.interview.about-${asked.topic}`, { "data-topic": asked.topic, "data-place": asked.place, "data-gem": asked.gem },
    h("h1", { "aria-live": "polite" }, swatch(asked.gem), questionText(asked)),
    asked.pictures.length > 0 && h("div.enlarged", {}, asked.pictures.map((src) => h("img", { src, alt: t("confirm.seen") }))),
    h("div.answers", {}, asked.options.map(option)));
}

export async function dispute(screen, signal, id, purpose, boxId = "") {
  if (!id) return askForPhoto(screen);
  const [path, isTrial] = [`/disputes/${id}`, purpose === "trial"];
  let [state, step, isFixing, version] = [null, null, false, 0];
  const unread = confirmPanel(async () => take(await get(path)));
  const teaching = h("details", { open: isTrial }, h("summary", {}, t("dispute.unread")), unread.element);
  const take = (next) => {
    [state, step, isFixing] = [next, null, false];
    version = Date.now(); // the browser keeps a picture under its address
    if (!state.asked) announce(state.slap?.correct === false ? "wrong" : state.mood, state.slap?.text ?? state.headline);
    draw();
  };
  const act = (action, body) => async () => take(await post(`${path}/${action}`, body));
  const fix = (target) => correct(`${path}/choices`, `${path}/correct`, target, take);
  const onclick = async (event) => {
    const [from, to] = state.area;
    const at = shareOf(event).map((share, axis) => Math.min(1, from[axis] + share * (to[axis] - from[axis])));
    if (isFixing) await fix({ at });
    else if (!state.doubt) await act("slap", { at })();
  };
  const image = h("img", { alt: t("picture"), onclick });
  const change = (update) => () => {
    update();
    draw();
  };
  const walker = () => h("div.walker", {},
    button("‹", change(() => (step = step ? step - 1 : null)), "", { disabled: step === null, "aria-label": t("back"), "data-repeats": true }),
    step === null ? t("dispute.walk") : t("dispute.step", { number: step, count: state.steps }),
    button("›", change(() => (step = (step ?? -1) + 1 < state.steps ? (step ?? -1) + 1 : null)), "main", { "aria-label": t("dispute.onward"), "data-repeats": true }));
  const verdict = () => {
    if (state.doubt) return banner("unsure", state.headline, [t(["no_table", "no_ring", "half_ring"].includes(state.doubt) ? `dispute.${state.doubt}` : "dispute.incomplete")]);
    const story = state.story.filter((line) => step === null || line.step <= step).map((line) => line.text);
    return [
      state.steps > 0 && walker(),
      state.slap && banner(state.slap.correct ? "good" : state.slap.correct === false ? "wrong" : "unsure", state.slap.text),
      step === null ? banner(state.mood, state.headline, story) : banner("search", t("search"), story),
      isTrial && state.is_taught && [h("p", {}, t("trial.check")), link(t("trial.play"), "#table", "main")],
    ];
  };
  const draw = () => {
    image.src = url(`${path}/picture?v=${version}${step === null ? "" : `&step=${step}`}`);
    unread.show(state.unread);
    teaching.hidden = !state.unread;
    screen.dataset.answers = state.answers;
    fill(screen,
      h(`div.split.${state.asked ? "is-asking" : ""}`, {},
        h("div.stack", {},
          h("div.picture", {}, image),
          h("div.row", {},
            !state.doubt && h("small", {}, t(isFixing ? "dispute.fix.text" : "dispute.slap")),
            state.is_taught && toggle(t("dispute.fix"), isFixing, change(() => (isFixing = !isFixing))))),
        h("aside", {},
          state.asked ? questionPanel(state.asked, (value) => act("answer", { value, answers: state.answers })()) : verdict(),
          h("div.row", {},
            (state.asked || state.can_take_back) && button(`↶ ${t("dispute.take_back")}`, act("take-back"), "chip", { disabled: !state.can_take_back }),
            link(t(isTrial ? "trial.again" : "dispute.another"), isTrial ? `#trial/${boxId}` : "#dispute", "chip"),
            state.can_turn && button(t("dispute.turn"), act("turn"), "chip"),
            state.is_taught && state.asked && button(t("dispute.other_box"), act("untaught"), "chip")),
          state.is_taught ? [diceRow(state.dice, fix), h("small", {}, t("dispute.dice"))] : h("small", {}, t("dispute.untaught")),
          teaching)));
  };
  askForPhoto(screen); // stays if the photo is gone
  take(await get(path));
}
