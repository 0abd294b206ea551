// What each step of teaching shows.
import { colourName, get, showProblem, t, url } from "./api.js";
import { button, dropZone, filePicker, fill, h, link, shareOf, toggle } from "./dom.js";
import { anyColour, colourChips, editor, faceChips, faceWords, KINDS, pieceDialog, portrait, repeats, swatch } from "./labels.js";
import { dialog, webcamDialog } from "./parts.js";

const FORMS = ["tile", "die", "house"];
const HOUSES = 3;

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
        button(t("teach.webcam"), () => webcamDialog(lesson.path("photos"), (next) => lesson.take(next))),
        link(t("teach.at_table"), `#learn/${lesson.id}`))),
    h("h2", {}, t("teach.found", counts)),
    draft.photos.length > 0 && h("p", {}, t("teach.fix")),
    h("div.photos", {}, draft.photos.map(photo)),
  ];
}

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

const about = (lesson, question) => lesson.draft.asked.filter((asked) => asked.question === question).map((asked) => [lesson.item(asked.id), asked]);
const proposedNote = (lesson) => h("p", {}, t(lesson.draft.asked.some(({ told, value }) => !told && value) ? "teach.proposed" : "teach.tap_to_change"));
const pictures = (items) => h("span.repeats", {}, items.map((item) => h("img", { src: item.picture, alt: "" })));
const card = (lesson, item, content, mend, isFlagged) =>
  button(content, mend, `piece.${isFlagged ? "flagged" : ""}.${lesson.isWaiting(item.id) ? "waiting" : ""}`, { "data-item": item.id });

/** Asks about one piece. The dialog closes with the answer. */
const asking = (lesson, item, question, chips) => () =>
  pieceDialog(lesson, item.id, (now, box) => [
    repeats(lesson, now) || h("div.repeats.large", {}, h("img", { src: now.picture, alt: t(`form.${now.form}`) })),
    chips(now, (value) => lesson.answer(now, question, value).then(() => box.close())),
  ]);

/** The houses, the gems' colours and the dice, with the repeats of a face or house as one. */
function dice(lesson) {
  const { draft } = lesson;
  const house = ([item, { value }]) =>
    card(lesson, item, [pictures(lesson.repeats(item)), h("span", {}, value ? [swatch(value), " ", colourName(value)] : "?")],
      asking(lesson, item, "houses", (now, choose) => anyColour(now.id, lesson.draft.houses, (colour) => colour === now.label.colour, choose)));
  const face = ([item, { value, misfit }]) =>
    card(lesson, item, [pictures(lesson.repeats(item)), h("span", {}, value ? faceWords(value).flatMap((part) => [part, " "]) : "?"), misfit && h("small", {}, `⚠ ${misfit}`)],
      asking(lesson, item, "dice", (now, choose) => faceChips(lesson.draft, now.label, choose)), misfit);
  const houses = about(lesson, "houses");
  return [
    proposedNote(lesson),
    houses.length < HOUSES && h("section.banner.fair.row.spread", {}, h("p", {}, `⚠ ${t("teach.few_houses", { count: houses.length })}`), link(t("teach.more"), `#teach/${lesson.id}/photos`)),
    h("h2", {}, t("teach.colours")),
    anyColour("gems", draft.gems, (gem) => draft.gems.includes(gem), (gem, on) => lesson.send("gems", { gem, on })),
    h("div.faces", {}, houses.map(house), about(lesson, "dice").map(face)),
  ];
}

function hands(lesson) {
  const panel = ([item, { value, misfit }]) =>
    h(`section.panel.stack.${lesson.isWaiting(item.id) ? "waiting" : ""}`, { "data-item": item.id }, portrait(lesson, item, value), misfit && h("p.flagged", {}, `⚠ ${misfit}`));
  return [h("p", {}, t("teach.hands.text")), h("div.hands", {}, about(lesson, "hands").map(panel))];
}

function specials(lesson) {
  const [{ gems }, targets] = [lesson.draft, new Map(about(lesson, "to"))];
  const kinds = (now, choose) => h("div.row", {}, KINDS.map((kind) => toggle(t(`kind.${kind}`), now.label.kind === kind, () => choose(kind), "chip", { "data-value": kind })));
  const tile = (item) => card(lesson, item, h("img", { src: item.picture, alt: t("form.tile") }), asking(lesson, item, "kind", kinds));
  const withTarget = (item) =>
    h("div.target", { "data-target": item.id }, tile(item), h("small", {}, t("edit.to")), colourChips(gems, (gem) => gem === targets.get(item).value, (gem) => lesson.answer(item, "to", gem)));
  const group = (kind) => {
    const members = about(lesson, "switch").map(([item]) => item).filter((item) => item.label.kind === kind);
    return h(`section.${kind}.${kind === "thief" ? "" : "with"}`, {},
      h("h2", {}, t(`teach.all.${kind}`, { count: members.length })),
      h("div.pieces", {}, members.map((item) => (targets.has(item) ? withTarget(item) : tile(item)))));
  };
  return [proposedNote(lesson), h("div.sorted", {}, ["switch", "subway", "thief"].map(group))];
}

/** The pieces keep their order and the remarks their room, so that a mended piece stays under the finger. */
function review(lesson) {
  const { draft } = lesson;
  const shown = (lesson.review ??= { holder: h("div.stack"), order: new Map(), remarks: null, numbers: {} });
  const draw = () => {
    const { items } = lesson.draft;
    const flagged = new Set(shown.remarks?.flatMap((remark) => remark.items));
    const needsLook = (item) => flagged.has(item.id) || !item.words || item.unchecked;
    const rank = (item) => shown.order.get(item.id) ?? (needsLook(item) ? 0 : 1 + [...FORMS, "back"].indexOf(item.form));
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

export const stepBody = (lesson) => (({ photos, dice, hands, specials, review })[lesson.step] ?? sweep)(lesson);

export function stepTitle(step) {
  const gem = step.startsWith("gem-") && step.slice("gem-".length);
  return gem ? [swatch(gem), t("teach.gem", { name: colourName(gem) })] : t(`teach.${step}`);
}
