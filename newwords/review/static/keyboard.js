// Keys, the buttons that do the same, and the help that lists them: all from one table.

import { $, $$, element } from "./dom.js";
import { helpText, t } from "./text.js";

const KEYS = {
  accept: ["A"],
  reject: ["R", "X"],
  correct: ["E"],
  clear: ["C"],
  add: ["+", "="],
  undo: ["U", "Ctrl Z"],
  redo: ["Shift U", "Ctrl Shift Z"],
  cutHere: ["T"],
  acceptAbove: ["Shift A"],
  download: ["D"],
  search: ["/"],
  resetFilters: ["Escape"],
  language: ["L"],
  help: ["?"],
  next: ["ArrowDown", "J"],
  previous: ["ArrowUp", "K"],
  nextUndecided: ["N"],
  pageDown: ["PageDown"],
  pageUp: ["PageUp"],
  first: ["Home"],
  last: ["End"],
  scrollDown: ["Space"],
  scrollUp: ["Shift Space"],
  showAll: ["1"],
  showUndecided: ["2"],
  showAccepted: ["3"],
  showRejected: ["4"],
  nextSort: ["S"],
  reverseSort: ["Shift S"],
};
// A key held a moment too long must not decide words unseen.
const REPEATING = ["next", "previous", "pageDown", "pageUp", "scrollDown", "scrollUp"];
const SHORT_NAMES = { ArrowDown: "↓", ArrowUp: "↑", Escape: "Esc", PageDown: "PgDn", PageUp: "PgUp" };

const keycap = (key) => element("kbd", SHORT_NAMES[key] ?? key.replace("Shift ", "⇧"));

function keyName({ key, shiftKey, ctrlKey, metaKey }) {
  // Shift is already part of a sign such as ? or +. Caps Lock is no Shift.
  if (/^[a-z ]$/i.test(key)) key = (shiftKey ? "Shift " : "") + (key === " " ? "Space" : key.toUpperCase());
  return (ctrlKey || metaKey ? "Ctrl " : "") + key;
}

/** `run` is given a name in KEYS. `leaveField` gives the keys back to the list. */
export function bind(run, leaveField) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || event.altKey || event.target.closest("dialog[open]")) return;
    const name = keyName(event);
    const inField = event.target.matches("input, select");
    if (inField && (["Enter", "Escape"].includes(name) || (name === "ArrowDown" && event.target.id === "search"))) {
      event.preventDefault();
      leaveField();
    }
    // A text field needs all its keys, a menu its arrows, and a button its space bar.
    if (inField && (event.target.matches("input") || !/^(Shift )?.$/.test(name))) return;
    if (event.key === " " && event.target.matches("button")) return;
    const command = Object.keys(KEYS).find((candidate) => KEYS[candidate].includes(name));
    if (!command || $("dialog[open]")) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(command)) run(command);
  });
  for (const button of $$("[data-command]")) button.addEventListener("click", () => run(button.dataset.command));
  for (const button of $$("[data-close]")) button.addEventListener("click", () => button.closest("dialog").close());
}

export function labelCommands() {
  for (const button of $$("[data-command]")) {
    const { command } = button.dataset;
    button.replaceChildren(t(command), keycap(KEYS[command][0]));
  }
  const lines = Object.entries(KEYS).map(([command, keys]) =>
    element("div", element("dt", ...keys.map(keycap)), element("dd", helpText(command))),
  );
  $("#keys").replaceChildren(...lines);
}
