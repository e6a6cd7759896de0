// Which rows are shown, in what order, and which one is selected.

import { clamp } from "./dom.js";
import { searchable, statusOf } from "./store.js";

const NO_FILTERS = { status: "all", search: "", kind: "", length: 0, minCount: 0 };
const LONGEST_LENGTH_FILTER = 5;
const RISING_FIRST = ["rank", "word"];
export const EVIDENCE = "evidence:";

export class View {
  filters = { ...NO_FILTERS };
  sort = "rank";
  reversed = false;
  rows = [];
  index = 0;
  #store;
  #sortedFrom = null;
  #orders = new Map();

  constructor(store) {
    this.#store = store;
  }

  get selected() {
    return this.rows[this.index];
  }

  get sorts() {
    return [
      "rank",
      "score",
      "count",
      "length",
      "word",
      ...[...this.#store.evidence.keys()].map((name) => EVIDENCE + name),
    ];
  }

  get rising() {
    return RISING_FIRST.includes(this.sort) !== this.reversed;
  }

  resetFilters() {
    this.filters = { ...NO_FILTERS };
  }

  select(index) {
    this.index = clamp(index, 0, this.rows.length - 1);
  }

  /** Selects `word`, if it is shown. */
  find(word) {
    const index = this.rows.indexOf(this.#store.byWord.get(word));
    if (index >= 0) this.index = index;
    return index >= 0;
  }

  /** The selection stays on its word or, if that has gone, in its place. */
  update() {
    const word = this.selected?.word;
    if (!this.sorts.includes(this.sort)) this.sort = "rank";
    const { status, search, kind, length, minCount } = this.filters;
    const wanted = searchable(search.trim());
    this.rows = this.#ordered().filter(
      (row) =>
        (status === "all" || statusOf(row) === status) &&
        row.count >= minCount &&
        (!kind || row.kind === kind) &&
        (!length || Math.min(row.length, LONGEST_LENGTH_FILTER) === length) &&
        (!wanted || row.key.includes(wanted)),
    );
    if (this.reversed) this.rows.reverse();
    if (!this.find(word)) this.select(this.index);
  }

  #ordered() {
    const { rows } = this.#store;
    if (this.#sortedFrom !== rows) this.#orders = new Map([["rank", rows]]);
    this.#sortedFrom = rows;
    if (!this.#orders.has(this.sort)) this.#orders.set(this.sort, [...rows].sort(this.#comparison()));
    return this.#orders.get(this.sort);
  }

  #comparison() {
    const { sort } = this;
    if (sort === "word") {
      const { compare } = new Intl.Collator("zh");
      return (a, b) => compare(a.word, b.word);
    }
    if (!sort.startsWith(EVIDENCE)) return (a, b) => b[sort] - a[sort];
    const column = this.#store.evidence.get(sort.slice(EVIDENCE.length));
    const value = (row) => column[row.rank - 1] ?? -Number.MAX_VALUE;
    return (a, b) => value(b) - value(a);
  }
}
