// The words and decisions, kept in step with the server. A row shows a decision at once, and loses it if saving fails.

const POLL_MILLISECONDS = 1000;

/** A failure to reach this review's server. The message is a key of the interface's text. */
export class Disconnected extends Error {}

export const searchable = (text) => text.normalize("NFKC").toLowerCase();

function newRow(word, score, count, kind, jieba = "", rank = 0) {
  return {
    word,
    score,
    count,
    kind,
    jieba,
    rank, // From 1; 0 for a word that only the decisions have.
    length: [...word].length,
    key: searchable(word),
    marked: false,
    verdict: null,
    savedVerdict: null,
    replacement: null,
    unsaved: 0,
  };
}

export const statusOf = (row) => (row.verdict === "corrected" ? "rejected" : (row.verdict ?? "undecided"));

export function tally(rows) {
  let accepted = 0;
  let undecided = 0;
  for (const row of rows) {
    if (row.verdict === null) undecided++;
    else if (row.verdict === "accepted") accepted++;
  }
  return { all: rows.length, undecided, accepted, rejected: rows.length - accepted - undecided };
}

export class Store {
  about = null;
  /** The list's rows in its own order, and by falling score. */
  listed = [];
  byScore = [];
  /** Those, and the decided words that the list lacks. A new array whenever its members change. */
  rows = [];
  byWord = new Map();
  evidence = new Map();
  undo = null;
  redo = null;
  unsaved = 0;
  failure = null;
  #unlisted = new Set();
  #identity = null;
  #revision = 0;
  #queue = Promise.resolve();

  constructor({ onChange, onReload }) {
    this.onChange = onChange;
    this.onReload = onReload;
  }

  async request(path, { query = {}, body } = {}) {
    const parameters = new URLSearchParams(this.about ? { ...query, review: this.about.review } : query);
    const options = body && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    };
    let response, answer;
    try {
      response = await fetch(`api/${path}?${parameters}`, options);
      answer = await response.json();
    } catch {
      throw new Disconnected("offline");
    }
    if (response.status === 409) throw new Disconnected("otherReview");
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }

  /** Keeps up with other tabs, and with the word list on disk. */
  async watch() {
    await this.#inTurn(() => this.#exchange("changes")).catch((error) => {
      this.failure = error;
      this.onChange();
    });
    setTimeout(() => this.watch(), POLL_MILLISECONDS);
  }

  /** Resolves to the step that the server took, if any. `row` shows `body.verdict` meanwhile. */
  async save(path, body = {}, row = null) {
    this.unsaved++;
    if (row) Object.assign(row, { verdict: body.verdict, unsaved: row.unsaved + 1 });
    this.onChange();
    try {
      return await this.#inTurn(() => this.#exchange(path, body));
    } finally {
      this.unsaved--;
      if (row && --row.unsaved === 0) row.verdict = row.savedVerdict;
      this.onChange();
    }
  }

  /** Resolves once all that was asked for so far is saved, or has failed. */
  settled() {
    return this.#queue;
  }

  // One at a time, so that the server sees key presses in their order.
  #inTurn(task) {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #exchange(path, body) {
    const outcome = this.about && (await this.request(path, { query: { since: this.#revision }, body }));
    const recovered = this.failure !== null;
    const replaced =
      !outcome ||
      outcome.stamp !== this.about.stamp ||
      outcome.identity !== this.#identity ||
      outcome.revision < this.#revision;
    if (replaced) await this.#load();
    else this.#apply(outcome);
    this.failure = null;
    if (replaced) this.onReload(Boolean(outcome));
    else if (!body && (recovered || outcome.decisions.length)) this.onChange();
    return outcome?.step;
  }

  async #load() {
    const [columns, changes] = await Promise.all([this.request("words"), this.request("changes")]);
    const { word, score, count, kind, jieba, evidence, marked, ...about } = columns;
    this.about = about;
    this.rows = this.listed = word.map((text, i) => newRow(text, score[i], count[i], kind[i], jieba[i], i + 1));
    this.byScore = [...this.listed].sort((a, b) => b.score - a.score);
    this.byWord = new Map(this.listed.map((row) => [row.word, row]));
    for (const text of marked) this.byWord.get(text).marked = true;
    this.evidence = new Map(evidence);
    this.#unlisted = new Set();
    this.#apply(changes);
  }

  #apply({ identity, revision, decisions, undo, redo }) {
    let regrouped = false;
    for (const [word, verdict, replacement, score, count, kind] of decisions) {
      if (verdict && !this.byWord.has(word)) this.byWord.set(word, newRow(word, score, count, kind));
      const row = this.byWord.get(word);
      if (!row) continue;
      Object.assign(row, { savedVerdict: verdict, replacement });
      if (!row.unsaved) row.verdict = verdict;
      if (row.rank) continue;
      regrouped = true;
      if (verdict) {
        this.#unlisted.add(row);
      } else {
        this.#unlisted.delete(row);
        this.byWord.delete(word);
      }
    }
    if (regrouped) this.rows = this.#merged();
    this.#identity = identity;
    this.#revision = revision;
    this.undo = undo;
    this.redo = redo;
  }

  /** A correction follows the word that it corrects. Other unlisted words go where their scores put them. */
  #merged() {
    const loose = new Set(this.#unlisted);
    const corrections = new Map();
    for (const row of this.listed) {
      const correction = row.replacement && this.byWord.get(row.replacement);
      if (loose.delete(correction)) corrections.set(row, correction);
    }
    const waiting = [...loose].sort((a, b) => a.score - b.score);
    const rows = [];
    for (const row of this.listed) {
      while (waiting.length && waiting.at(-1).score >= row.score) rows.push(waiting.pop());
      rows.push(row);
      if (corrections.has(row)) rows.push(corrections.get(row));
    }
    return rows.concat(waiting.reverse());
  }
}
