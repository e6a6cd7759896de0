// Telling the user what happened: a toast for what worked, and a banner, which stays, for what did not.

import { $ } from "./dom.js";
import { Disconnected } from "./store.js";
import { t } from "./text.js";

const TOAST_MILLISECONDS = 2500;

export const problemText = (error) => (error instanceof Disconnected ? t(error.message) : error.message);

export class Notices {
  #store;
  #timer = 0;
  #unsaved = new Set();
  #reason = "";

  constructor(store) {
    this.#store = store;
    $("#dismiss").addEventListener("click", () => this.dismiss());
  }

  toast(text) {
    $("#toast").textContent = text;
    $("#toast").classList.add("shown");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => $("#toast").classList.remove("shown"), TOAST_MILLISECONDS);
  }

  notSaved(what, error) {
    this.#unsaved.add(what);
    if (error instanceof Disconnected) this.#store.failure = error;
    else this.#reason = error.message;
    this.render();
  }

  /** Returns whether there was anything to dismiss. */
  dismiss() {
    const hadAny = this.#unsaved.size > 0;
    this.#unsaved.clear();
    this.#reason = "";
    this.render();
    return hadAny;
  }

  render() {
    const { failure, unsaved } = this.#store;
    const lost = this.#unsaved.size ? t("notSaved", { what: [...this.#unsaved].join(", ") }) : "";
    const text = lost + (failure ? problemText(failure) : this.#reason);
    if ($("#problem span").textContent !== text) $("#problem span").textContent = text;
    $("#problem").hidden = !text;
    $("#dismiss").hidden = !lost;
    const state = failure ? "disconnected" : unsaved ? "saving" : "saved";
    Object.assign($("#saved"), { className: state, textContent: t(state) });
  }
}
