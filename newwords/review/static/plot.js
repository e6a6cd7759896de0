// Scores by rank, coloured by what was decided, with a cut-off that can be dragged.

import { $, clamp, shape } from "./dom.js";
import { tally } from "./store.js";
import { figure, t, whole } from "./text.js";

const MARGIN = { left: 34, right: 8, top: 6, bottom: 18 };
const BAR_WIDTH = 5;
// In a longer list the few words that matter would be a sliver, so its best ranks get more of the width.
const LONGEST_EVEN_AXIS = 300;
// One decision among a bar's hundreds of words should still show.
const THINNEST_BAND = 2;

export class Plot {
  threshold = 0;
  #svg = $("#plot");
  #field = $("#threshold");
  #store;
  #view;
  #width = 0;
  #height = 0;

  constructor(store, view, onPick) {
    this.#store = store;
    this.#view = view;
    new ResizeObserver(([{ contentRect }]) => {
      this.#width = contentRect.width - MARGIN.left - MARGIN.right;
      this.#height = contentRect.height - MARGIN.top - MARGIN.bottom;
      this.render();
    }).observe(this.#svg);
    const pick = ({ clientX }) => {
      const share = (clientX - this.#svg.getBoundingClientRect().left - MARGIN.left) / this.#width;
      const row = store.byScore[clamp(Math.floor(this.#positionAt(share)), 0, store.byScore.length - 1)];
      if (!row) return;
      this.setThreshold(row.score);
      onPick(row);
    };
    this.#svg.addEventListener("pointerdown", (event) => {
      this.#svg.setPointerCapture(event.pointerId);
      pick(event);
    });
    this.#svg.addEventListener("pointermove", (event) => this.#svg.hasPointerCapture(event.pointerId) && pick(event));
    this.#field.addEventListener("input", () => {
      if (Number.isFinite(this.#field.valueAsNumber)) this.threshold = this.#field.valueAsNumber;
      this.render();
    });
  }

  setThreshold(score) {
    this.#field.value = this.threshold = score;
    this.render();
  }

  /** How the words that score at least `score` stand. */
  tallyAbove(score) {
    const { byScore } = this.#store;
    const end = byScore.findIndex((row) => row.score < score);
    return tally(end < 0 ? byScore : byScore.slice(0, end));
  }

  render() {
    const rows = this.#store.byScore;
    const above = this.tallyAbove(this.threshold);
    $("#cutoff-text").textContent = t("above", { ...above, total: above.all });
    if (!rows.length || this.#width <= 0) return this.#svg.replaceChildren();
    const [low, high] = [Math.min(0, rows.at(-1).score), rows[0].score];
    const bottom = MARGIN.top + this.#height;
    const y = (score) => bottom - (this.#height * (score - low)) / (high - low || 1);
    const cut = this.#x(above.all);
    const selected = rows.indexOf(this.#view.selected);
    this.#svg.replaceChildren(
      shape("rect", { class: "above", x: MARGIN.left, y: 0, width: cut - MARGIN.left, height: bottom }),
      ...[low, (low + high) / 2, high].flatMap((score) => [
        shape("line", { class: "grid", x1: MARGIN.left, x2: this.#x(rows.length), y1: y(score), y2: y(score) }),
        shape(
          "text",
          { x: MARGIN.left - 5, y: y(score) + 3, "text-anchor": "end" },
          figure(Number(score.toPrecision(2))),
        ),
      ]),
      ...this.#bars(y, bottom),
      ...this.#ticks().map((rank) =>
        shape("text", { x: this.#x(rank - 0.5), y: bottom + 13, "text-anchor": "middle" }, whole(rank)),
      ),
      shape("path", { class: "handle", d: `M${cut} ${bottom}V6l-4-6h8l-4 6` }),
      ...(selected < 0 ? [] : [shape("circle", { cx: this.#x(selected + 0.5), cy: y(rows[selected].score), r: 3.5 })]),
    );
  }

  get #power() {
    return this.#store.byScore.length > LONGEST_EVEN_AXIS ? 2 : 1;
  }

  #positionAt(share) {
    return this.#store.byScore.length * clamp(share, 0, 1) ** this.#power;
  }

  #x(position) {
    return MARGIN.left + this.#width * (position / this.#store.byScore.length) ** (1 / this.#power);
  }

  #bars(y, bottom) {
    const paths = { accepted: "", rejected: "", undecided: "" };
    const count = Math.ceil(this.#width / BAR_WIDTH);
    for (let bar = 1, start = 0; bar <= count; bar++) {
      const end = Math.round(this.#positionAt(bar / count));
      if (end === start) continue;
      const rows = this.#store.byScore.slice(start, end);
      const counts = tally(rows);
      const [left, width] = [this.#x(start), Math.max(1, this.#x(end) - this.#x(start) - 1)];
      const top = y(rows[rows.length >> 1].score);
      let base = bottom;
      for (const status of Object.keys(paths).filter((name) => counts[name])) {
        const share = ((bottom - top) * counts[status]) / rows.length;
        const height = status === "undecided" ? Math.max(0, base - top) : Math.max(THINNEST_BAND, share);
        paths[status] += `M${left} ${base}h${width}v${-height}h${-width}z`;
        base -= height;
      }
      start = end;
    }
    return Object.entries(paths).map(([status, d]) => shape("path", { class: status, d }));
  }

  /** Round ranks, far enough apart to read. */
  #ticks() {
    const { length } = this.#store.byScore;
    const ticks = [1];
    for (let power = 1; power <= length; power *= 10) {
      for (const rank of [1, 2, 5].map((digit) => digit * power)) {
        const x = this.#x(rank);
        if (x - this.#x(ticks.at(-1)) > 44 && x < this.#x(length) - 16) ticks.push(rank);
      }
    }
    return ticks;
  }
}
