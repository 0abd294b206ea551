// Pieces of the page that several screens share.
import { get, placeProblem, repeat, t, upload, url } from "./api.js";
import { button, fill, h, shareOf, whenChanged } from "./dom.js";

const SIGNS = { thief: "★", vanished: "∅", unsure: "?", ask: "?", wrong: "✗", over: "★", good: "✓", fair: "!", poor: "✗", fault: "✗" };

export const banner = (mood, headline, lines = []) =>
  h(`section.banner.${mood}`, { "aria-live": "polite" },
    h("h2", {}, SIGNS[mood] && h("span.sign", { "aria-hidden": "true" }, SIGNS[mood]), headline),
    lines.map((line) => h("p", {}, line)));

export function dialog(title, ...children) {
  const box = h("dialog", {
    onclose: () => {
      placeProblem();
      box.remove();
    },
  });
  fill(box, h("div.row.spread", {}, h("h2", {}, title), button(t("close"), () => box.close())), ...children);
  document.body.append(box);
  box.showModal();
  return box;
}

/** The camera's picture. It stays hidden until there is one. */
export function livePicture(path, signal, onTap = null, everyMs = 50) {
  const image = h("img", { alt: t("picture"), hidden: true, ...(onTap && { onclick: (event) => onTap(shareOf(event), image) }) });
  repeat(signal, everyMs, async () => {
    const response = document.hidden ? null : await fetch(url(path)).catch(() => null);
    if (response?.status !== 200) return new Promise((resolve) => setTimeout(resolve, 300));
    const previous = image.src;
    image.src = URL.createObjectURL(await response.blob());
    await image.decode().catch(() => {});
    image.hidden = false;
    URL.revokeObjectURL(previous);
  });
  return h("div.picture.live", {}, image);
}

export function viewGrade(query, signal, moreLines) {
  const holder = h("div");
  const draw = whenChanged((view) => fill(holder, banner(view.grade, view.headline ?? t("working"), [...view.advice, ...moreLines(view)])));
  repeat(signal, 400, async () => draw(await get(`/table/view${query}`)));
  return holder;
}

/** Shows the webcam and sends its picture to `path` when the button is pressed. */
export function webcamDialog(path, onDone) {
  const open = new AbortController();
  const snap = async () => {
    const answer = await upload(path).finally(() => box.close());
    onDone(answer);
  };
  const grade = h("p");
  repeat(open.signal, 500, async () => {
    const view = await get("/table/view?untaught");
    fill(grade, view.grade === "fault" && view.headline);
  });
  const box = dialog(t("teach.webcam"), livePicture("/table/picture?untaught", open.signal), grade, button(t("teach.snap"), snap, "main"));
  box.addEventListener("close", () => open.abort());
}

const pieceButton = (piece, onclick) =>
  button([piece.picture ? h("img", { src: piece.picture, alt: "" }) : h("span.blank", {}, "?"), h("span", {}, piece.words)], onclick, "piece");

export const diceRow = (dice, onTap) => h("div.dice", {}, dice.map((die) => pieceButton(die, () => onTap({ die: die.die }))));

/** Says what was just done, with the way back. It stays until the next one, or until the screen is left. */
export function offerUndo(screen, text, undo) {
  document.querySelector(".undo")?.remove();
  const takeBack = async () => {
    await undo();
    offer.remove();
  };
  const offer = h("div.undo.row", { role: "status" }, text, button(t("teach.undo"), takeBack, "main"), button("✕", () => offer.remove(), "", { "aria-label": t("close") }));
  screen.after(offer);
}
