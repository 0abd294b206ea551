// What each step of teaching shows.
import { colourName, get, showProblem, t, url } from "./api.js";
import { button, dropZone, filePicker, fill, h, link, shareOf, toggle } from "./dom.js";
import { anyColour, colourChips, editor, faceChips, faceWords, pieceDialog, portrait, repeats, swatch } from "./labels.js";
import { dialog, webcamDialog } from "./parts.js";

const FORMS = ["tile", "die", "house"];

function photos(lesson) {
  const { draft } = lesson;
  const add = async (files) => {
    const problems = [];
    for (const [i, file] of files.entries()) {
      await lesson.upload("photos", file, `${i + 1} / ${files.length}`).catch((problem) => problems.push(problem));
    }
    showProblem(problems);
  };
  const offer = (title, options) => {
    const box = dialog(title, h("div.row", {}, options.map(([text, action, body]) => button(text, () => lesson.send(action, body).then(() => box.close())))));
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
      offer(t("teach.what"), FORMS.map((form) => [t(`form.${form}`), `photos/${id}/add`, { form, at }]));
    };
    const marks = h("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, draft.items.filter((item) => item.photo === id).map(mark));
    return h("figure", {},
      h("div.picture", { onclick }, h("img", { src: url(`/drafts/${lesson.id}/photos/${id}`), alt: t("picture") }), marks),
      button(t("teach.remove_photo"), () => lesson.send(`photos/${id}/remove`)));
  };
  const counts = Object.fromEntries(FORMS.map((form) => [form, draft.items.filter((item) => item.form === form).length]));
  return [
    dropZone(add,
      h("p", {}, t("teach.tip.tiles")),
      h("p", {}, t("teach.tip.dice")),
      h("div.row", {},
        filePicker(t("teach.upload"), add, { multiple: true }, "main"),
        button(t("teach.webcam"), () => webcamDialog(lesson.path("photos"), (next) => lesson.take(next))))),
    h("h2", {}, t("teach.found", counts)),
    draft.photos.length > 0 && h("p", {}, t("teach.fix")),
    h("div.photos", {}, draft.photos.map(photo)),
  ];
}

const colours = (lesson) => [
  h("p", {}, t("teach.colours.text")),
  anyColour("gems", lesson.draft.gems, (gem) => lesson.draft.gems.includes(gem), (gem, on) => lesson.send("gems", { gem, on })),
];

function sweep(lesson) {
  const { asked } = lesson.draft;
  const before = new Map(lesson.before?.asked.map(({ id, value }) => [id, value]));
  const tile = ({ id, value, told }) => {
    const item = lesson.item(id);
    const hasMoved = !told && before.get(id) === !value;
    return toggle([h("img", { src: item.picture, alt: t("form.tile") }), hasMoved && h("span.moved", {}, t("teach.moved"))],
      value, () => lesson.answer(item, lesson.step, !value), `piece.${told ? "told" : ""}.${lesson.isWaiting(id) ? "waiting" : ""}`, { "data-item": id });
  };
  const group = (name, has) => {
    const members = asked.filter(({ value }) => value === has);
    return h(`section.${name}`, {}, h("h2", {}, t(`teach.${name}`, { count: members.length })), h("div.pieces", {}, members.map(tile)));
  };
  return [h("p", {}, t(asked.every(({ told }) => told) ? "teach.tap_to_move" : "teach.sorted")), h("div.sorted", {}, group("with", true), group("without", false))];
}

/** One panel for each piece that is asked about, with the repeats of a face or house as one. */
const oneByOne = (holder, panel) => (lesson) => [
  lesson.draft.asked.some(({ told, value }) => !told && value) && h("p", {}, t("teach.proposed")),
  h(holder, {}, lesson.draft.asked.map((asked) => panel(lesson, lesson.item(asked.id), asked))),
];
const panel = (lesson, item, kind, ...content) => h(`section.panel.${kind}.${lesson.isWaiting(item.id) ? "waiting" : ""}`, { "data-item": item.id }, ...content);

const to = oneByOne("div.stack", (lesson, item, { value }) =>
  panel(lesson, item, "labelling", portrait(lesson, item), colourChips(lesson.draft.gems, (gem) => gem === value, (gem) => lesson.answer(item, "to", gem))));

const houses = oneByOne("div.stack", (lesson, item, { value }) =>
  panel(lesson, item, "stack",
    repeats(lesson, item) || h("div.repeats", {}, h("img", { src: item.picture, alt: t("form.house") })),
    anyColour(item.id, lesson.draft.houses, (colour) => colour === value, (colour) => lesson.answer(item, "houses", colour))));

const hands = (lesson) => [
  oneByOne("div.hands", (_, item, { value, misfit }) => panel(lesson, item, "stack", portrait(lesson, item, value), misfit && h("p.flagged", {}, `⚠ ${misfit}`)))(lesson),
  h("p", {}, t("edit.hand")),
];

const dice = oneByOne("div.faces", (lesson, item, { value, misfit }) => {
  const mend = () => pieceDialog(lesson, item.id, (now, box) => [
    repeats(lesson, now) || portrait(lesson, now),
    faceChips(lesson.draft, lesson.draft.asked.find(({ id }) => lesson.item(id).group === now.group)?.value, (face) => lesson.answer(now, "dice", face).then(() => box.close())),
  ]);
  const pictures = h("span.repeats", {}, lesson.repeats(item).map((repeat) => h("img", { src: repeat.picture, alt: "" })));
  return button([pictures, h("span", {}, value ? faceWords(value).flatMap((part) => [part, " "]) : "?"), misfit && h("small", {}, `⚠ ${misfit}`)], mend, misfit ? "piece.flagged" : "piece", { "data-item": item.id });
});

/** The pieces keep their order and the remarks their room, so that a mended piece stays under the finger. */
function review(lesson) {
  const { draft } = lesson;
  const shown = (lesson.review ??= { holder: h("div.stack"), order: new Map(), remarks: null, numbers: {} });
  const draw = () => {
    const { items } = lesson.draft;
    const flagged = new Set(shown.remarks?.flatMap((remark) => remark.items));
    const needsLook = (item) => flagged.has(item.id) || !item.words || item.unchecked;
    const rank = (item) => shown.order.get(item.id) ?? (needsLook(item) ? 0 : 1 + FORMS.indexOf(item.form));
    if (shown.remarks) items.forEach((item) => shown.order.set(item.id, rank(item)));
    const [unlabelled, unchecked] = [items.filter((item) => !item.words), new Set(items.filter((item) => item.unchecked).map((item) => item.group))];
    const lines = [
      unlabelled.length && t("teach.left_out", { count: unlabelled.length }),
      unchecked.size && t("teach.unchecked", { count: unchecked.size }),
      ...(shown.remarks ?? []).map((remark) => remark.text),
    ].filter(Boolean);
    const piece = (item) => {
      const words = item.words ? [shown.numbers[item.id], item.words].filter(Boolean).join(" · ") : t("teach.unlabelled");
      const content = [h("img", { src: item.picture, alt: "" }), h("span", {}, needsLook(item) ? `⚠ ${words}` : words)];
      return button(content, () => editor(lesson, item.id), needsLook(item) ? "piece.flagged" : "piece", { "data-item": item.id });
    };
    const gridTop = shown.holder.querySelector(".pieces")?.getBoundingClientRect().top;
    shown.holder.ariaBusy = String(shown.checked !== lesson.draft);
    fill(shown.holder,
      h(`section.banner.${lines.length ? "fair" : shown.remarks ? "good" : "wait"}`, {},
        lines.map((line) => h("p", {}, `⚠ ${line}`)),
        (!shown.remarks || !lines.length) && h("p", {}, shown.remarks ? `✓ ${t("teach.fine")}` : t("teach.checking"))),
      h("div.row.spread", {}, h("p", {}, t("teach.review.text")), link(t("teach.more"), `#teach/${lesson.id}/photos`)),
      h("div.pieces", {}, [...items].sort((a, b) => rank(a) - rank(b)).map(piece)));
    if (gridTop < 0) scrollBy(0, shown.holder.querySelector(".pieces").getBoundingClientRect().top - gridTop);
  };
  const check = async () => {
    const asked = (shown.asked = lesson.draft);
    const answer = await get(`/drafts/${lesson.id}/review`).finally(() => (shown.asked = null));
    Object.assign(shown, answer, { checked: asked });
    draw();
    if (asked !== lesson.draft) await check();
  };
  if (!shown.asked && shown.checked !== draft) check();
  draw();
  return shown.holder;
}

export const stepBody = (lesson) => (({ photos, colours, to, houses, dice, hands, review })[lesson.step] ?? sweep)(lesson);

export function stepTitle(step) {
  const gem = step.startsWith("gem-") && step.slice("gem-".length);
  return gem ? [swatch(gem), t("teach.gem", { name: colourName(gem) })] : t(`teach.${step}`);
}
