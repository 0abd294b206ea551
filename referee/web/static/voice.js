// Making sure that the referee is heard: the voice test, how to get a voice, and a phone that lends its own.
import { get, language, pageId, pause, put, repeat, t } from "./api.js";
import { button, fill, h, link, whenChanged } from "./dom.js";
import { hasVoice, isMuted, maySound, setMuted, speak, speakFor } from "./sound.js";

const SYSTEMS = { android: /Android/, iphone: /iPhone|iPad/, windows: /Windows/, mac: /Mac OS/, linux: /./ };
const system = Object.keys(SYSTEMS).find((name) => SYSTEMS[name].test(navigator.userAgent));

/** "here", "phone", "none" or "muted". */
export async function whoSpeaks() {
  if (isMuted()) return "muted";
  if (await hasVoice(language)) return "here";
  const { languages } = await get("/voice").catch(() => ({ languages: [] }));
  return languages.includes(language) ? "phone" : "none";
}

/** Says a sentence. With no voice it says how to get one, and tries again when there is one. */
export function voiceTest(signal, onHeard = () => {}) {
  const holder = h("div.stack.voice-test");
  const say = () => void speak(t("voice.sentence"));
  const draw = whenChanged((who) => {
    holder.dataset.voice = who;
    say(); // With no voice, this makes a paired phone offer its own.
    if (who === "muted") return fill(holder, h("p", {}, t("voice.muted")), h("div.row", {}, button(t("voice.unmute"), () => setMuted(false), "chip")));
    if (who === "none") return fill(holder, h("p", {}, h("strong", {}, t("voice.none")), " ", t("voice.lend")), h("small", {}, t(`voice.get.${system}`)));
    fill(holder,
      h("p", {}, t(who === "phone" ? "voice.ask_phone" : "voice.ask")),
      h("div.row", {}, button(t("voice.heard"), onHeard, "chip"), button(t("voice.again"), say, "chip")));
  });
  repeat(signal, 700, async () => {
    const who = await whoSpeaks();
    if (!signal.aborted) draw(who);
  });
  return holder;
}

/** Empty while there is a voice. */
export function voiceNotice(signal) {
  const holder = h("small.voice-notice");
  const draw = whenChanged((who) => fill(holder, who === "none" && link(t("voice.none"), "#phone/voice", "chip")));
  repeat(signal, 1500, async () => draw(await whoSpeaks()));
  return holder;
}

/** A browser stays silent until its page has been tapped, so a phone asks for a tap when its voice is wanted. */
export function voiceOffer(signal) {
  const holder = h("div.row");
  const draw = whenChanged((isDue) => fill(holder, isDue && button(t("voice.offer"), () => setMuted(false), "main")));
  repeat(signal, 1500, async () => {
    const isReady = maySound() && !isMuted();
    const wish = isReady ? {} : await get("/voice").catch(() => ({}));
    draw(Boolean(wish.is_wanted && !wish.languages.length));
  });
  return holder;
}

async function lendVoice() {
  for (;;) {
    const languages = [];
    for (const code of maySound() && !isMuted() && !document.hidden ? ["de", "en"] : []) if (await hasVoice(code)) languages.push(code);
    const next = languages.length ? await put("/voice/next", { page: pageId, languages }) : {};
    if (next.language) speakFor(next.text, next.language);
    if (!next.is_speaker) await pause(1000);
  }
}

if (location.protocol === "https:") lendVoice(); // on a phone, whichever screen it shows
