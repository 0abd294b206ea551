// One draft on one screen. The page shows only what the referee has stored; a tap on its way there is dimmed.
import { get, post, t, upload } from "./api.js";

export class Lesson {
  constructor(id, step) {
    Object.assign(this, { id, step, draft: null, sent: Promise.resolve(), waiting: new Set(), changes: 0, onChange: new Set() });
  }

  path(action = "", query = "") {
    return `/drafts/${this.id}${action && `/${action}`}?step=${encodeURIComponent(this.step)}${query}`;
  }

  take(draft) {
    this.before = this.step === draft.step ? this.draft : null;
    [this.draft, this.step] = [draft, draft.step];
    this.redraw();
  }

  redraw() {
    this.onChange.forEach((draw) => draw());
  }

  /** Picks up what another device has changed, unless a tap here overtook the question. */
  async refresh() {
    const { changes } = this;
    if (this.waiting.size) return;
    const draft = await get(this.path());
    if (changes === this.changes && JSON.stringify(draft) !== JSON.stringify(this.draft)) this.take(draft);
  }

  /** In order, so that quick taps do not overtake each other. */
  queue(request, item) {
    const tap = { item };
    this.waiting.add(tap);
    this.changes += 1;
    if (item) this.redraw();
    const done = this.sent.then(request).finally(() => this.waiting.delete(tap)).then(
      ({ asks, ...draft }) => {
        this.take(draft);
        return asks;
      },
      (problem) => {
        this.redraw();
        throw Object.assign(problem, { detail: problem.detail || t("teach.not_stored") });
      });
    this.sent = done.catch(() => {});
    return done;
  }

  send(action, body, item) {
    return this.queue(() => post(this.path(action), body), item);
  }

  upload(action, file, progress, query) {
    return this.queue(() => upload(this.path(action, query), file, progress));
  }

  answer(item, question, value) {
    return this.send("answer", { question, values: { [item.id]: value } }, item.id);
  }

  /** Takes the step's proposals, as they are shown, for the owner's word. */
  async confirm() {
    const open = this.draft.asked.filter(({ told }) => !told);
    const values = {};
    for (const { question, id, value } of open) (values[question] ??= {})[id] = value;
    await this.send("confirm", { values });
  }

  isWaiting(id) {
    return [...this.waiting].some(({ item }) => item === id);
  }

  item(id) {
    return this.draft.items.find((item) => item.id === id);
  }

  repeats(item) {
    return this.draft.items.filter(({ group }) => group === item.group);
  }
}
