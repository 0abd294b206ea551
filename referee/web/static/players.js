// The roster, and one player's own page: practice, and how they are getting on.
import { get, post, t } from "./api.js";
import { art, token } from "./art.js";
import { button, fill, h, link } from "./dom.js";
import { isSure, mayInterrupt } from "./games.js";
import { chances, editMember, newMemberButton, portrait } from "./roster.js";
import { chime, speak } from "./sound.js";

const TALLEST_BAR_REM = 5;

export const pageOf = (screenName, name) => `#${screenName}/${encodeURIComponent(name)}`;
export const seconds = (value) => t("roster.seconds", { seconds: value.toLocaleString(document.documentElement.lang, { minimumFractionDigits: 1 }) });

export async function players(screen) {
  const members = (await get("/players")).players;
  fill(screen,
    h("h1", {}, t("buzzer.who")),
    h("div.members", {},
      members.map((member) => link(portrait(member), pageOf("player", member.name), "member", { onclick: () => chime(member.animal) })),
      newMemberButton(({ name }) => location.assign(pageOf("player", name)))));
  speak(t("buzzer.who"));
}

const figure = (picture, value, words) => h("div.panel", {}, art(picture), h("strong", {}, value), h("small", {}, words));

function progress(me) {
  const tallest = Math.max(1, ...me.tiles);
  const bar = (count) => h("li", {}, String(count), h("i", { style: { height: `${(TALLEST_BAR_REM * count) / tallest}rem` } }));
  const badge = ({ topic, learnt }) => h(`li.${learnt ? "" : "to-come"}`, {}, art("star", learnt ? t("practice.learnt") : ""), t(`topic.${topic}`));
  return [
    h("div.figures", {},
      figure("star", me.stars, t("progress.stars")),
      figure("thief", me.caught, t("progress.caught")),
      figure("crown", me.wins, t("progress.wins", me)),
      me.best_s && figure("watch", seconds(me.best_s), t("progress.best")),
      me.table_best_s && figure("hand", seconds(me.table_best_s), t("progress.table_best"))),
    me.tiles.length > 0 && h("section.panel.stack", {}, h("h2", {}, t("progress.chart")), h(`ol.bars.${me.animal}`, {}, me.tiles.map(bar))),
    h("section.panel.stack", {},
      h("h2", {}, t("progress.lesson")),
      h("ul.badges", {}, me.lesson.map(badge)),
      me.to_practise.length > 0 && h("p", {}, t("progress.next", { topics: me.to_practise.map((topic) => t(`topic.${topic}`)).join(", ") }))),
  ];
}

export async function player(screen, signal, name) {
  const isKnown = (await get("/players")).players.some((member) => member.name === name);
  if (!isKnown) return signal.aborted || location.replace("#players");
  const me = await post("/players/progress", { name });
  const atTable = async () => {
    if (await mayInterrupt(await get("/play"))) await post("/practice/alone", { name });
    location.hash = "play";
  };
  const edit = async () => {
    const edited = await editMember(me);
    if (edited.name === name) await player(screen, signal, name);
    else if (!signal.aborted) location.replace(pageOf("player", edited.name));
  };
  const remove = async () => {
    if (!(await isSure(t("roster.really", me), t("roster.really.text", me)))) return;
    await post("/players/delete", { name });
    location.hash = "players";
  };
  const isTaught = me.lesson.some(({ topic, learnt }) => topic === "feature" && learnt);
  fill(screen,
    h("div.row.spread", {}, h("div.hero", {}, token(me.animal), h("h1", {}, name)), link(t("go.players"), "#players")),
    h("div.ways", {},
      link([art("bulb"), t("practice.lesson")], pageOf("lesson", name), isTaught ? "" : "main"),
      link([art("lens"), t("practice.screen")], pageOf("practice", name), isTaught ? "main" : ""),
      button([art("watch"), t("practice.table")], atTable)),
    progress(me),
    chances(me).map((text) => h("small", {}, text)),
    h("div.row.tools", {}, button(t("roster.edit", me), edit), button(t("roster.delete"), remove)));
}
