// "That was wrong": shows what a packed round holds, asks what was right, and downloads the file.
import { post, t, whileBusy } from "./api.js";
import { art, face, keepingFocus } from "./art.js";
import { button, fill, h, toggle } from "./dom.js";
import { dialog } from "./parts.js";
import { asking, portrait } from "./roster.js";

const VANISHED = -1;

function contents(packed) {
  const names = packed.players.map((player) => player.name).join(", ");
  return h("section.panel.stack", {},
    h("h3", {}, t("report.holds", packed)),
    h("div.stills", {}, packed.pictures.map((src) => h("img", { src, alt: t("report.still") }))),
    h("ul", {}, [
      t(packed.is_whole ? "report.film" : "report.film_cut", packed),
      t(names ? "report.box_and_names" : "report.box", { names }),
      packed.thuds > 0 && t("report.thuds"),
      t("report.ruled", packed),
    ].map((text) => text && h("li", {}, text))),
    h("small", {}, t("report.private")));
}

function questions(packed, said) {
  const form = h("div.stack");
  const change = (changes) => () => {
    Object.assign(said, changes);
    keepingFocus(form, draw);
  };
  const winner = (content, name) => toggle(content, said.winner === name, change({ winner: said.winner === name ? undefined : name }), "member");
  const wronglyOut = ({ name }) => {
    const others = said.wrongly_out.filter((other) => other !== name);
    return toggle(name, said.wrongly_out.includes(name), change({ wrongly_out: said.wrongly_out.includes(name) ? others : [...others, name] }), "chip", { "aria-label": t("report.was_out", { name }) });
  };
  const pickThief = async () => {
    const thief = await asking(t("report.thief"), (answer) => h("div.pieces", {},
      button([art("cloud"), t("vanished")], () => answer(VANISHED), "piece"),
      packed.ring.map((place, i) => place.kind !== "house" && button([face(place), t("board.place", { number: i + 1, piece: place.words })], () => answer(i), "piece"))));
    change({ thief: thief ?? undefined })();
  };
  const thiefWords = () => (said.thief === undefined ? t("report.choose") : said.thief === VANISHED ? t("vanished") : t("board.place", { number: said.thief + 1, piece: packed.ring[said.thief].words }));
  const draw = () => fill(form,
    packed.players.length > 0 && [
      h("h3", {}, t("report.winner")),
      h("div.members", {}, packed.players.map((player) => winner(portrait(player), player.name)), winner([h("span.token", {}, art("no")), h("span", {}, t("report.nobody"))], "")),
      h("div.row", {}, h("h3", {}, t("report.out")), packed.players.map(wronglyOut)),
    ],
    packed.ring.length > 0 && h("div.named", {}, t("report.thief"), button(thiefWords(), pickThief, "chip")));
  draw();
  return form;
}

/** The round is frozen at this tap, so the game can go on meanwhile. */
export async function reportRound(round) {
  const packed = await whileBusy(post("/play/report", { round }));
  const said = { wrongly_out: [] };
  const [note, sound, done] = [h("input", { maxlength: 2000 }), h("input", { type: "checkbox" }), h("small", { role: "status" })];
  const save = async () => {
    const { file } = await whileBusy(post(`/play/report/${packed.id}`, { ...said, note: note.value, sound: sound.checked }));
    h("a", { href: file, download: "" }).click();
    fill(done, t("report.saved"));
  };
  const other = (number) => toggle(t("rounds.round", { number }), number === packed.round, () => (box.close(), reportRound(number)));
  const box = dialog(t("report.open"),
    h("div.report", {},
      h("div.stack", {}, packed.rounds.length > 1 && h("div.row", {}, packed.rounds.map(other)), contents(packed)),
      h("div.stack", {},
        questions(packed, said),
        h("label.field", {}, t("report.note"), note),
        packed.has_sound && h("label", {}, sound, t("report.sound")),
        button(t("report.save"), save, "main"),
        done)));
  box.classList.add("wide");
}
