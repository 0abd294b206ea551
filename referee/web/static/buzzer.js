// A phone as one player's call button. It can be chosen before the game begins.
import { get, post, repeat, t } from "./api.js";
import { art, token } from "./art.js";
import { stayAwake } from "./awake.js";
import { button, fill, h, link, whenChanged } from "./dom.js";
import { banner } from "./parts.js";
import { portrait } from "./roster.js";
import { pile } from "./seats.js";
import { part } from "./steady.js";

const pageOf = (name) => `#buzzer/${encodeURIComponent(name)}`;

export function buzzer(screen, signal, name) {
  let [game, me] = [null, null];
  const call = async () => {
    navigator.vibrate?.(80);
    await post("/play/do/call", { round: game.round, player: name });
  };
  const hero = part("div.hero", () => [token(me.animal), h("h1", {}, name), pile(me.score ?? 0)]);
  const huge = part("div.stack", () =>
    button([art(me.out ? "no" : me.wait_s ? "hourglass" : me.won ? "star" : "cloud"), t("vanished")], call, `call.huge.${me.animal}`, { disabled: !me.may_call }));
  const news = part("div", () => (game.running && me.score !== undefined ? banner(game.mood, game.headline, game.lines) : banner("wait", t(game.running ? "buzzer.not_in" : "play.none", { name }), [t("buzzer.ready")])));
  const choose = (player) => link(portrait(player), pageOf(player.name), "main");
  const lay = whenChanged((choices) => (choices
    ? fill(screen, h("h1", {}, t("buzzer.who")), choices.length ? choices.map(choose) : h("p", {}, t("buzzer.soon")))
    : fill(screen, hero.element, huge.element, link(t("buzzer.other"), "#buzzer"), news.element)));
  signal.addEventListener("abort", stayAwake());
  repeat(signal, 150, async () => {
    game = await get("/play");
    const playing = game.players ?? [];
    const isOn = playing.length > 0 && !game.over && !game.demo;
    const known = me?.id;
    const isMe = (player) => (known && player.id ? player.id === known : player.name === name); // a child may be renamed
    me = playing.find(isMe);
    const members = me ? [] : (await get("/players").catch(() => ({ players: [] }))).players;
    me ??= members.find(isMe);
    const everyone = isOn ? playing : [...playing, ...members.filter((member) => !playing.some((player) => player.name === member.name))];
    lay(me ? null : everyone.map((player) => ({ name: player.name, animal: player.animal })));
    if (!me) return;
    if (me.name !== name) history.replaceState(null, "", pageOf((name = me.name)));
    hero.redraw([name, me.animal, me.score]);
    huge.redraw([me.animal, me.out, Boolean(me.wait_s), me.won, me.may_call]);
    news.redraw([game.running, me.score, game.mood, game.headline, game.lines]);
  });
}
