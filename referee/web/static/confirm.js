// Pieces in doubt, each beside its best guess. One tap confirms them all; a tap on another guess mends one.
import { get, post, t, whileBusy } from "./api.js";
import { button, fill, h, toggle } from "./dom.js";
import { dialog } from "./parts.js";

const pieceButton = (piece, onclick) =>
  button([piece.picture ? h("img", { src: piece.picture, alt: "" }) : h("span.blank", {}, "?"), h("span", {}, piece.words)], onclick, "piece");

/** Every piece that it may be. `seen` is the address of its picture on the table, if there is one. */
export function choosePiece(choices, onChoice, seen = null) {
  const choose = (choice) => {
    box.close();
    return onChoice(choice);
  };
  const box = dialog(t("confirm.which"),
    seen && h("img.seen", { src: seen, alt: t("confirm.seen") }),
    h("div.pieces", {}, choices.map((choice) => pieceButton(choice, () => choose(choice)))));
}

/** Offers what a die or the piece at a tap may really be, and sends the one chosen. Only "this is" teaches the box. */
export async function correct(choicesPath, correctPath, target, onDone) {
  const { choices, picture } = await post(choicesPath, target);
  const send = async ({ label }, remember) => onDone(await whileBusy(post(correctPath, { ...target, label, remember })));
  const askWhen = (choice) => {
    const answer = (remember) => () => {
      box.close();
      return send(choice, remember);
    };
    const box = dialog(t("confirm.same"),
      h("div.row", {}, h("img.seen", { src: picture, alt: t("confirm.seen") }), h("img.seen", { src: choice.picture, alt: choice.words })),
      h("div.row", {}, button(t("confirm.is"), answer(true)), button(t("confirm.was"), answer(false))));
  };
  if (choices.length) choosePiece(choices, (choice) => (choice.may_teach ? askWhen(choice) : send(choice, false)), picture);
}

/** A remark that floats over the page for a moment, so that it pushes nothing aside. */
function mention(text) {
  const note = document.body.appendChild(h("p.mention", { role: "status" }, text));
  setTimeout(() => note.remove(), 5000);
}

/** Gives `element`, and `show(question)`, which may be called with every poll. `null` hides the panel. */
export function confirmPanel(onAnswered = () => {}) {
  const element = h("section.panel.stack.confirm", { hidden: true });
  let [question, chosen] = [null, []];
  const choose = (number, choice) => {
    chosen[number] = choice;
    draw();
  };
  const picture = (choice) => h("img", { src: choice.picture, alt: choice.words, title: choice.words });
  const pair = (piece, number) => {
    const current = chosen[number];
    const other = async () => {
      const { choices } = await get(`/questions/${question.id}/${number}/choices`);
      choosePiece(choices, (choice) => choose(number, choice), piece.picture);
    };
    return h("div.doubt", {},
      h("img", { src: piece.picture, alt: t("confirm.seen") }),
      h("strong", { "aria-hidden": "true" }, current ? "=" : "≠"),
      button(current ? [picture(current), h("span", {}, current.words)] : h("span.blank", {}, "?"), other, "piece", { title: t("confirm.other") }),
      h("div.others", {},
        piece.guesses.slice(1).map((guess) => toggle(picture(guess), guess.label === current?.label, () => choose(number, guess.label === current?.label ? piece.guesses[0] : guess), "piece")),
        button("…", other, "chip", { "aria-label": t("confirm.other") }),
        toggle("✕", !current, () => choose(number, current ? null : piece.guesses[0]), "chip", { "aria-label": t("confirm.skip"), title: t("confirm.skip") })));
  };
  const confirm = async () => {
    const { id } = question;
    const { named, kept } = await whileBusy(post(`/questions/${id}/answer`, { labels: chosen.map((choice) => choice?.label ?? null) }));
    mention(t(kept === named ? "confirm.kept" : kept ? "confirm.kept_some" : "confirm.kept_none"));
    if (question?.id === id) show(null);
    await onAnswered();
  };
  const draw = () => {
    element.hidden = !question;
    fill(element, question && [
      h("h2", {}, t("confirm.title")),
      h("div.doubts", {}, question.pieces.map(pair)),
      button(`✓ ${t("confirm.yes")}`, confirm, "main", { disabled: !chosen.some(Boolean) }),
      h("small", {}, t("confirm.hint")),
    ]);
  };
  const show = (next) => {
    if (next?.id === question?.id || (next && document.querySelector("dialog[open]") && question)) return;
    [question, chosen] = [next, next?.pieces.map((piece) => piece.guesses[0]) ?? []];
    draw();
  };
  return { element, show };
}
