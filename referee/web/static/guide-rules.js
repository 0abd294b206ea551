// The next game's settings. Each evening begins with the printed rules.
import { t } from "./api.js";
import { h } from "./dom.js";
import { dialog } from "./parts.js";

const STACKS = Array.from({ length: 24 }, (_, i) => i + 1);

const menus = () => [
  ["target", "table.length", [[0, t("table.full")], ...[2, 3, 4, 5, 6, 8].map((count) => [count, t("table.short", { count })])]],
  ["stack", "table.size", [[0, t("table.size.box")], ...STACKS.map((count) => [count, count])]],
  ["chase_s", "mode.title", [[0, t("mode.race")], ...[30, 20, 12, 7].map((seconds) => [seconds, t("mode.together", { seconds })])]],
  ["hint_after_s", "mode.hints", [[0, t("mode.hints.asked")], ...[10, 20].map((seconds) => [seconds, t("mode.hints.after", { seconds })])]],
  ["reveal", "table.reveal", ["decided", "key", "always"].map((mode) => [mode, t(`reveal.${mode}`)])],
];

export function rulesDialog(rules, change) {
  const menu = ([key, label, options]) =>
    h("label.field", {}, t(label),
      h("select", { onchange: ({ target }) => change({ [key]: options[target.selectedIndex][0] }) },
        options.map(([value, text]) => h("option", { value, selected: value === rules[key] }, text))));
  dialog(t("table.rules"), menus().map(menu)).classList.add("narrow");
}
