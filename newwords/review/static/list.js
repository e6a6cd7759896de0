// The ranked list. Only the rows in sight are elements, so its length costs nothing.

import { $, clamp, element, meter, withAttributes } from "./dom.js";
import { statusOf } from "./store.js";
import { scoreText, t, whole } from "./text.js";

const ROW_HEIGHT = 32;
// Browsers cap an element's height. Past this, a pixel of scrolling stands for more than one of the list.
const TALLEST = 8_000_000;
const MARKS = { accepted: "✓", rejected: "✕", corrected: "→" };

export class List {
  #box = $("#list");
  #store;
  #view;

  constructor(store, view, onSelect) {
    this.#store = store;
    this.#view = view;
    this.#box.style.setProperty("--row-height", `${ROW_HEIGHT}px`);
    this.#box.addEventListener("scroll", () => this.render());
    new ResizeObserver(() => this.render()).observe(this.#box);
    this.#box.addEventListener("pointerdown", ({ target }) => {
      const row = target.closest("[role=option]");
      if (row) onSelect(row.getAttribute("aria-posinset") - 1);
    });
  }

  get pageSize() {
    return Math.max(1, Math.floor(this.#box.clientHeight / ROW_HEIGHT) - 1);
  }

  focus() {
    this.#box.focus({ preventScroll: true });
  }

  /** Scrolls just enough to show the selection and a little of what lies around it. */
  reveal() {
    const scale = this.#resize();
    const sight = this.#box.clientHeight;
    const margin = clamp((sight - ROW_HEIGHT) / 2, 0, 2 * ROW_HEIGHT);
    const top = this.#view.index * ROW_HEIGHT;
    const least = ROW_HEIGHT * Math.ceil((top + margin - sight) / ROW_HEIGHT + 1);
    this.#box.scrollTop = clamp(this.#box.scrollTop * scale, Math.min(least, top), top - margin) / scale;
  }

  render() {
    const { rows, index, selected } = this.#view;
    const offset = this.#resize() * this.#box.scrollTop;
    const first = Math.max(0, Math.floor(offset / ROW_HEIGHT) - 4);
    const inSight = rows.slice(first, first + this.pageSize + 10);
    $("#rows").style.transform = `translateY(${this.#box.scrollTop - offset + first * ROW_HEIGHT}px)`;
    $("#rows").replaceChildren(...inSight.map((row, i) => this.#row(row, first + i)));
    if (selected) this.#box.setAttribute("aria-activedescendant", `row-${index}`);
    else this.#box.removeAttribute("aria-activedescendant");
  }

  /** Returns how many pixels of the list each pixel of scrolling covers. */
  #resize() {
    const height = this.#view.rows.length * ROW_HEIGHT;
    $("#extent").style.height = `${Math.min(height, TALLEST)}px`;
    return height > TALLEST ? (height - this.#box.clientHeight) / (TALLEST - this.#box.clientHeight) : 1;
  }

  #row(row, position) {
    const { byScore } = this.#store;
    const [low, high] = [Math.min(0, byScore.at(-1)?.score), byScore[0]?.score];
    const word = element("span.word", withAttributes(element("b", row.word), { lang: "zh" }));
    if (row.verdict === "corrected") word.append(element("span.replacement", row.replacement));
    if (row.kind === "term") word.append(element("span.badge", t("term")));
    const node = element(
      `div.columns.${statusOf(row)}`,
      element("span.rank", row.rank ? whole(row.rank) : row.verdict === "accepted" ? "+" : ""),
      withAttributes(element("span.mark", MARKS[row.verdict] ?? ""), { role: "img", "aria-label": t(statusOf(row)) }),
      word,
      element("span.cut", row.rank ? row.jieba : t("unlisted")),
      element("span.count", whole(row.count)),
      element("span.score", ...(row.rank ? [meter((row.score - low) / (high - low || 1)), scoreText(row.score)] : [])),
    );
    return withAttributes(node, {
      id: `row-${position}`,
      role: "option",
      "aria-selected": position === this.#view.index,
      "aria-posinset": position + 1,
      "aria-setsize": this.#view.rows.length,
    });
  }
}
