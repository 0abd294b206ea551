// The family's boxes, and what each has learned at the table.
import { get, language, post, t, upload, url } from "./api.js";
import { button, field, filePicker, fill, h, link } from "./dom.js";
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

export async function boxes(screen) {
  const act = async (box, action, body) => draw(await post(`/boxes/${box.id}/${action}`, body));
  const reload = async () => draw(await get("/boxes"));
  const remove = async (box) => {
    await act(box, "remove");
    offerUndo(screen, t("boxes.removed", box), () => act(box, "restore"));
  };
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
        !box.unfinished && (isChosen ? h("strong", {}, `✓ ${t("boxes.used")}`) : button(t("boxes.use"), () => act(box, "choose"), "main")),
        box.own && (box.unfinished ? link(t("boxes.continue"), `#teach/${box.id}`, "main") : link(t("boxes.edit"), `#teach/${box.id}/review`)),
        box.added > 0 && link(t("boxes.added", { count: box.added }), `#additions/${box.id}`),
        box.own && button(t("boxes.rename"), () => rename(box)),
        (box.name || box.added > 0) && !box.unfinished && link(t("boxes.export"), url(`/boxes/${box.id}/export`), "", { download: true }),
        box.own && button(t("remove"), () => remove(box))));
  const draw = (shelf) =>
    fill(screen,
      h("h1", {}, t("go.boxes")),
      shelf.boxes.map((box) => entry(box, box.id === shelf.chosen)),
      h("div.row", {},
        link(t("go.table"), "#table", "main"),
        link(t("go.teach"), "#view"),
        filePicker(t("boxes.import"), async ([file]) => draw(await upload("/boxes/import", file)), { accept: null })),
      shelf.removed.map((box) => h("div.row", {}, h("small", {}, t("boxes.removed", box)), button(t("boxes.restore"), () => act(box, "restore"), "chip"))));
  await reload();
}

export async function additions(screen, signal, id) {
  const path = `/boxes/${id}/additions`;
  const takeBack = async (some) => {
    draw(await post(`${path}/take-back`, { keys: some.map(({ key }) => key) }));
    offerUndo(screen, t("added.taken_back", { count: some.length }), async () => draw(await post(`${path}/put-back`)));
  };
  const entry = (addition) =>
    h("section.panel.addition", {},
      h("img", { src: addition.picture, alt: t("confirm.seen") }),
      h("img", { src: addition.taught.picture, alt: addition.taught.words }),
      h("div", {}, h("strong", {}, addition.taught.words), h("small", {}, new Date(addition.when).toLocaleDateString(language))),
      button(t("added.take_back"), () => takeBack([addition]), "chip"));
  const draw = ({ additions: all }) =>
    fill(screen,
      h("h1", {}, t("added.title")),
      h("p", {}, t(all.length ? "added.text" : "added.none")),
      h("div.doubts", {}, all.map(entry)),
      h("div.row", {}, link(`‹ ${t("go.boxes")}`, "#boxes"), all.length > 1 && button(t("added.take_back_all"), () => takeBack(all))));
  draw(await get(path));
}
