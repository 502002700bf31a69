// The Draw page's table: a row for each outcome. A cell shows the document, and typing in it makes one edit.

/** @import { Mount } from "../shared/component_types.js" */
/** @import { Edit } from "./edits.js" */
/** @import { Row } from "./table_rows.js" */
/** @import { TableData } from "./types.js" */
import { textButton } from "./card.js";
import { component, Frame } from "./frame.js";
import { previewed } from "./preview.js";
import { cellsOf, COLUMNS, removalOf, rowsOf } from "./table_rows.js";
import { html, iconButton } from "../shared/svg.js";

const HINT = "A row for each outcome. An empty probability shares what the others leave. Add or paste rows in the last one.";

/**
 * What was typed and is not in the document, by cell: it is on its way, or was refused. It outlives the view.
 * @type {Map<string, {number: number, drawing: string, label: string, texts: string[], reason?: string}>}
 */
const typed = new Map();

class Table {
  /** @type {TableData} */
  #data;
  /** @type {Row[]} */
  #rows = [];
  #frame;
  #body;
  #adding;
  #refusals;
  #names;
  /** The field that is being typed in, and the row that it showed then. @type {{input: Element, row: Row} | null} */
  #touched = null;

  /** @param {Mount<TableData>} mount */
  constructor({ parentElement, data }) {
    this.#data = data;
    const frame = (this.#frame = new Frame(parentElement));
    frame.root.classList.add("transitions");
    // A paste makes many edits at once, and the table is drawn after the last.
    let sent = 0;
    frame.onSend = () => {
      const mine = ++sent;
      queueMicrotask(() => mine === sent && this.#render());
    };
    const table = html("table", { "aria-label": "Outcomes" }, html("div", { class: "grid" }, frame.body));
    const head = html("tr", {}, html("thead", {}, table));
    for (const title of COLUMNS) html("th", { scope: "col" }, head, title);
    html("span", { class: "spoken" }, html("th", { scope: "col" }, head), "Changes");
    this.#body = html("tbody", {}, table);
    this.#adding = this.#newRowForm(html("tr", {}, html("tfoot", {}, table)));
    this.#refusals = html("ul", { class: "refusals", "aria-label": "Not applied" }, frame.root);
    this.#names = html("datalist", { id: "next-states" }, frame.root);
  }

  /** @param {TableData} data */
  receive(data) {
    this.#frame.receive((this.#data = data));
    const reasons = new Map(data.refusals);
    for (const [key, entry] of typed) {
      if (entry.reason || entry.number > data.ack) continue;
      entry.reason = reasons.get(entry.number);
      if (!entry.reason) typed.delete(key);
      else if (entry.texts.length > 1 && this.#adding.every(({ value }) => !value)) this.#fill(entry.texts, key);
    }
    this.#render();
  }

  destroy() {
    this.#frame.destroy();
  }

  #render() {
    const adding = this.#frame.pending.some(({ kind }) => kind === "AddRows");
    this.#frame.refresh(adding ? "New rows appear once the server has checked them." : HINT);
    const [before, rows] = [this.#rows, (this.#rows = rowsOf(previewed(this.#data.scene, this.#frame.pending)))];
    // Lines come and go only where the rows differ, so that the one with the focus stays with its row.
    const shorter = Math.min(before.length, rows.length);
    let alike = 0;
    while (alike < shorter && before.at(-1 - alike)?.key === rows.at(-1 - alike)?.key) alike++;
    const lines = this.#body.rows;
    while (lines.length > rows.length) this.#body.deleteRow(shorter - alike);
    while (lines.length < rows.length) this.#newLine(this.#body.insertRow(shorter - alike));
    rows.forEach((row, place) => this.#show(row, lines[place]));
    this.#listRefusals();
  }

  /** @param {Row} row @param {HTMLTableRowElement} line */
  #show(row, line) {
    const cells = cellsOf(row);
    const entries = cells.map((_, column) => typed.get(this.#keyOf(row, column)));
    const own = this.#data.problems.filter(({ state, action }) => state === row.state.name && action === row.action.name);
    const shown = JSON.stringify([cells, entries, own, row.opens]);
    if (line.dataset.shown === shown) return;
    line.dataset.shown = shown;
    line.className = row.opens;
    line.querySelectorAll("input").forEach((input, column) => {
      const [cell, entry] = [cells[column], entries[column]];
      input.hidden = !cell;
      if (!cell) return;
      Object.assign(input, { placeholder: cell.placeholder ?? "", ariaLabel: cell.label, title: entry?.reason ?? "" });
      input.ariaInvalid = String(Boolean(entry?.reason));
      input.dataset.shown = cell.value;
      const text = entry?.texts[0] ?? cell.value;
      if (input !== this.#touched?.input && input.value !== text) input.value = text;
    });
    const [add, remove, flag] = /** @type {HTMLCollectionOf<HTMLElement>} */ (line.cells[COLUMNS.length].children);
    add.title = add.ariaLabel = `Add an outcome to ${row.action.name} at ${row.state.name}`;
    remove.title = remove.ariaLabel = removalOf(row).label;
    flag.textContent = row.opens && own.map(({ brief }) => brief).join(", ");
  }

  /** @param {Row} row @param {number} column */
  #keyOf(row, column) {
    return `${this.#data.drawing} ${column} ${row.key}`;
  }

  /** @param {HTMLTableRowElement} line */
  #newLine(line) {
    const row = () => this.#rows[line.sectionRowIndex];
    COLUMNS.forEach((_, column) => {
      const input = field(line, column);
      const commit = () => {
        if (input !== this.#touched?.input) return;
        const { row } = this.#touched;
        this.#touched = null;
        delete line.dataset.shown;
        const [cell, key, text] = [cellsOf(row)[column], this.#keyOf(row, column), input.value.trim()];
        const earlier = typed.get(key);
        typed.delete(key);
        if (cell && (text !== cell.value || (earlier && !earlier.reason))) this.#send(key, cell.label, [text], cell.edit(text));
        else this.#render();
      };
      input.addEventListener("input", () => (this.#touched ??= { input, row: row() }));
      input.addEventListener("blur", commit);
      input.addEventListener("paste", (event) => {
        const block = pastedBlock(event);
        if (!block) return;
        this.#touched = null;
        delete line.dataset.shown;
        this.#pasteOver(line.sectionRowIndex, column, block);
      });
      input.addEventListener("focus", () => input.list && this.#offerStates(row().state.layer + 1));
      input.addEventListener("keydown", (event) => {
        if (event.key === "Escape") {
          this.#touched = null;
          typed.delete(this.#keyOf(row(), column));
          delete line.dataset.shown;
          return this.#render();
        }
        const arrow = input.list ? 0 : { ArrowDown: 1, ArrowUp: -1 }[event.key];
        const step = event.key === "Enter" ? (event.shiftKey ? -1 : 1) : arrow;
        if (!step || event.isComposing) return;
        event.preventDefault();
        commit();
        const others = [...this.#body.querySelectorAll(`td:nth-child(${column + 1}) input:not([hidden])`)];
        const next = others[others.indexOf(input) + step];
        if (next instanceof HTMLInputElement) enter(next);
      });
    });
    const tools = line.insertCell();
    iconButton(tools, "", "M12 6v12M6 12h12", () => {
      this.#fill(["", row().state.name, row().state.ends ? "" : row().action.name]);
      enter(this.#adding[3]);
    });
    iconButton(tools, "", "M7 7l10 10M17 7L7 17", () => this.#frame.send(removalOf(row()).edit));
    html("span", { class: "fault" }, tools);
  }

  /** Types a block of cells over those from this one on. @param {number} top @param {number} left @param {string[][]} block */
  #pasteOver(top, left, block) {
    const rows = this.#rows.slice(top, top + block.length);
    if (rows.length < block.length || block.some((texts) => left + texts.length > COLUMNS.length)) {
      return this.#frame.say("The pasted cells run past the end of this page of the table. Paste new rows into its last row.");
    }
    // Names change last, since the edits of the other columns go by them.
    for (const column of [5, 4, 3, 2, 0, 1]) {
      rows.forEach((row, place) => {
        const [cell, text] = [cellsOf(row)[column], block[place][column - left]];
        if (!cell || text === undefined) return;
        typed.delete(this.#keyOf(row, column));
        if (text !== cell.value) this.#send(this.#keyOf(row, column), cell.label, [text], cell.edit(text));
      });
    }
    this.#render();
  }

  /** The last row. Enter adds it, and so does leaving it after typing. @param {HTMLTableRowElement} line */
  #newRowForm(line) {
    const inputs = COLUMNS.map((title, column) => {
      const placeholder = ["", "New row: state", "action", "the end", "automatic", "0"][column];
      return Object.assign(field(line, column), { ariaLabel: `${title} of a new row`, placeholder });
    });
    let touched = false;
    /** @param {string[][]} rows */
    const add = (rows) => {
      touched = false;
      typed.delete(line.dataset.key ?? "");
      if (rows.flat().some(Boolean)) {
        const label = rows.length === 1 ? "The new row" : "The pasted text";
        this.#send(`row ${performance.now()}`, label, rows.length === 1 ? rows[0] : [], { kind: "AddRows", rows });
      }
      this.#fill([]);
      this.#render();
    };
    const addTyped = () => add([inputs.map(({ value }) => value.trim())]);
    textButton(line.insertCell(), "Add row", addTyped);
    line.addEventListener("input", () => (touched = true));
    line.addEventListener("focusin", () => {
      const from = this.#rows.find(({ state }) => state.name === inputs[1].value.trim());
      this.#offerStates(from ? from.state.layer + 1 : -1);
    });
    line.addEventListener("focusout", ({ relatedTarget }) => {
      // The focus also leaves when the user turns to another window, perhaps to look a number up.
      const inside = line.matches(":focus-within") || (relatedTarget instanceof Node && line.contains(relatedTarget));
      if (touched && !inside && (document.hasFocus() || document.hidden)) addTyped();
    });
    line.addEventListener("keydown", (event) => {
      if (event.key === "Escape") add([]);
      if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
      addTyped();
      enter(inputs[1]);
    });
    line.addEventListener("paste", (event) => {
      // Cells from a spreadsheet fill the columns from this one on.
      const skipped = Array(inputs.findIndex((input) => input === event.target)).fill("");
      const rows = pastedBlock(event)?.filter((texts) => texts.some(Boolean));
      if (rows) add(rows.map((texts) => [...skipped, ...texts.slice(0, texts.findLastIndex(Boolean) + 1)]));
    });
    return inputs;
  }

  /** Puts these in the last row. @param {string[]} texts @param {string} key of the refusal that they mend */
  #fill(texts, key = "") {
    this.#adding.forEach((input, column) => (input.value = texts[column] ?? ""));
    this.#adding[0].closest("tr")?.setAttribute("data-key", key);
  }

  /** @param {string} key @param {string} label @param {string[]} texts @param {Edit} edit */
  #send(key, label, texts, edit) {
    typed.set(key, { number: this.#frame.send(edit), drawing: this.#data.drawing, label, texts });
  }

  /** @param {number} layer */
  #offerStates(layer) {
    const names = new Set(this.#rows.filter(({ state }) => state.layer === layer).map(({ state }) => state.name));
    this.#names.replaceChildren(...[...names].map((value) => html("option", { value })));
  }

  #listRefusals() {
    const listed = [...typed].filter(([, { drawing, reason }]) => drawing === this.#data.drawing && reason);
    const said = JSON.stringify(listed);
    if (this.#refusals.dataset.said === said) return;
    this.#refusals.dataset.said = said;
    this.#refusals.replaceChildren();
    for (const [key, { label, reason }] of listed) {
      const item = html("li", {}, this.#refusals);
      html("span", { class: "fault" }, item, `${label} is not applied. ${reason}`);
      textButton(item, "Discard", () => {
        typed.delete(key);
        this.#render();
      });
    }
  }
}

/** @param {HTMLTableRowElement} line @param {number} column */
function field(line, column) {
  const input = html("input", { maxlength: 200, autocomplete: "off", spellcheck: "false" }, line.insertCell());
  if (COLUMNS[column] === "Next state") input.setAttribute("list", "next-states");
  return input;
}

/** The cells of a range from a spreadsheet. A single value is left to its field. @param {ClipboardEvent} event */
function pastedBlock(event) {
  const text = (event.clipboardData?.getData("text/plain") ?? "").replace(/\r?\n$/, "");
  if (!/[\t\n]/.test(text)) return null;
  event.preventDefault();
  return text.split("\n").map((line) => line.split("\t").map((cell) => cell.trim()));
}

/** @param {HTMLInputElement} input */
function enter(input) {
  input.focus();
  input.select();
}

export default component((/** @type {Mount<TableData>} */ mount) => new Table(mount));
