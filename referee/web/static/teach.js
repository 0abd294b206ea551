// Teaching a box: photos, sweeps, and a last look. Every tap is stored at once.
import { colourName, get, post, showProblem, t, upload, url } from "./api.js";
import { button, dropZone, filePicker, fill, h, link, shareOf, toggle } from "./dom.js";
import { anyColour, controls, FEATURES, ofKind, portrait, swatch, switchTarget, toggled } from "./labels.js";
import { dialog, livePicture, viewGrade, webcamDialog } from "./parts.js";

export function view(screen, signal) {
  const name = h("input", { value: t("view.default"), maxlength: 60 });
  const begin = async () => {
    location.hash = `teach/${(await post("/boxes", { name: name.value })).id}`;
  };
  fill(screen,
    h("h1", {}, t("view.title")),
    h("div.split", {},
      livePicture("/table/picture?untaught", signal),
      h("aside", {},
        viewGrade("?untaught", signal, ({ grade }) => ({ fault: [t("view.none")], wait: [t("view.text")] })[grade] ?? []),
        h("label.field", {}, t("view.name"), name),
        button(`${t("next")} ›`, begin, "main"))));
}

class Lesson {
  constructor(id, draft, redraw) {
    Object.assign(this, { id, draft, redraw, path: `/drafts/${id}`, sent: Promise.resolve() });
  }

  take(draft) {
    this.draft = draft;
    this.redraw();
  }

  async send(action, body) {
    await this.sent;
    this.take(await post(`${this.path}/${action}`, body));
  }

  /** Shown at once and sent in order, so that quick taps neither wait nor overtake each other. */
  label(item, label, alone = false) {
    for (const other of this.draft.items) if (other.id === item.id || (!alone && other.group === item.group)) other.label = label;
    this.redraw();
    this.sent = this.sent.then(() => post(`${this.path}/items/${item.id}/label`, { label, alone })).catch(async (problem) => {
      showProblem(problem);
      await get(this.path).then((draft) => this.take(draft), () => {});
    });
  }

  of(form) {
    return this.draft.items.filter((item) => item.form === form);
  }
}

function photoStep(lesson) {
  const path = `${lesson.path}/photos`;
  const add = async (files) => {
    showProblem(null);
    for (const [i, file] of files.entries()) {
      await upload(path, file, `${i + 1} / ${files.length}`).then((draft) => lesson.take(draft), showProblem);
    }
  };
  const offer = (title, options) => {
    const box = dialog(title, h("div.row", {}, options.map(([text, action, body]) => button(text, () => lesson.send(action, body).finally(() => box.close())))));
  };
  const mark = (item) => {
    const onclick = (event) => {
      event.stopPropagation();
      offer(t(`form.${item.form}`), [[t("teach.not_piece"), `items/${item.id}/remove`]]);
    };
    return h("polygon", { points: item.polygon.join(" "), onclick });
  };
  const photo = (id) => {
    const onclick = (event) => {
      const at = shareOf(event);
      offer(t("teach.what"), ["tile", "die", "house"].map((form) => [t(`form.${form}`), `photos/${id}/add`, { form, at }]));
    };
    const marks = h("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, lesson.draft.items.filter((item) => item.photo === id).map(mark));
    return h("figure", {},
      h("div.picture", { onclick }, h("img", { src: url(`${path}/${id}`), alt: t("picture") }), marks),
      button(t("teach.remove_photo"), () => lesson.send(`photos/${id}/remove`)));
  };
  const counts = Object.fromEntries(["tile", "die", "house"].map((form) => [form, lesson.of(form).length]));
  return [
    dropZone(add,
      h("p", {}, t("teach.tip.tiles")),
      h("p", {}, t("teach.tip.dice")),
      h("div.row", {},
        filePicker(t("teach.upload"), add, { multiple: true }, "main"),
        button(t("teach.webcam"), () => webcamDialog(path, (draft) => lesson.take(draft))))),
    h("h2", {}, t("teach.found", counts)),
    lesson.draft.photos.length > 0 && h("p", {}, t("teach.fix")),
    h("div.photos", {}, lesson.draft.photos.map(photo)),
  ];
}

const sweep = (lesson, items, isOn, flipped) => [
  h("p", {}, items.length ? t("teach.ticked", { count: items.filter((item) => isOn(item.label)).length }) : t("teach.empty")),
  h("div.pieces", {}, items.map((item) =>
    toggle(h("img", { src: item.picture, alt: t("form.tile") }), isOn(item.label), () => lesson.label(item, flipped(item.label)), "piece", { "data-item": item.id }))),
];

/** Repeats of one die face or house are shown, and labelled, once. */
function oneByOne(lesson, items, buttons = controls) {
  const leaders = items.filter((item) => items.find((other) => other.group === item.group) === item);
  if (!leaders.length) return h("p", {}, t("teach.empty"));
  return leaders.map((item) =>
    h("section.panel.labelling", { "data-item": item.id },
      portrait(item, (at) => lesson.send(`items/${item.id}/hand`, { at })),
      h("div.stack", {}, buttons(lesson.draft, item, (label) => lesson.label(item, label)))));
}

function editor(lesson, id) {
  const body = h("div.stack");
  const drawPage = lesson.redraw;
  const leave = (work) => work.finally(() => box.close());
  lesson.redraw = () => {
    const item = lesson.draft.items.find((other) => other.id === id);
    const retake = async ([file]) => lesson.take(await upload(`${lesson.path}/items/${id}/retake`, file));
    if (!item) return;
    fill(body,
      h("div.labelling", {}, portrait(item, (at) => lesson.send(`items/${id}/hand`, { at })),
        h("div.stack", {}, controls(lesson.draft, item, (label) => lesson.label(item, label, true)))),
      h("div.row", {}, filePicker(t("teach.retake"), retake), button(t("teach.not_piece"), () => leave(lesson.send(`items/${id}/remove`)))));
  };
  const box = dialog(t("teach.what"), body);
  lesson.redraw();
  box.addEventListener("close", async () => {
    await lesson.sent;
    lesson.redraw = drawPage;
    lesson.take(await get(lesson.path));
  });
}

function reviewStep(lesson) {
  const holder = h("div.stack", {}, t("working"));
  lesson.sent.then(() => get(`${lesson.path}/review`)).then(({ labels, remarks }) => {
    const flagged = new Set(remarks.flatMap((remark) => remark.items));
    const unlabelled = lesson.draft.items.filter((item) => !labels[item.id]);
    const lines = [...(unlabelled.length ? [t("teach.left_out", { count: unlabelled.length })] : []), ...remarks.map((remark) => remark.text)];
    const needsLook = (item) => flagged.has(item.id) || !labels[item.id];
    const order = (item) => (needsLook(item) ? 0 : 1 + ["tile", "die", "house"].indexOf(item.form));
    const piece = (item) => {
      const words = labels[item.id] ? `${labels[item.id].number} · ${labels[item.id].words}` : t("teach.unlabelled");
      const content = [h("img", { src: item.picture, alt: "" }), h("span", {}, needsLook(item) ? `⚠ ${words}` : words)];
      return button(content, () => editor(lesson, item.id), needsLook(item) ? "piece.flagged" : "piece", { "data-item": item.id });
    };
    fill(holder,
      h(`section.banner.${lines.length ? "fair" : "good"}`, {}, lines.length ? lines.map((line) => h("p", {}, `⚠ ${line}`)) : h("p", {}, `✓ ${t("teach.fine")}`)),
      h("div.row.spread", {}, h("p", {}, t("teach.review.text")), link(t("teach.more"), `#teach/${lesson.id}/photos`)),
      h("div.pieces", {}, lesson.draft.items.toSorted((a, b) => order(a) - order(b)).map(piece)));
  });
  return holder;
}

function steps(lesson) {
  const { gems } = lesson.draft;
  const tiles = (...kinds) => lesson.of("tile").filter((item) => kinds.includes(item.label.kind));
  const listed = (key, value, items) => () =>
    sweep(lesson, items(), (label) => label[key].includes(value), (label) => ({ ...label, [key]: toggled(label[key], value) }));
  const special = (kind) => () =>
    sweep(lesson, tiles("thief", kind), (label) => label.kind === kind, (label) => ofKind(label, label.kind === kind ? "thief" : kind));
  const chooseGems = () => anyColour(gems, (gem) => gems.includes(gem), (gem) => {
    lesson.draft.gems = toggled(lesson.draft.gems, gem);
    return lesson.send("gems", { gems: lesson.draft.gems });
  });
  return [
    ["photos", t("teach.photos"), () => photoStep(lesson)],
    ["colours", t("teach.colours"), chooseGems],
    ...gems.map((gem) => [`gem-${gem}`, [swatch(gem), t("teach.gem", { name: colourName(gem) })], listed("gems", gem, () => lesson.of("tile"))]),
    ...FEATURES.map((name) => [name, t(`teach.${name}`), listed("features", name, () => tiles("thief"))]),
    ...["switch", "subway"].map((kind) => [kind, t(`teach.${kind}`), special(kind)]),
    ...(gems.length > 2 ? [["to", t("teach.to"), () => oneByOne(lesson, tiles("switch"), switchTarget)]] : []),
    ["houses", t("teach.houses"), () => oneByOne(lesson, lesson.of("house"))],
    ["dice", t("teach.dice"), () => oneByOne(lesson, lesson.of("die"))],
    ["review", t("teach.review"), () => reviewStep(lesson)],
  ];
}

export async function teach(screen, signal, id, asked = localStorage.getItem(`step-${id}`)) {
  const draw = () => {
    const all = steps(lesson);
    const at = Math.max(0, all.findIndex(([name]) => name === asked));
    const go = (to) => async () => {
      await lesson.sent;
      location.hash = `teach/${id}/${encodeURIComponent(steps(lesson)[to][0])}`;
    };
    const save = async () => {
      await lesson.sent;
      await post(`${lesson.path}/finish`);
      location.hash = "boxes";
    };
    const [name, title, body] = all[at];
    const isEmpty = !lesson.draft.items.length || (name === "colours" && !lesson.draft.gems.length);
    const focused = document.activeElement?.dataset.item;
    localStorage.setItem(`step-${id}`, name);
    screen.dataset.step = name;
    fill(screen,
      h("h1", {}, title),
      body(),
      h("nav.steps", {},
        button(`‹ ${t("back")}`, go(at - 1), "", { disabled: at === 0 }),
        h("span", {}, t("teach.step", { number: at + 1, count: all.length })),
        name === "review" ? button(t("teach.save"), save, "main") : button(`${t("next")} ›`, go(at + 1), "main", { disabled: isEmpty })));
    if (focused) screen.querySelector(`button[data-item="${focused}"]`)?.focus({ preventScroll: true });
  };
  const lesson = new Lesson(id, await get(`/drafts/${id}`), draw);
  draw();
}
