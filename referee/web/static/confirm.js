// Pieces in doubt, each beside its best guess. One tap confirms them all; a tap on another guess mends one.
import { get, post, t, whileBusy } from "./api.js";
import { button, fill, h, toggle } from "./dom.js";
import { choosePiece } from "./parts.js";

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
        piece.guesses.filter((guess) => guess.label !== current?.label).slice(0, 2)
          .map((guess) => button(picture(guess), () => choose(number, guess), "piece")),
        button("…", other, "chip", { "aria-label": t("confirm.other") }),
        toggle("✕", !current, () => choose(number, current ? null : piece.guesses[0]), "chip", { "aria-label": t("confirm.skip"), title: t("confirm.skip") })));
  };
  const confirm = async () => {
    const { id } = question;
    await whileBusy(post(`/questions/${id}/answer`, { labels: chosen.map((choice) => choice?.label ?? null) }));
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
