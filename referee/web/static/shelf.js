// The family's boxes, and what each has learned at the table.
import { get, language, post, t, upload, url } from "./api.js";
import { button, field, filePicker, fill, h, link, toggle } from "./dom.js";
import { dialog, offerUndo } from "./parts.js";

export const boxName = (box) => box.name ?? t("kit.name");

export function unsavedNotice(box, redraw) {
  const discard = async () => {
    await post(`/drafts/${box.id}/discard?step=photos`);
    await redraw();
    offerUndo(document.querySelector("main > div"), t("teach.discarded"), () => post(`/drafts/${box.id}/undo?step=photos`).then(redraw));
  };
  return h("section.banner.fair.stack", {},
    h("p", {}, `⚠ ${t("boxes.unsaved", { name: box.name })}`),
    h("div.row", {}, link(t("boxes.review"), `#teach/${box.id}/review`, "main"), button(t("teach.discard"), discard)));
}

export const shelfNotices = (shelf) => shelf.notices.map((text) => h("section.banner.fair", {}, h("p", {}, `⚠ ${text}`)));

/** A removed entry keeps its room, with the way back in it, so that the others stay where they are. */
function leftEmpty(entry, text, undo) {
  entry.classList.add("gone");
  entry.append(h("div.stays", {}, h("span", {}, text), button(t("teach.undo"), undo, "chip")));
  return entry;
}

export async function boxes(screen) {
  const shown = new Map();
  const act = async (box, action, body) => draw(await post(`/boxes/${box.id}/${action}`, body));
  const reload = async () => draw(await get("/boxes"));
  const rename = (box) => {
    const keep = async () => {
      await act(box, "rename", { name: name.value });
      question.close();
    };
    const name = field({ value: box.name, maxlength: 60, autofocus: true }, keep);
    const question = dialog(t("boxes.rename"), h("label.field", {}, t("view.name"), name), button(t("boxes.keep_name"), keep, "main"));
  };
  const entry = (box, isChosen) =>
    h("section.panel.stack", {},
      h("h2", {}, boxName(box)),
      box.unsaved && unsavedNotice(box, reload),
      h("div.row", {},
        !box.unfinished && toggle(isChosen ? `✓ ${t("boxes.used")}` : t("boxes.use"), isChosen, () => act(box, "choose"), isChosen ? "use.main" : "use"),
        !box.unfinished && link(t("boxes.trial"), `#trial/${box.id}`),
        box.own && (box.unfinished ? link(t("boxes.continue"), `#teach/${box.id}`, "main") : link(t("boxes.edit"), `#teach/${box.id}/review`)),
        box.added > 0 && link((box.not_counted ? "⚠ " : "") + t("boxes.added", { count: box.added }), `#additions/${box.id}`),
        box.own && button(t("boxes.rename"), () => rename(box)),
        (box.name || box.added > 0) && !box.unfinished && link(t("boxes.export"), url(`/boxes/${box.id}/export`), "", { download: true }),
        box.own && button(t("remove"), () => act(box, "remove"))));
  const draw = (shelf) => {
    shelf.boxes.forEach((box) => shown.set(box.id, box));
    const place = (box) => shelf.boxes.some(({ id }) => id === box.id)
      ? entry(box, box.id === shelf.chosen)
      : leftEmpty(entry(box, false), t("boxes.removed", box), () => act(box, "restore"));
    fill(screen,
      h("h1", {}, t("go.boxes")),
      [...shown.values()].map(place),
      h("div.row", {},
        link(t("go.table"), "#table", "main"),
        link(t("go.teach"), "#learn"),
        filePicker(t("boxes.import"), async ([file]) => draw(await upload("/boxes/import", file)), { accept: null })),
      shelf.removed.filter(({ id }) => !shown.has(id))
        .map((box) => h("div.row", {}, h("small", {}, t("boxes.removed", box)), button(t("boxes.restore"), () => act(box, "restore"), "chip"))),
      shelfNotices(shelf));
  };
  await reload();
}

export async function additions(screen, signal, id) {
  const path = `/boxes/${id}/additions`;
  const shown = new Map();
  const takeBack = async (some) => draw(await post(`${path}/take-back`, { keys: some.map(({ key }) => key) }));
  const entry = (addition) =>
    h("section.panel.addition", {},
      h("img", { src: addition.picture, alt: t("confirm.seen") }),
      h("img", { src: addition.taught.picture, alt: addition.taught.words }),
      h("div", {}, h("strong", {}, addition.taught.words), h("small", {}, new Date(addition.when).toLocaleDateString(language))),
      button(t("added.take_back"), () => takeBack([addition]), "chip"),
      shown.get(addition.key).wasLeftOut && h("div.flagged.stack", {},
        h("small", {}, `⚠ ${t("added.not_counted")}`),
        button(t(addition.counts ? "added.vouched" : "added.vouch"), async () => draw(await post(`${path}/vouch`, addition)), "chip", { disabled: addition.counts })));
  const draw = ({ additions: all }) => {
    for (const addition of all.toSorted((a, b) => a.counts - b.counts)) shown.set(addition.key, { wasLeftOut: !addition.counts, ...shown.get(addition.key), ...addition });
    const place = (addition) => all.some(({ key }) => key === addition.key)
      ? entry(addition)
      : leftEmpty(entry(addition), t("added.taken_back"), async () => draw(await post(`${path}/put-back`, addition)));
    fill(screen,
      h("h1", {}, t("added.title")),
      h("p", {}, t(shown.size ? "added.text" : "added.none")),
      h("div.doubts", {}, [...shown.values()].map(place)),
      h("div.row", {}, link(`‹ ${t("go.boxes")}`, "#boxes"), shown.size > 1 && button(t("added.take_back_all"), () => takeBack(all), "", { disabled: !all.length })));
  };
  draw(await get(path));
}
