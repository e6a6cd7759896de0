// The search box, filters and sort order above the list, and the progress above those.

import { $, $$, element, setShare } from "./dom.js";
import { tally } from "./store.js";
import { evidenceName, t, whole } from "./text.js";
import { EVIDENCE } from "./view.js";

const FIELDS = {
  search: ["#search", String],
  kind: ["#kind", String],
  length: ["#length", Number],
  minCount: ["#min-count", Number],
};

export class Controls {
  #store;
  #view;
  #onChange;

  constructor(store, view, onChange) {
    this.#store = store;
    this.#view = view;
    this.#onChange = onChange;
    for (const [name, [selector, parse]] of Object.entries(FIELDS)) {
      // While an input method is composing, the field holds pinyin, which matches nothing.
      const read = ({ target, isComposing }) => isComposing || this.filter({ [name]: parse(target.value) });
      $(selector).addEventListener("input", read);
      $(selector).addEventListener("compositionend", read);
    }
    for (const button of $$("[data-status]"))
      button.addEventListener("click", () => this.filter({ status: button.dataset.status }));
    for (const button of $$("[data-sort]")) button.addEventListener("click", () => this.sort(button.dataset.sort));
    $("#sort").addEventListener("change", ({ target }) => this.sort(target.value));
  }

  filter(changes) {
    Object.assign(this.#view.filters, changes);
    this.#fromTheTop();
    if (changes.search) this.#view.find(changes.search.trim());
    this.#onChange();
  }

  /** Sorting by the same thing again reverses the order. */
  sort(name) {
    this.#view.reversed = name === this.#view.sort && !this.#view.reversed;
    this.#view.sort = name;
    this.#fromTheTop();
    this.#onChange();
  }

  reset() {
    for (const [selector] of Object.values(FIELDS)) $(selector).value = "";
    this.#view.resetFilters();
    this.#view.update();
  }

  /** For a new list or another language. */
  listSorts() {
    const name = (sort) => (sort.startsWith(EVIDENCE) ? evidenceName(sort.slice(EVIDENCE.length)) : t(sort));
    $("#sort").replaceChildren(...this.#view.sorts.map((sort) => new Option(t("by", { name: name(sort) }), sort)));
  }

  render() {
    const view = this.#view;
    const counts = tally(this.#store.rows);
    for (const button of $$("[data-status]")) {
      const { status } = button.dataset;
      button.replaceChildren(t(status), element("span.note", whole(counts[status])));
      button.setAttribute("aria-pressed", status === view.filters.status);
    }
    for (const button of $$("[data-sort]")) {
      button.dataset.arrow = button.dataset.sort !== view.sort ? "" : view.rising ? "↑" : "↓";
    }
    $("#sort").value = view.sort;
    for (const status of ["accepted", "rejected"])
      setShare($(`#progress .${status}`), counts[status] / (counts.all || 1));
    $("#progress-text").textContent = t("progress", { done: counts.all - counts.undecided, total: counts.all });
    const finished = view.filters.status === "undecided" && !counts.undecided;
    const why = !this.#store.about ? "loading" : !counts.all ? "emptyList" : finished ? "allDecided" : "noMatch";
    $("#empty").textContent = view.rows.length ? "" : t(why);
  }

  #fromTheTop() {
    this.#view.update();
    this.#view.select(0);
  }
}
