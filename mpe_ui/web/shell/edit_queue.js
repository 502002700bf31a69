// The queue of edits on their way to Python. It belongs to the page, not to a component, so it outlives a
// change of view. autosave.js carries the edits, and stores those that Python has not acknowledged.

/** @import { Edit } from "../editor/edits.js" */

/** @typedef {[number, string, Edit]} Numbered An edit, with its number and the drawing that it was made on. */

const MOST_IN_BATCH = 200;
const [FIRST_RETRY, SLOWEST_RETRY] = [700, 5000];

class EditQueue {
  /** @type {(batch: {edits: Numbered[], attempt: number}) => void} */
  post = () => {};
  /** Called when an edit is added. @type {() => void} */
  onAdd = () => {};
  /** The number of the latest edit. */
  last = 0;
  /** The number of the latest notice that an editor has shown. */
  noticed = 0;
  /** An editor's data may be older than the autosave's, so an edit stays a while after it is acknowledged.
   * @type {Numbered[]} */
  #edits = [];
  #ack = 0;
  #attempt = 0;
  #timer = 0;

  /** @param {string} drawing @param {Edit} edit @returns {number} its number */
  add(drawing, edit) {
    this.#edits.push([++this.last, drawing, edit]);
    this.onAdd();
    // At once, so that it goes ahead of the click that ended the typing.
    this.send();
    return this.last;
  }

  /** The edits of a drawing that data acknowledging `ack` does not show yet.
   * @param {{drawing: string, ack: number}} data */
  pending({ drawing, ack }) {
    return this.#edits.filter(([number, own]) => number > ack && own === drawing).map(([, , edit]) => edit);
  }

  get waiting() {
    return this.#ack < this.last;
  }

  /** @param {number} ack */
  acknowledge(ack) {
    this.#ack = ack;
    this.#edits = this.#edits.filter(([number]) => number > ack - MOST_IN_BATCH);
  }

  /** Sends what is waiting, again and again until it is acknowledged. */
  send(pause = FIRST_RETRY) {
    clearTimeout(this.#timer);
    const edits = this.#edits.filter(([number]) => number > this.#ack).slice(0, MOST_IN_BATCH);
    if (edits.length === 0) return;
    this.post({ edits, attempt: ++this.#attempt });
    this.#timer = setTimeout(() => this.send(Math.min(2 * pause, SLOWEST_RETRY)), pause);
  }
}

// Each component has its own copy of this module, and all must share one queue.
const shared = /** @type {{mpeLabEdits?: EditQueue}} */ (globalThis);
export const queue = (shared.mpeLabEdits ??= new EditQueue());
