// All that is known of the selected word.

import { $, element, meter, withAttributes } from "./dom.js";
import { statusOf } from "./store.js";
import { evidenceName, figure, percent, scoreText, t } from "./text.js";

const REMEMBERED = 200;

export class Detail {
  #store;
  #view;
  #onExtend;
  #answers = new Map();
  #fetching = false;
  #drawn = null;

  constructor(store, view, onExtend) {
    this.#store = store;
    this.#view = view;
    this.#onExtend = onExtend;
  }

  /** Resolves to the word's contexts, neighbours and cuts. */
  async lookUp(word) {
    if (!this.#answers.has(word)) {
      const answer = await this.#store.request("word", { query: { text: word } });
      if (this.#answers.size >= REMEMBERED) this.#answers.delete(this.#answers.keys().next().value);
      this.#answers.set(word, answer);
    }
    return this.#answers.get(word);
  }

  /** The answer that `lookUp` would give, if it has come already. */
  known(word) {
    return this.#answers.get(word);
  }

  get absentText() {
    return t(this.#store.about.isSample ? "absentFromSample" : "absent");
  }

  get sampleText() {
    return this.#store.about.isSample ? t("sampled", { n: this.#store.about.characters }) : "";
  }

  forget() {
    this.#answers.clear();
    this.#drawn = null;
  }

  render() {
    const row = this.#view.selected;
    $("#detail").hidden = !row;
    if (!row) return;
    this.#heading(row);
    if (row === this.#drawn) return;
    this.#evidence(row);
    const answer = this.#answers.get(row.word);
    $("#cards").setAttribute("aria-busy", !answer);
    this.#drawn = answer ? row : null;
    if (answer) {
      this.#neighbours(row.word, answer);
      this.#cuts(row.word, answer);
      this.#contexts(answer);
      $("#cards").scrollTop = 0;
    }
    this.#fetchAhead();
  }

  // The selected word and the next, one request at a time: a held arrow key then builds up no backlog.
  async #fetchAhead() {
    if (this.#fetching) return;
    const { rows, index } = this.#view;
    const row = rows.slice(index, index + 2).find(({ word }) => !this.#answers.has(word));
    if (!row) return;
    this.#fetching = true;
    const found = await this.lookUp(row.word).catch(() => null); // The store reports a lost server.
    this.#fetching = false;
    if (!found && this.#view.selected === rows[index]) return;
    if (this.#drawn === this.#view.selected) this.#fetchAhead();
    else this.render();
  }

  #heading(row) {
    $("#headword").textContent = row.word;
    const status = t(row.verdict ?? "undecided", { word: row.replacement });
    const notes = [row.kind === "term" && "term", !row.rank && "unlisted", row.marked && !row.verdict && "marked"];
    $("#badges").replaceChildren(
      element(`span.badge.${statusOf(row)}`, status),
      ...notes.filter(Boolean).map((key) => element("span.badge", t(key))),
    );
    $("#facts").textContent = t(row.rank ? "facts" : "unlistedFacts", {
      rank: row.rank,
      score: scoreText(row.score),
      n: row.count,
    });
  }

  /** Figures have unlike scales, so each bar shows where the word stands in the list. */
  #evidence(row) {
    const lines = [];
    for (const [name, column] of this.#store.evidence) {
      const value = column[row.rank - 1] ?? null;
      if (value === null) continue;
      let higher = 0;
      for (let i = 0; i < column.length; i++) if (column[i] !== null && column[i] > value) higher++;
      const share = 1 - higher / column.length;
      const line = element(
        "div.figure",
        element("span", evidenceName(name)),
        meter(share),
        element("span", figure(value)),
      );
      lines.push(withAttributes(line, { title: t("percentile", { share: percent(share) }) }));
    }
    $("#evidence").replaceChildren(...(lines.length ? lines : [element("p.note", t("noEvidence"))]));
  }

  #neighbours(word, answer) {
    const side = (name, extended) => {
      const lines = answer[name].map(([unit, share]) => {
        const label = unit ? withAttributes(element("span", unit), { lang: "zh" }) : element("span.note", t("wall"));
        const line = element(
          unit ? "button.figure" : "div.figure",
          label,
          meter(share),
          element("span", percent(share)),
        );
        line.title = unit ? t("extendHint", { word: extended(unit) }) : t("wallHint");
        if (unit) line.addEventListener("click", () => this.#onExtend(extended(unit)));
        return line;
      });
      return element(`div.${name}`, element("h4", t(name)), ...lines);
    };
    const sides = [side("left", (unit) => unit + word), side("right", (unit) => word + unit)];
    $("#neighbours").replaceChildren(...(answer.count ? sides : [element("p.note", this.absentText)]));
  }

  #cuts(word, { cuts }) {
    const line = (name, lead, tokens) => {
      let end = 0;
      const nodes = tokens.map((token) => {
        const start = end;
        end += token.length;
        const touches = start < lead.length + word.length && end > lead.length;
        return element(!touches ? "span" : token === word ? "span.whole" : "span.piece", token);
      });
      return element(
        `div.${name}`,
        element("span.note", t(name)),
        withAttributes(element("span.tokens", ...nodes), { lang: "zh" }),
      );
    };
    const pair = ({ lead, before, after }) => element("div", line("before", lead, before), line("after", lead, after));
    $("#cuts").replaceChildren(...cuts.map(pair));
  }

  #contexts({ contexts, count, example }) {
    $("#context-count").textContent = count ? t("shown", { shown: contexts.length, n: count }) + this.sampleText : "";
    const lines = contexts.map((context) => {
      const [left, word, right] = context.map((units) => units.join(""));
      return element(
        "div.context",
        element("span", element("bdi", left)),
        element("mark", word),
        element("span", element("bdi", right)),
      );
    });
    $("#contexts").replaceChildren(...(count ? lines : [element("p.note", this.absentText), element("p", example)]));
  }
}
