// The queue of edits on their way to Python. It belongs to the tab, not to a component, so it outlives
// a change of page, and a copy in sessionStorage outlives a reload.

/** @import { Edit, Numbered } from "./types.js" */

/**
 * @typedef {{ack: number, drawing: string, digest: string}} Receipt A version, and the last edit in it.
 * @typedef {{token: string, receipts: Receipt[]}} Account A session's latest receipts, the oldest first.
 */

const STORED = "mpe-lab-edits";
const MOST_IN_BATCH = 200;
const [FIRST_RETRY, SLOWEST_RETRY] = [700, 5000];

class Outbox {
  /** @type {((batch: {token: string, edits: Numbered[], attempt: number}) => void) | null} */
  carrier = null;
  /** Every edit since the oldest receipt. @type {Numbered[]} */
  #journal = [];
  /** @type {Receipt[]} */
  #receipts = [];
  #token = "";
  /** The last edit in the version that this session began with. */
  #base = 0;
  #last = 0;
  #attempt = 0;
  #timer = 0;

  constructor() {
    try {
      const stored = sessionStorage.getItem(STORED);
      if (stored) [this.#journal, this.#receipts, this.#last, this.#token, this.#base] = JSON.parse(stored);
    } catch {
      // Without storage, the queue lasts as long as the page does.
    }
  }

  /** @param {Edit} edit */
  send(edit) {
    this.#journal.push([++this.#last, edit]);
    this.#store();
    this.#schedule(0);
  }

  /** The edits that data acknowledging `ack` does not show yet. @param {{token: string, ack: number}} data */
  pending({ token, ack }) {
    return token === this.#token ? this.#after(Math.max(ack, this.#base)).map(([, edit]) => edit) : [];
  }

  /** @param {Account} account */
  acknowledge({ token, receipts }) {
    if (token !== this.#token) [this.#token, this.#base] = [token, this.#resumeFrom(receipts[0])];
    this.#receipts = receipts.map((receipt) => ({ ...receipt, ack: Math.max(receipt.ack, this.#base) }));
    this.#journal = this.#after(this.#receipts[0].ack);
    this.#store();
  }

  /** Send whatever is waiting, through a courier that has just appeared. */
  resend() {
    this.#schedule(0);
  }

  /** A new session holds the autosaved version. The edits made since that version are owed to it.
   * @param {Receipt} receipt */
  #resumeFrom({ drawing, digest }) {
    const latest = this.#receipts.at(-1);
    if (latest?.drawing !== drawing) return this.#last;
    return (this.#receipts.findLast((old) => old.drawing === drawing && old.digest === digest) ?? latest).ack;
  }

  /** @param {number} ack */
  #after(ack) {
    return this.#journal.filter(([number]) => number > ack);
  }

  /** @param {number} delay */
  #schedule(delay) {
    clearTimeout(this.#timer);
    const post = () => {
      const latest = this.#receipts.at(-1);
      const edits = this.#after(latest?.ack ?? Infinity).slice(0, MOST_IN_BATCH);
      if (!latest || edits.length === 0) return;
      this.carrier?.({ token: this.#token, edits, attempt: ++this.#attempt });
      this.#schedule(Math.min(Math.max(2 * delay, FIRST_RETRY), SLOWEST_RETRY));
    };
    this.#timer = setTimeout(post, delay);
  }

  #store() {
    try {
      sessionStorage.setItem(STORED, JSON.stringify([this.#journal, this.#receipts, this.#last, this.#token, this.#base]));
    } catch {
      // As above.
    }
  }
}

// Each component has its own copy of this module, and all must share one queue.
const shared = /** @type {{mpeLabOutbox?: Outbox}} */ (globalThis);
export const outbox = (shared.mpeLabOutbox ??= new Outbox());
