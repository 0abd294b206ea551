// Saying which way the houses' hands face, in mid-game.
import { get, t } from "./api.js";
import { art, face, keepingFocus } from "./art.js";
import { drawnHouse } from "./board.js";
import { button, fill, h, toggle } from "./dom.js";
import { asking } from "./roster.js";

/** Each house between its two neighbours. The one that its hand faces is marked, and a tap on the other changes that. */
export async function askArrows(act) {
  const rows = h("div.stack");
  const side = (house, way) => {
    const tile = house.sides[way];
    const choose = async () => {
      await act("turn", { at: tile.at })();
      await draw();
    };
    return toggle([face(tile), art("hand")], house.hand === way, choose, "side", { "aria-label": t("arrows.faces", { house: house.words, tile: tile.words, way: t(`word.${way}`) }) });
  };
  const draw = async () => {
    const { houses } = await get("/play/places");
    const row = (house) => h("div.house-sides", {}, side(house, "ccw"), h("div", {}, drawnHouse(house), h("small", {}, house.words, house.hand ? "" : " ?")), side(house, "cw"));
    keepingFocus(rows, () => fill(rows, houses.length ? houses.map(row) : h("p", {}, t("arrows.none"))));
  };
  await draw();
  await asking(t("arrows.title"), (close) => [h("p", {}, t("arrows.text")), rows, button(t("roster.done"), close, "main")]);
}
