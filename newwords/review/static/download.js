// The dialog that downloads a dictionary.

import { $, element } from "./dom.js";
import { problemText } from "./notices.js";
import { tally } from "./store.js";
import { t } from "./text.js";

export class Download {
  #form = $("#download form");
  #store;
  #busy = false;

  constructor(store) {
    this.#store = store;
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.#busy) this.#export();
    });
  }

  open() {
    const counts = tally(this.#store.rows);
    $("#scope-kept").textContent = t("scopeKept", counts);
    $("#scope-accepted").textContent = t("scopeAccepted", counts);
    if (!this.#busy) report("");
    $("#download").showModal();
    $("#download :checked").focus();
  }

  async #export() {
    const { host, scope } = this.#form.elements;
    const body = { host: host.value, undecided: scope.value === "kept" };
    this.#busy = true;
    report(t("exporting"));
    try {
      await this.#store.settled();
      const { name, text, remarks } = await this.#store.request("export", { body });
      const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
      Object.assign(element("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      report(t("exported", { name, n: text.split("\n").length - 1 }) + (remarks.length ? t("remarks") : ""), remarks);
    } catch (error) {
      report(problemText(error));
    } finally {
      this.#busy = false;
    }
  }
}

function report(text, remarks = []) {
  $("#download-result").textContent = text;
  $("#remarks").textContent = remarks.join("\n");
  $("#remarks").hidden = !remarks.length;
}
