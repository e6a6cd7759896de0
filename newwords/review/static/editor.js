// The dialog that adds a word, or corrects one by moving its ends within a context.

import { $, clamp, element } from "./dom.js";
import { statusOf } from "./store.js";
import { t } from "./text.js";

const UNITS_IN_SIGHT = 9;

export class Editor {
  #dialog = $("#editor");
  #strip = $("#strip");
  #field = $("#spelling");
  #store;
  #detail;
  #onSave = null;
  #contexts = [];
  #shown = 0;
  /** How many units each end lies to the right of where the word has it. */
  #start = 0;
  #end = 0;

  constructor(store, detail) {
    this.#store = store;
    this.#detail = detail;
    this.#strip.addEventListener("keydown", (event) => this.#onKey(event));
    this.#field.addEventListener("input", () => this.#typed());
    this.#dialog.addEventListener("submit", (event) => {
      if (this.#spelling) this.#onSave(this.#spelling);
      else event.preventDefault();
    });
  }

  add(suggestion, onSave) {
    this.#open(t("add"), [], suggestion, onSave);
  }

  /** Opens at once, even if the contexts have yet to come: the next keys are meant for this dialog. */
  async correct(word, suggestion, onSave) {
    const known = this.#detail.known(word);
    this.#open(t("correctTitle", { word }), known?.contexts ?? [], suggestion, onSave);
    const late = !known && (await this.#detail.lookUp(word).catch(() => null));
    if (!late || this.#onSave !== onSave || !this.#dialog.open) return;
    this.#setContexts(late.contexts);
    if (late.contexts.length && this.#spelling === suggestion) this.#strip.focus();
  }

  get #spelling() {
    return this.#field.value.trim();
  }

  #open(title, contexts, suggestion, onSave) {
    this.#onSave = onSave;
    $("#editor-title").textContent = title;
    this.#field.value = suggestion;
    this.#setContexts(contexts);
    this.#dialog.showModal();
    this.#field.select();
    (contexts.length ? this.#strip : this.#field).focus();
  }

  #setContexts(contexts) {
    this.#contexts = contexts;
    this.#shown = this.#start = this.#end = 0;
    this.#strip.hidden = $("#strip-hint").hidden = !contexts.length;
    this.#typed();
  }

  #onKey(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const turn = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (direction && event.shiftKey) this.#move(this.#start + direction, this.#end);
    else if (direction) this.#move(this.#start, this.#end + direction);
    else if (turn) {
      this.#shown = (this.#shown + turn + this.#contexts.length) % this.#contexts.length;
      this.#move(this.#start, this.#end);
    } else if (event.key === "Enter") this.#field.form.requestSubmit();
    else {
      // Typing goes to the field, without a Tab first.
      if (/^(.|Backspace|Process)$/.test(event.key)) this.#field.focus();
      return;
    }
    event.preventDefault();
  }

  #move(start, end) {
    const [left, word, right] = this.#contexts[this.#shown];
    [start, end] = [Math.max(start, -left.length), Math.min(end, right.length)];
    if (start >= word.length + end) return;
    [this.#start, this.#end] = [start, end];
    this.#field.value = [...left, ...word, ...right]
      .slice(left.length + start, left.length + word.length + end)
      .join("");
    this.#render(true);
  }

  /** Shows a context that has what was typed, if the word's contexts have one. */
  #typed() {
    for (const [shown, [left, word, right]] of this.#contexts.entries()) {
      const units = [...left, ...word, ...right];
      const wordEnd = left.length + word.length;
      for (let first = 0; first < wordEnd; first++) {
        let [last, text] = [first, ""];
        while (last < units.length && text.length < this.#spelling.length) text += units[last++];
        if (text && text === this.#spelling && last > left.length) {
          [this.#shown, this.#start, this.#end] = [shown, first - left.length, last - wordEnd];
          return this.#render(true);
        }
      }
    }
    this.#render(false);
  }

  #render(highlighted) {
    if (this.#contexts.length) this.#renderStrip(highlighted);
    this.#describe(this.#spelling);
  }

  #renderStrip(highlighted) {
    const [left, word, right] = this.#contexts[this.#shown];
    const [first, last] = [this.#start, word.length + this.#end];
    const nodes = [...left, ...word, ...right].map((unit, index) => {
      const position = index - left.length;
      const node = element(highlighted && position >= first && position < last ? "mark" : "span", unit);
      node.hidden =
        position !==
        clamp(position, Math.min(first - 1, -UNITS_IN_SIGHT), Math.max(last, word.length + UNITS_IN_SIGHT));
      node.addEventListener("click", () => {
        // A click takes in a unit that is outside the word, and gives up one that is inside.
        if (position < first) this.#move(position, this.#end);
        else if (position >= last) this.#move(first, position + 1 - word.length);
        else if (position - first < last - 1 - position) this.#move(position + 1, this.#end);
        else this.#move(first, position - word.length);
      });
      return node;
    });
    this.#strip.replaceChildren(...nodes);
  }

  async #describe(word) {
    const note = $("#spelling-note");
    if (!word) return note.replaceChildren();
    const text = await this.#detail.lookUp(word).then(
      ({ count }) => (count ? t("occurs", { n: count }) + this.#detail.sampleText : this.#detail.absentText),
      () => "",
    );
    const row = this.#store.byWord.get(word);
    if (word === this.#spelling)
      note.textContent = text + (row ? t("alreadyListed", { status: t(statusOf(row)) }) : "");
  }
}
