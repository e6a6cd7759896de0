// Keys, the buttons that do the same, and the help that lists them: all from one table.

import { $, $$, element } from "./dom.js";
import { t } from "./text.js";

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
  showAll: ["1"],
  showUndecided: ["2"],
  showAccepted: ["3"],
  showRejected: ["4"],
  nextSort: ["S"],
  reverseSort: ["Shift S"],
};
// A key held a moment too long must not decide words unseen.
const REPEATING = ["next", "previous", "pageDown", "pageUp"];
const SHORT_NAMES = { ArrowDown: "↓", ArrowUp: "↑", Escape: "Esc", PageDown: "PgDn", PageUp: "PgUp" };

const keycap = (key) => element("kbd", SHORT_NAMES[key] ?? key.replace("Shift ", "⇧"));

function keyName({ key, shiftKey, ctrlKey, metaKey }) {
  const isLetter = /^[a-z]$/i.test(key);
  return `${ctrlKey || metaKey ? "Ctrl " : ""}${isLetter && shiftKey ? "Shift " : ""}${isLetter ? key.toUpperCase() : key}`;
}

/** `commands` has a function for each name in KEYS. `leaveField` gives the keys back to the list. */
export function bind(commands, leaveField) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || event.altKey || event.target.closest("dialog[open]")) return;
    const name = keyName(event);
    const inField = event.target.matches("input, select");
    if (inField && (["Enter", "Escape"].includes(name) || (name === "ArrowDown" && event.target.id === "search"))) {
      event.preventDefault();
      leaveField();
    }
    if (inField && (event.target.matches("input") || !/^(Shift )?.$/.test(name))) return;
    const command = Object.keys(KEYS).find((candidate) => KEYS[candidate].includes(name));
    if (!command || $("dialog[open]")) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(command)) commands[command]();
  });
  for (const button of $$("[data-command]")) button.addEventListener("click", () => commands[button.dataset.command]());
  for (const button of $$("[data-close]")) button.addEventListener("click", () => button.closest("dialog").close());
}

export function labelCommands() {
  for (const button of $$("[data-command]")) {
    const { command } = button.dataset;
    button.replaceChildren(t(command), keycap(KEYS[command][0]));
  }
  const lines = Object.entries(KEYS).map(([command, keys]) =>
    element("div", element("dt", ...keys.map(keycap)), element("dd", t(command === "language" ? "languageHelp" : command))),
  );
  $("#keys").replaceChildren(...lines);
}
