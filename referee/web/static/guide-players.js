// Choosing the players: one tap on an animal each. An animal that no child has yet plays under its own name.
import { get, post, t } from "./api.js";
import { icon, keepingFocus } from "./art.js";
import { button, fill, h, toggle } from "./dom.js";
import { chances, editMember, portrait } from "./roster.js";
import { chime } from "./sound.js";

export function playerChoice({ act, current }) {
  const [grid, notes] = [h("div.candidates"), h("div")];
  let [candidates, sending] = [[], Promise.resolve()];
  const isIn = (one) => current().players.some(({ id }) => id === one.id);
  const enrolled = async (one) => (one.id ? one : Object.assign(one, await post("/players/save", { animal: one.animal })));
  /** One after the other, since the first to be chosen begins. */
  const inTurn = (work) => (sending = sending.catch(() => {}).then(work));
  const choose = async (one, plays) => act("/table/player", { id: (await enrolled(one)).id, plays });
  const flip = (one) => {
    const plays = !isIn(one);
    if (plays) chime(one.animal);
    return inTurn(() => choose(one, plays));
  };
  const edit = async (one) => {
    await editMember(await inTurn(() => enrolled(one)));
    await load();
    await inTurn(() => choose(one, true));
  };
  const candidate = (one) =>
    h("div", {},
      toggle(portrait(one), isIn(one), () => flip(one), "member"),
      button([icon("sliders"), t("table.name")], () => edit(one), "edit", { "aria-label": t("roster.edit", one) }));
  const show = () => {
    // The buttons stay, since another child's finger may be on one.
    grid.querySelectorAll(".member").forEach((member, i) => member.setAttribute("aria-pressed", isIn(candidates[i])));
    fill(notes, (current().players.length ? candidates.filter(isIn).flatMap(chances) : [t("table.no_players.text")]).map((text) => h("small", {}, text)));
  };
  /** In the animals' order, so that nobody's place changes when a child gets a name. */
  async function load() {
    const { players: members, animals } = await get("/players");
    candidates = animals.flatMap((animal) => {
      const theirs = members.filter((member) => member.animal === animal);
      return theirs.length ? theirs : [{ name: t(`animal.${animal}`), animal }];
    });
    keepingFocus(grid, () => fill(grid, candidates.map(candidate)));
    show();
  }
  load();
  return { scene: grid, more: notes, show, isReady: ({ players }) => players.length > 1, forward: ({ players }) => t(players.length ? "next" : "table.no_players") };
}
