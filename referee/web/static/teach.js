// Teaching a box: the steps that label its pieces, and a test throw.
import { post, repeat, t, upload, whileBusy } from "./api.js";
import { button, filePicker, fill, h, link, refill } from "./dom.js";
import { Lesson } from "./lesson.js";
import { livePicture, offerUndo, viewGrade } from "./parts.js";
import { cameraHelp } from "./phone.js";
import { speak } from "./sound.js";
import { stepBody, stepTitle } from "./steps.js";

export async function teach(screen, signal, id, step = "") {
  const lesson = new Lesson(id, step);
  const [title, notice, body, nav] = [h("h1"), h("div"), h("div.stack"), h("nav.steps")];
  const show = (name) => (location.hash = `teach/${id}/${encodeURIComponent(name)}`);
  let isLeaving = false; // the buttons are drawn anew meanwhile, so theirs is no guard
  const leave = (work) => async () => {
    if (isLeaving) return;
    isLeaving = true;
    await lesson.sent.then(work).catch((problem) => {
      isLeaving = false;
      throw problem;
    });
  };
  const neighbour = (by) => lesson.draft.steps[lesson.draft.steps.indexOf(lesson.step) + by];
  const next = () => {
    const { asked } = lesson.draft;
    // A proposal that has moved since the tap has not been seen, so it is not confirmed.
    return leave(async () => {
      if (asked !== lesson.draft.asked && lesson.draft.asked.some(({ told }) => !told)) return void (isLeaving = false);
      await lesson.confirm();
      show(neighbour(1));
    })();
  };
  const save = leave(async () => {
    const wasTaught = lesson.draft.is_taught; // a poll may already see the saved box while the answer is on its way
    await whileBusy(post(`/drafts/${id}/finish`));
    const isGuided = sessionStorage.getItem(`guided-${id}`); // that way proves the view itself
    sessionStorage.removeItem(`guided-${id}`);
    location.replace(isGuided ? "#table/ring" : wasTaught ? "#boxes" : `#trial/${id}`);
  });
  const discard = async () => {
    await lesson.send("discard");
    offerUndo(screen, t("teach.discarded"), () => lesson.send("undo"));
  };
  const forward = ({ asked, gems, items, is_taught: isTaught }) => {
    if (lesson.step === "review") return button(t("teach.save"), save, "main");
    const hasBeenThrough = isTaught || sessionStorage.getItem(`reviewed-${id}`);
    if (lesson.step === "photos" && hasBeenThrough && gems.length) return button(`${t("teach.to_review")} ›`, leave(() => show("review")), "main");
    const isEmpty = !items.length || (lesson.step === "dice" && !gems.length);
    return button(`${t(asked.some(({ told }) => !told) ? "teach.confirm" : "next")} ›`, next, "main", { disabled: isEmpty });
  };
  lesson.onChange.add(() => {
    const { draft } = lesson;
    const [at, focused, top] = [draft.steps.indexOf(lesson.step), document.activeElement?.dataset.item, scrollY];
    if (signal.aborted) return;
    if (lesson.step === "table") return location.replace(`#learn/${id}`);
    const isNewStep = screen.dataset.step !== lesson.step;
    if (isNewStep) history.replaceState(null, "", `#teach/${id}/${encodeURIComponent(lesson.step)}`);
    nav.classList.toggle("after-all", draft.asked.some(({ told }) => !told)); // nobody confirms what they have not scrolled past
    if (lesson.step === "review") sessionStorage.setItem(`reviewed-${id}`, "yes");
    Object.assign(screen.dataset, { step: lesson.step, waiting: lesson.waiting.size });
    fill(title, stepTitle(lesson.step));
    if (isNewStep && sessionStorage.getItem(`guided-${id}`)) speak(title.textContent);
    fill(notice, draft.unsaved && h("div.row.spread", {}, h("small", {}, `⚠ ${t("teach.unsaved")}`), button(t("teach.discard"), discard, "chip")));
    const content = stepBody(lesson);
    if (content !== body.firstChild) {
      refill(body, content);
      scrollTo(0, top);
    }
    fill(nav,
      button(`‹ ${t("back")}`, leave(() => show(neighbour(-1))), "", { disabled: at === 0 }),
      button(`↶ ${t("teach.undo")}`, () => lesson.send("undo"), "", { disabled: !draft.can_undo }),
      h("span", {}, t("teach.step", { number: at + 1, count: draft.steps.length })),
      forward(draft));
    if (focused) body.querySelector(`button[data-item="${focused}"]`)?.focus({ preventScroll: true });
  });
  fill(screen, h("p", {}, t("working")));
  await lesson.refresh();
  if (signal.aborted || lesson.step === "table") return;
  fill(screen, h("div.asking", {}, title, notice), body, nav);
  setTimeout(() => repeat(signal, 3000, () => document.hidden || lesson.refresh()), 3000);
}

export function trial(screen, signal, id = "") {
  const read = async ([file] = []) => {
    location.hash = `dispute/${(await upload(`/disputes?box=${id}`, file)).id}/trial/${id}`;
  };
  fill(screen,
    h("h1", {}, t("trial.title")),
    h("div.split", {},
      livePicture("/table/picture?untaught", signal),
      h("aside", {},
        h("p", {}, t("trial.text")),
        viewGrade("?untaught", signal, () => []),
        button(t("trial.read"), () => read(), "main"),
        filePicker(t("trial.photo"), read),
        cameraHelp(),
        link(t("trial.skip"), "#boxes"))));
}
