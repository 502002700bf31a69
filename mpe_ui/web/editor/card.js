// The small form that opens beside whatever is selected.

/** @import { Edit } from "./edits.js" */
/** @import { CardSpec, Field } from "./types.js" */
/** @import { Point } from "../graph/types.js" */
import { changed, clamp, html, iconButton, shortened, textButton } from "../shared/svg.js";

const MARGIN = 6;

export class Card {
  /** Who opened it. */
  owner = "";
  /** @type {CardSpec | null} */
  #spec = null;
  /** @type {(HTMLInputElement | HTMLSelectElement)[]} */
  #inputs = [];
  /** The fields typed in and not yet committed. @type {Set<number>} */
  #touched = new Set();
  #title = html("strong");
  #problems = html("div");
  #send;
  #onClose;

  /** @param {HTMLElement} parent @param {(edit: Edit) => void} send @param {() => void} onClose */
  constructor(parent, send, onClose) {
    this.#send = send;
    this.#onClose = onClose;
    this.root = html("div", { class: "card", role: "dialog", hidden: "" }, parent);
    this.root.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      this.#touched.clear();
      onClose();
    });
  }

  get open() {
    return this.#spec !== null;
  }

  /** Commits what is half typed, so that clicking away never loses it. */
  flush() {
    for (const place of [...this.#touched]) this.#commit(place);
  }

  hide() {
    this.flush();
    this.#spec = null;
    changed(this, null);
    this.root.hidden = true;
  }

  /** The form is kept while it asks the same things, so that an answer from Python never disturbs typing.
   * @param {CardSpec} spec */
  show(spec, owner = "") {
    this.#spec = spec;
    this.owner = owner;
    if (changed(this, [spec.fields.map((f) => [f.label, f.options]), spec.buttons.map((b) => b.label)])) this.#build(spec);
    this.root.hidden = false;
    this.root.ariaLabel = this.#title.textContent = spec.title;
    spec.fields.forEach(({ value, placeholder, confirm }, place) => {
      const input = this.#inputs[place];
      if (!confirm && !this.#touched.has(place) && input.value !== value) input.value = value;
      if (input instanceof HTMLInputElement) input.placeholder = placeholder ?? "";
    });
    this.#listProblems(spec);
  }

  /** Below the point if there is room, and else above it. @param {Point} at In pixels inside the parent. */
  moveTo(at, clearance = 30) {
    const { offsetWidth: width, offsetHeight: height, parentElement: parent } = this.root;
    if (!parent) return;
    const [right, bottom] = [parent.clientWidth - width - MARGIN, parent.clientHeight - height - MARGIN];
    let [x, y] = [at.x - width / 2, at.y + clearance];
    if (y > bottom) y = at.y - clearance - height;
    if (y < MARGIN) [x, y] = [at.x + clearance < right ? at.x + clearance : at.x - clearance - width, at.y - height / 2];
    this.root.style.left = `${clamp(x, MARGIN, right)}px`;
    this.root.style.top = `${Math.max(Math.min(y, bottom), MARGIN)}px`;
  }

  /** @param {(field: Field) => boolean} wanted */
  focus(wanted = () => true) {
    const input = this.#inputs[this.#spec?.fields.findIndex(wanted) ?? -1];
    input?.focus({ preventScroll: true });
    if (input instanceof HTMLInputElement) input.select();
    return Boolean(input);
  }

  /** @param {CardSpec} spec */
  #build({ fields, buttons, help }) {
    this.flush();
    this.root.replaceChildren();
    const header = html("header", {}, this.root);
    header.append(this.#title);
    iconButton(header, "Close", "M7 7l10 10M17 7L7 17", this.#onClose);
    this.#inputs = fields.map((field, place) => this.#input(field, place));
    if (help) html("p", {}, this.root, help);
    this.#problems = html("div", {}, this.root);
    const row = html("div", { class: "buttons" }, this.root);
    buttons.forEach(({ label, danger }, place) => {
      textButton(row, label, () => this.#spec?.buttons[place].act()).classList.toggle("danger", Boolean(danger));
    });
  }

  /** @param {Field} field @param {number} place */
  #input({ label, options, confirm }, place) {
    const row = html("div", { class: "field" }, this.root);
    html("label", { for: `field-${place}` }, row, label);
    if (options) {
      const select = html("select", { id: `field-${place}` }, row);
      options.forEach((option, value) => html("option", { value }, select, shortened(option, 40)));
      if (confirm) textButton(row, confirm, () => this.#commit(place));
      else select.addEventListener("change", () => this.#commit(place));
      return select;
    }
    const input = html("input", { id: `field-${place}`, maxlength: 200, autocomplete: "off", spellcheck: "false" }, row);
    input.addEventListener("input", () => this.#touched.add(place));
    input.addEventListener("blur", () => this.flush());
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      // Or the key would go on to press the button that gets the focus.
      event.preventDefault();
      this.flush();
      this.#onClose();
    });
    return input;
  }

  /** @param {number} place */
  #commit(place) {
    this.#touched.delete(place);
    this.#spec?.fields[place]?.commit(this.#inputs[place].value.trim());
  }

  /** @param {CardSpec} spec */
  #listProblems({ problems = [] }) {
    if (!changed(this.#problems, problems)) return;
    this.#problems.replaceChildren();
    for (const { message, remedies } of problems.slice(0, 2)) {
      html("p", { class: "fault" }, this.#problems, message);
      const row = html("div", { class: "buttons" }, this.#problems);
      for (const { label, edit } of remedies) textButton(row, label, () => this.#send(edit));
    }
  }
}
