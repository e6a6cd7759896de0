// Joins the parts of the page, and says what each command does.

import { Controls } from "./controls.js";
import { Detail } from "./detail.js";
import { $ } from "./dom.js";
import { Download } from "./download.js";
import { Editor } from "./editor.js";
import { bind, labelCommands } from "./keyboard.js";
import { List } from "./list.js";
import { Notices } from "./notices.js";
import { Plot } from "./plot.js";
import { Store } from "./store.js";
import { stepText, switchLanguage, t, translatePage } from "./text.js";
import { View } from "./view.js";

// They do not depend on the selection, and the keys that follow are meant for the field or dialog that they open.
const NEVER_HELD = ["add", "acceptAbove", "download", "search", "help"];

const store = new Store({ onChange: refresh, onReload });
const view = new View(store);
const list = new List(store, view, select);
const plot = new Plot(store, view, (row) => view.find(row.word) && reveal());
const detail = new Detail(store, view, correct);
const controls = new Controls(store, view, reveal);
const editor = new Editor(store, detail);
const download = new Download(store);
const notices = new Notices(store);
let frame = 0;
let moving = null;

// However many keys and answers arrive, the page is drawn once a frame.
function render() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    for (const part of [controls, list, plot, detail, notices]) part.render();
    for (const name of ["undo", "redo"]) {
      Object.assign($(`[data-command=${name}]`), {
        disabled: !store[name],
        title: store[name] ? stepText(store[name]) : "",
      });
    }
    $("[data-command=clear]").disabled = !view.selected?.verdict;
  });
}

function refresh() {
  view.update();
  render();
}

function reveal() {
  list.reveal();
  render();
}

function select(index) {
  view.select(index);
  reveal();
}

/** Selects `word`, clearing the filters if they hide it. */
function show(word) {
  if (!view.find(word) && store.byWord.has(word)) {
    controls.reset();
    view.find(word);
  }
  reveal();
}

function relabel() {
  translatePage();
  labelCommands();
  controls.listSorts();
  detail.forget();
  if (store.about) {
    document.title = `${store.about.name} · newwords`;
    $("#list-name").textContent = store.about.name;
    $("#where-saved").textContent = t("whereSaved", { file: store.about.decisionsFile });
  }
  render();
}

function onReload(again) {
  view.update();
  relabel();
  if (again) {
    notices.toast(t("listChanged"));
  } else {
    plot.setThreshold(store.byScore[store.byScore.length >> 1]?.score ?? 0);
    view.select(view.rows.findIndex((row) => !row.verdict));
  }
  reveal();
}

/** For work that moves the selection once the server answers. A quick "undo, reject" must reject the undone word. */
function holdingKeys(work) {
  return (...values) => {
    moving = work(...values).finally(() => (moving = null));
  };
}

async function run(command) {
  while (moving && !NEVER_HELD.includes(command)) await moving;
  commands[command]();
}

/** Resolves to the step that was taken, if one was. `what` names it should it fail. */
async function save(what, path, body, row) {
  try {
    const step = await store.save(path, body, row);
    const text = step && stepText(step);
    const reversal = { undo: "undone", redo: "redone" }[path];
    if (step || !row) notices.toast(!step ? t("nothingChanged") : reversal ? t(reversal, { step: text }) : text);
    return step;
  } catch (error) {
    notices.notSaved(what, error);
    return null;
  }
}

function decide(verdict) {
  const row = view.selected;
  if (!row) return;
  save(row.word, "decide", { word: row.word, verdict }, row);
  // Under a filter the word may have left the list, and the next one taken its place.
  select(view.index + Number(verdict !== null && view.selected === row && !store.failure));
}

function correct(suggestion) {
  const word = view.selected?.word;
  if (!word) return;
  const onSave = async (replacement) => {
    if (await save(word, "correct", { word, replacement })) {
      // Carry on from here, even if the correction is a word far down the list.
      const passed = [word, replacement];
      select(
        view.index +
          Math.max(
            0,
            view.rows.slice(view.index, view.index + 3).findIndex((row) => !passed.includes(row.word)),
          ),
      );
    }
  };
  editor.correct(word, suggestion ?? word, holdingKeys(onSave));
}

function add() {
  const onSave = async (word) => {
    await save(word, "decide", { word, verdict: "accepted" });
    show(word);
  };
  editor.add(view.filters.search.trim(), holdingKeys(onSave));
}

async function reverse(name) {
  const step = await save(t(name), name, {});
  if (step?.action !== "acceptedAbove" && view.find(step?.word)) reveal();
}

function nextUndecided() {
  const later = view.rows.findIndex((row, index) => index > view.index && !row.verdict);
  const index = later < 0 ? view.rows.findIndex((row) => !row.verdict) : later;
  if (index < 0) notices.toast(t("noneUndecided"));
  else select(index);
}

function confirmAcceptAbove() {
  const field = $("#bulk-score");
  const { stamp } = store.about ?? {};
  field.value = plot.threshold;
  field.oninput = () => {
    const valid = Number.isFinite(field.valueAsNumber);
    if (valid) plot.setThreshold(field.valueAsNumber);
    $("#bulk-text").textContent = valid ? t("bulk", { n: plot.tallyAbove(plot.threshold).undecided }) : "";
  };
  field.oninput();
  field.form.onsubmit = () => save(t("acceptAbove"), "accept-above", { score: field.valueAsNumber, stamp });
  $("#bulk").showModal();
  field.select();
}

const commands = {
  accept: () => decide("accepted"),
  reject: () => decide("rejected"),
  clear: () => decide(null),
  correct: () => correct(),
  add,
  undo: holdingKeys(() => reverse("undo")),
  redo: holdingKeys(() => reverse("redo")),
  cutHere: () => view.selected && plot.setThreshold(view.selected.score),
  acceptAbove: confirmAcceptAbove,
  download: () => download.open(),
  search: () => {
    $("#search").focus();
    $("#search").select();
  },
  resetFilters: () => {
    if (!notices.dismiss()) controls.reset();
    reveal();
  },
  language: () => {
    switchLanguage();
    relabel();
  },
  help: () => $("#help").showModal(),
  next: () => select(view.index + 1),
  previous: () => select(view.index - 1),
  nextUndecided,
  pageDown: () => select(view.index + list.pageSize),
  pageUp: () => select(view.index - list.pageSize),
  first: () => select(0),
  last: () => select(Infinity),
  scrollDown: () => $("#cards").scrollBy(0, $("#cards").clientHeight / 2),
  scrollUp: () => $("#cards").scrollBy(0, -$("#cards").clientHeight / 2),
  showAll: () => controls.filter({ status: "all" }),
  showUndecided: () => controls.filter({ status: "undecided" }),
  showAccepted: () => controls.filter({ status: "accepted" }),
  showRejected: () => controls.filter({ status: "rejected" }),
  nextSort: () => controls.sort(view.sorts[(view.sorts.indexOf(view.sort) + 1) % view.sorts.length]),
  reverseSort: () => controls.sort(view.sort),
};

bind(run, () => list.focus());
addEventListener("beforeunload", (event) => store.unsaved && event.preventDefault());
relabel();
list.focus();
store.watch();
