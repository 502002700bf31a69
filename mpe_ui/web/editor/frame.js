// What the editors of Draw and Policies share: the bar with undo and redo, the status line and the card.

/** @import { Mount } from "../shared/component_types.js" */
/** @import { Edit } from "./edits.js" */
/** @import { CardSpec, Common } from "./types.js" */
import { mounted } from "../shared/component.js";
import { Card } from "./card.js";
import { queue } from "../shell/edit_queue.js";
import { changed, html, iconButton } from "../shared/svg.js";

/** @template {Common} [Data=Common] */
export class Frame {
  /** Shows the data with the pending edits, and returns a hint on what to do next. @type {(data: any) => string} */
  #render;
  /** Called when an edit is queued. @type {() => void} */
  onSend = () => {};
  /** Called when the user dismisses a card, or another takes its place. @type {() => void} */
  onClose = () => {};
  #noticeShown = false;
  #status;
  #undo;
  #redo;
  #life = new AbortController();
  /** What opened the card, if the graph did not. @type {HTMLElement | null} */
  #opener = null;

  /** @param {Mount<Data>} mount @param {(frame: Frame<Data>) => (data: Data) => string} create */
  constructor({ parentElement, data }, create) {
    this.data = data;
    this.root = parentElement.appendChild(html("div", { class: "editor" }));
    const bar = html("div", { class: "bar" }, this.root);
    this.#status = html("p", { class: "status", role: "status" }, bar);
    this.tools = html("div", { class: "tools" }, bar);
    const [back, forth] = ["M9 5L4 10l5 5M4 10h11a4.5 4.5 0 010 9h-3", "M15 5l5 5-5 5M20 10H9a4.5 4.5 0 000 9h3"];
    this.#undo = iconButton(this.tools, "Undo edit (Ctrl+Z)", back, () => this.send({ kind: "Undo" }));
    this.#redo = iconButton(this.tools, "Redo edit (Ctrl+Shift+Z)", forth, () => this.send({ kind: "Redo" }));
    this.body = html("div", { class: "editor-body" }, this.root);
    this.spoken = html("div", { class: "spoken", "aria-live": "polite" }, this.root);
    this.card = new Card(this.root, (edit) => this.send(edit), () => this.closeCard());
    // Streamlit's own shortcuts, such as R for rerun, must not see what is typed here.
    this.root.addEventListener("keydown", (event) => event.key.length === 1 && event.stopPropagation());
    addEventListener("keydown", (event) => this.#key(event), { capture: true, signal: this.#life.signal });
    // A refusal is told even if the view that made the edit has gone.
    if (!data.notice.refused) queue.noticed = data.notice.number;
    this.#render = create(this);
  }

  destroy() {
    this.#life.abort();
    this.root.remove();
  }

  /** Makes a graph something that keys work on, and ends it with the frame.
   * @param {{root: HTMLElement, destroy: () => void}} graph @param {string} label */
  adopt(graph, label) {
    Object.assign(graph.root, { tabIndex: 0, role: "application", ariaLabel: label });
    this.#life.signal.addEventListener("abort", () => graph.destroy());
  }

  /** @param {Edit} edit */
  send(edit) {
    this.enqueue(edit);
    this.redraw();
  }

  /** For one of many edits, which are drawn together afterwards. @param {Edit} edit @returns {number} its number */
  enqueue(edit) {
    this.#noticeShown = false;
    this.onSend();
    return queue.add(this.data.drawing, edit);
  }

  /** The edits that the latest data does not include. */
  get pending() {
    return queue.pending(this.data);
  }

  /** @param {Data} data */
  receive(data) {
    const { number, text, refused } = data.notice;
    if (changed(this, data.drawing)) this.#noticeShown = false;
    if (number !== queue.noticed) this.say(text, refused);
    queue.noticed = number;
    this.data = data;
    this.root.classList.toggle("projector", data.projector);
    this.redraw();
    return this;
  }

  /** Shown until the next edit. @param {string} text */
  say(text, refused = true) {
    this.#noticeShown = text !== "";
    this.#status.className = `status ${refused ? "fault" : "note"}`;
    this.#status.title = this.#status.textContent = text;
  }

  redraw = () => {
    const hint = this.#render(this.data);
    const waiting = this.pending.length;
    this.root.dataset.pending = String(waiting);
    this.#undo.disabled = !waiting && !this.data.canUndo;
    this.#redo.disabled = !waiting && !this.data.canRedo;
    if (this.#noticeShown) return;
    this.#status.className = "status";
    if (this.#status.textContent !== hint) this.#status.title = this.#status.textContent = hint;
  };

  /** A card under a control, which gets the focus back afterwards.
   * @param {CardSpec} spec @param {HTMLElement} opener @param {Element} under */
  openCard(spec, opener, under = opener) {
    const { left, bottom, width } = under.getBoundingClientRect();
    this.closeCard();
    this.#opener = opener;
    this.card.show(spec);
    this.card.moveTo(this.inside(left + width / 2, bottom), 4);
    if (this.card.focus()) return;
    this.card.root.querySelector(".buttons")?.querySelector("button")?.focus({ preventScroll: true });
  }

  closeCard() {
    const opener = this.card.owner === "" ? this.#opener : null;
    this.card.hide();
    this.onClose();
    opener?.focus({ preventScroll: true });
  }

  /** In pixels inside the root. @param {number} clientX @param {number} clientY */
  inside(clientX, clientY) {
    const { left, top } = this.root.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** Undo and redo work from anywhere on the page but a field with typing of its own to undo.
   * @param {KeyboardEvent} event */
  #key(event) {
    const key = event.key.toLowerCase();
    const [target] = event.composedPath();
    const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
    if (isField && target.value !== target.dataset.shown) return;
    if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    this.send({ kind: key === "y" || event.shiftKey ? "Redo" : "Undo" });
  }
}

/**
 * A component's entry function. `create` fills a new frame, and returns what draws it and gives its hint.
 * @template {Common} Data
 * @param {(frame: Frame<Data>) => (data: Data) => string} create
 */
export function editor(create) {
  return (/** @type {Mount<Data>} */ mount) =>
    mounted(mount.parentElement, (/** @type {Frame<Data> | undefined} */ known) =>
      (known ?? new Frame(mount, create)).receive(mount.data),
    );
}
