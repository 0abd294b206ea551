// Teaching under the playing camera: it takes the pictures itself, and ticks off what it has seen.
import { get, post, repeat, t } from "./api.js";
import { art } from "./art.js";
import { button, fill, h, whenChanged } from "./dom.js";
import { narrator } from "./guide-narrator.js";
import { faceWords } from "./labels.js";
import { dialog, livePicture } from "./parts.js";
import { inviteCamera } from "./phone.js";
import { chime, hush } from "./sound.js";
import { voiceNotice } from "./voice.js";

const [POLL_MS, PICTURE_MS] = [400, 150];
const DONE_MS = 1500; // the last tick stays to be seen
const FRESH_MS = 500; // a finger that was on its way to the last stage must not land on this one
const DRAWINGS = { tiles: "guide-box", backs: "guide-backs", dice: "guide-dice" };

const tick = ({ picture, face }) =>
  h(`li.${picture ? "seen" : ""}`, {},
    picture ? h("img", { src: picture, alt: t("learn.seen") }) : h("b", {}, "?"),
    face && !picture && h(`span.${face.die}`, {}, faceWords(face)));

/** `id` is a box to go on with. From the guided way it is "table", and that way goes on once the box is saved. */
export async function learn(screen, signal, id = "") {
  if (!id || id === "table") {
    const box = await post("/boxes", { name: t("view.default") });
    if (signal.aborted) return;
    if (id) sessionStorage.setItem(`guided-${box.id}`, "yes");
    history.replaceState(null, "", `#learn/${(id = box.id)}`);
  }
  const path = `/drafts/${id}/table`;
  await post(`${path}/enter`);
  let [state, doneAt, isLeaving] = [null, null, false];
  const leave = async (step) => {
    isLeaving = true;
    await post(`${path}/leave`).catch((problem) => {
      isLeaving = false;
      throw problem;
    });
    if (!signal.aborted) location.hash = `teach/${id}/${step}`;
  };
  const open = (stage) => post(`${path}/stage`, { stage }).then(refresh);
  const goOn = () => (state.stage === "dice" ? leave("dice") : open(state.stages[state.stages.indexOf(state.stage) + 1]));
  const startAgain = () => {
    const question = dialog(t("learn.again"), h("p", {}, t("learn.again.text")), button(t("learn.again"), () => open("tiles").then(() => question.close()), "main"));
  };
  const [steps, drawing, title, said, ticks] = [h("ol.progress"), h("div.drawing"), h("h1"), h("p", { "aria-live": "polite" }), h("ul.ticks")];
  const [picture, outlines] = [livePicture(`${path}/picture`, signal, null, PICTURE_MS), h("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" })];
  picture.firstChild.addEventListener("load", ({ target }) => picture.style.setProperty("--shape", target.naturalWidth / target.naturalHeight));
  picture.append(outlines);
  const [remark, photos] = [h("div.remark", { tabindex: 0 }, said, voiceNotice(signal)), button(t("learn.photos"), () => leave("photos"))];
  const [again, forward] = [button(t("learn.again"), startAgain), button("", goOn)];
  const element = h("div.guide.learning", {}, steps, drawing, title, h("div.exhibit", {}, picture), ticks, remark,
    h("div.tools.row", {}, button(t("phone.as_camera"), inviteCamera), photos), h("nav", {}, again, forward));

  const enter = whenChanged((stage) => {
    element.dataset.stage = stage;
    element.classList.add("fresh");
    setTimeout(() => element.classList.remove("fresh"), FRESH_MS);
    fill(steps, state.stages.map((name, i) => h(`li.${i < state.stages.indexOf(stage) ? "passed" : ""}`, { "aria-current": name === stage && "step" }, h("span", {}, t(`learn.stage.${name}`)))));
    fill(drawing, art(DRAWINGS[stage]));
  });
  const draw = whenChanged(() => {
    enter(state.stage);
    [title.textContent, said.textContent] = [state.title, state.remark];
    remark.dataset.mood = state.is_faulty ? "fault" : state.is_done ? "done" : "open";
    fill(outlines, state.outlines.map((polygon) => h("polygon", { points: polygon.join(" ") })));
    fill(ticks, state.ticks.map(tick));
    forward.textContent = `${t(`learn.leave.${state.stage}`)} ›`;
    [forward.disabled, again.disabled] = [!state.has_tiles, !state.has_pieces];
    photos.classList.toggle("main", state.needs_photos);
    if (!element.isConnected) fill(screen, element);
  });
  const [tell, seen] = [narrator(), (one) => one.ticks.filter(({ picture: shown }) => shown).length];

  async function refresh() {
    if (isLeaving) return;
    const [before, next] = [state, await get(path)];
    if (signal.aborted || isLeaving) return;
    if (next.is_over) return leave(next.stage === "dice" ? "dice" : "photos"); // another device has gone on
    draw({ ...(state = next), is_busy: null });
    tell(state);
    if (before && !state.is_done && seen(state) > seen(before)) chime("hint");
    // Someone who comes back to a finished lesson wants to add to it, so it ends by itself only once it has been open.
    doneAt = !state.is_done ? Infinity : doneAt === Infinity ? Date.now() : doneAt;
    if (doneAt && Date.now() - doneAt > DONE_MS && !document.querySelector("dialog[open]")) await leave("dice");
  }
  signal.addEventListener("abort", hush);
  repeat(signal, POLL_MS, refresh);
}
