// Settling a dispute from one photo.
import { colourName, get, post, t, upload, url } from "./api.js";
import { confirmPanel, correct } from "./confirm.js";
import { button, dropZone, filePicker, fill, h, link, shareOf, toggle } from "./dom.js";
import { banner, diceRow, webcamDialog } from "./parts.js";
import { announce } from "./sound.js";

function askForPhoto(screen) {
  const opened = ({ id }) => (location.hash = `dispute/${id}`);
  const send = async ([file]) => file && opened(await upload("/disputes", file));
  fill(screen,
    h("h1", {}, t("go.dispute")),
    dropZone(send,
      h("p", {}, t("dispute.drop")),
      h("div.row", {},
        filePicker(t("dispute.choose"), send, {}, "main"),
        matchMedia("(pointer: coarse)").matches && filePicker(t("dispute.take"), send, { capture: "environment" }, "main"),
        button(t("teach.webcam"), () => webcamDialog("/disputes", opened)))));
}

export async function dispute(screen, signal, id, purpose) {
  if (!id) return askForPhoto(screen);
  const [path, isTrial] = [`/disputes/${id}`, purpose === "trial"];
  let [state, step, isFixing, isTurning, version] = [null, null, false, false, 0];
  const doubts = confirmPanel(async () => take(await get(path)));
  const take = (next) => {
    [state, step, isFixing] = [next, null, false];
    version += 1;
    announce(state.slap?.correct === false ? "wrong" : state.mood, state.slap?.text ?? state.headline);
    draw();
  };
  const fix = (target) => correct(`${path}/choices`, `${path}/correct`, target, take);
  const onclick = async (event) => {
    const at = shareOf(event);
    await (isFixing ? fix({ at }) : post(`${path}/slap`, { at }).then(take));
  };
  const image = h("img", { alt: t("picture"), onclick });
  const change = (update) => () => {
    update();
    draw();
  };
  const walker = () => step === null
    ? button(`► ${t("dispute.walk")}`, change(() => (step = 0)))
    : h("div.row.spread", {},
      button("‹", change(() => (step -= 1)), "", { disabled: step === 0, "aria-label": t("back"), "data-repeats": true }),
      t("dispute.step", { number: step, count: state.steps }),
      button("›", change(() => (step = step + 1 < state.steps ? step + 1 : null)), "main", { "aria-label": t("next"), "data-repeats": true }));
  const placed = ([x, y]) => ({ left: `${100 * x}%`, top: `${100 * y}%` });
  const unknownPlace = (at) => button("?", () => fix({ at }), "unknown-place", { style: placed(at), "aria-label": t("dispute.name") });
  const handSides = (house) => {
    if (!house.is_asked && !isTurning) return button(t("dispute.turn"), change(() => (isTurning = true)));
    const side = (way) =>
      toggle([h("img", { src: house.picture, alt: "" }), h("span.pin", { style: placed(house.sides[way]) }, t("word.hand"))],
        house.way === way, async () => take(await post(`${path}/way`, { way })), "piece", { "data-way": way });
    return [h("p", {}, t("dispute.way", { name: colourName(house.colour) })), h("div.sides", {}, side("cw"), side("ccw"))];
  };
  const draw = () => {
    image.src = url(`${path}/picture?v=${version}${step === null ? "" : `&step=${step}`}`);
    const story = state.story.filter((line) => step === null || line.step <= step).map((line) => line.text);
    doubts.show(state.question);
    fill(screen,
      h("div.split", {},
        h("div.stack", {},
          h("div.picture", {}, image, state.unknown.map(unknownPlace)),
          h("div.row", {},
            toggle(t("dispute.slap"), !isFixing, change(() => (isFixing = false))),
            toggle(t("dispute.fix"), isFixing, change(() => (isFixing = true))))),
        h("aside", {},
          state.slap && banner(state.slap.correct ? "good" : state.slap.correct === false ? "wrong" : "unsure", state.slap.text),
          step === null ? banner(state.mood, state.headline, story) : banner("search", t("search"), story),
          state.steps > 0 && walker(),
          doubts.element,
          isTrial && state.mood !== "unsure" && [h("p", {}, t("trial.check")), link(t("trial.play"), "#table", "main")],
          state.house && handSides(state.house),
          diceRow(state.dice, fix),
          h("small", {}, t("dispute.dice")),
          link(t(isTrial ? "trial.again" : "dispute.another"), isTrial ? "#trial" : "#dispute"))));
  };
  askForPhoto(screen); // stays if the photo is gone
  take(await get(path));
}
