// The Draw page's table: a row for each outcome. A cell shows the document, and typing in it makes one edit.

/** @import { Frame } from "./frame.js" */
/** @import { Edit } from "./edits.js" */
/** @import { Row } from "./table_rows.js" */
/** @import { TableData } from "./types.js" */
import { editor } from "./frame.js";
import { previewed } from "./preview.js";
import { cellsOf, COLUMNS, removalOf, rowsOf } from "./table_rows.js";
import { changed, html, iconButton, textButton } from "../shared/svg.js";

const HINT = "A row for each outcome. An empty probability shares what the others leave. Add or paste rows in the last one.";

/**
 * What was typed and is not in the document, by cell: it is on its way, or was refused. It outlives the view.
 * @type {Map<string, {number: number, drawing: string, label: string, texts: string[], reason?: string}>}
 */
const typed = new Map();

export default editor((/** @type {Frame<TableData>} */ frame) => {
  /** @type {Row[]} */
  let rows = [];
  /** The field that is being typed in, and the row that it showed then. @type {{input: Element, row: Row} | null} */
  let touched = null;
  frame.root.classList.add("transitions");
  const table = html("table", { "aria-label": "Outcomes" }, html("div", { class: "grid" }, frame.body));
  const head = html("tr", {}, html("thead", {}, table));
  for (const title of COLUMNS) html("th", { scope: "col" }, head, title);
  html("span", { class: "spoken" }, html("th", { scope: "col" }, head), "Changes");
  const body = html("tbody", {}, table);
  const lastLine = html("tr", {}, html("tfoot", {}, table));
  const adding = newRowForm(lastLine);
  const refusals = html("ul", { class: "refusals", "aria-label": "Not applied" }, frame.root);
  const names = html("datalist", { id: "next-states" }, frame.root);

  /** Forgets what Python has made, and keeps the reason for what it has refused. @param {TableData} data */
  function takeAnswers(data) {
    const reasons = new Map(data.refusals);
    for (const [key, entry] of typed) {
      if (entry.reason || entry.number > data.ack) continue;
      entry.reason = reasons.get(entry.number);
      if (!entry.reason) typed.delete(key);
      else if (entry.texts.length > 1 && adding.every(({ value }) => !value)) fill(entry.texts, key);
    }
  }

  /** @param {TableData} data */
  function render(data) {
    const before = rows;
    rows = rowsOf(previewed(data.scene, frame.pending));
    takeAnswers(data);
    // Lines come and go only where the rows differ, so that the one with the focus stays with its row.
    const shorter = Math.min(before.length, rows.length);
    let alike = 0;
    while (alike < shorter && before.at(-1 - alike)?.key === rows.at(-1 - alike)?.key) alike++;
    const lines = body.rows;
    while (lines.length > rows.length) body.deleteRow(shorter - alike);
    while (lines.length < rows.length) newLine(body.insertRow(shorter - alike));
    rows.forEach((row, place) => show(row, lines[place]));
    listRefusals();
    return frame.pending.some(({ kind }) => kind === "AddRows") ? "New rows appear once the server has checked them." : HINT;
  }

  /** @param {Row} row @param {HTMLTableRowElement} line */
  function show(row, line) {
    const cells = cellsOf(row);
    const entries = cells.map((_, column) => typed.get(keyOf(row, column)));
    const own = frame.data.problems.filter(({ state, action }) => state === row.state.name && action === row.action.name);
    if (!changed(line, [cells, entries, own, row.opens])) return;
    line.className = row.opens;
    line.querySelectorAll("input").forEach((input, column) => {
      const [cell, entry] = [cells[column], entries[column]];
      input.hidden = !cell;
      if (!cell) return;
      Object.assign(input, { placeholder: cell.placeholder ?? "", ariaLabel: cell.label, title: entry?.reason ?? "" });
      input.ariaInvalid = String(Boolean(entry?.reason));
      input.dataset.shown = cell.value;
      const text = entry?.texts[0] ?? cell.value;
      if (input !== touched?.input && input.value !== text) input.value = text;
    });
    const [add, remove, flag] = /** @type {HTMLCollectionOf<HTMLElement>} */ (line.cells[COLUMNS.length].children);
    add.title = add.ariaLabel = `Add an outcome to ${row.action.name} at ${row.state.name}`;
    remove.title = remove.ariaLabel = removalOf(row).label;
    flag.textContent = row.opens && own.map(({ brief }) => brief).join(", ");
  }

  /** @param {Row} row @param {number} column */
  function keyOf(row, column) {
    return `${frame.data.drawing} ${column} ${row.key}`;
  }

  /** @param {HTMLTableRowElement} line */
  function newLine(line) {
    const row = () => rows[line.sectionRowIndex];
    COLUMNS.forEach((_, column) => {
      const input = field(line, column);
      /** The line is drawn anew afterwards, whatever its field holds. */
      const endTyping = () => {
        touched = null;
        changed(line, null);
        queueMicrotask(frame.redraw);
      };
      const commit = () => {
        if (input !== touched?.input) return;
        typeIn(touched.row, column, input.value.trim());
        endTyping();
      };
      input.addEventListener("input", () => (touched ??= { input, row: row() }));
      input.addEventListener("blur", commit);
      input.addEventListener("paste", (event) => {
        const block = pastedBlock(event);
        if (!block) return;
        endTyping();
        pasteOver(line.sectionRowIndex, column, block);
      });
      input.addEventListener("focus", () => input.list && offerStates(row().state.layer + 1));
      input.addEventListener("keydown", (event) => {
        if (event.key === "Escape") {
          typed.delete(keyOf(row(), column));
          return endTyping();
        }
        const arrow = input.list ? 0 : { ArrowDown: 1, ArrowUp: -1 }[event.key];
        const step = event.key === "Enter" ? (event.shiftKey ? -1 : 1) : arrow;
        if (!step || event.isComposing) return;
        event.preventDefault();
        commit();
        const others = [...body.querySelectorAll(`td:nth-child(${column + 1}) input:not([hidden])`)];
        const next = others[others.indexOf(input) + step];
        if (next instanceof HTMLInputElement) enter(next);
      });
    });
    const tools = line.insertCell();
    iconButton(tools, "", "M12 6v12M6 12h12", () => {
      fill(["", row().state.name, row().state.ends ? "" : row().action.name]);
      enter(adding[3]);
    });
    iconButton(tools, "", "M7 7l10 10M17 7L7 17", () => frame.send(removalOf(row()).edit));
    html("span", { class: "fault" }, tools);
  }

  /** Types a block of cells over those from this one on. @param {number} top @param {number} left @param {string[][]} block */
  function pasteOver(top, left, block) {
    if (top + block.length > rows.length || block.some((texts) => left + texts.length > COLUMNS.length)) {
      return frame.say("The pasted cells run past the end of this page of the table. Paste new rows into its last row.");
    }
    // Names change last, since the edits of the other columns go by them.
    for (const column of [5, 4, 3, 2, 0, 1]) {
      block.forEach((texts, place) => column - left in texts && typeIn(rows[top + place], column, texts[column - left]));
    }
  }

  /** Text that is the document's own makes an edit only to undo one on its way.
   * @param {Row} row @param {number} column @param {string} text */
  function typeIn(row, column, text) {
    const [cell, key] = [cellsOf(row)[column], keyOf(row, column)];
    const earlier = typed.get(key);
    typed.delete(key);
    if (cell && (text !== cell.value || (earlier && !earlier.reason))) send(key, cell.label, [text], cell.edit(text));
  }

  /** The last row. Enter adds it, and so does leaving it after typing. @param {HTMLTableRowElement} line */
  function newRowForm(line) {
    const inputs = COLUMNS.map((title, column) => {
      const placeholder = ["", "New row: state", "action", "the end", "automatic", "0"][column];
      return Object.assign(field(line, column), { ariaLabel: `${title} of a new row`, placeholder });
    });
    let begun = false;
    /** @param {string[][]} rows */
    const add = (rows) => {
      begun = false;
      typed.delete(line.dataset.key ?? "");
      if (rows.flat().some(Boolean)) {
        const label = rows.length === 1 ? "The new row" : "The pasted text";
        send(`row ${performance.now()}`, label, rows.length === 1 ? rows[0] : [], { kind: "AddRows", rows });
      }
      fill([]);
      frame.redraw();
    };
    const addTyped = () => add([inputs.map(({ value }) => value.trim())]);
    textButton(line.insertCell(), "Add row", addTyped);
    line.addEventListener("input", () => (begun = true));
    line.addEventListener("focusin", () => {
      const from = rows.find(({ state }) => state.name === inputs[1].value.trim());
      offerStates(from ? from.state.layer + 1 : -1);
    });
    line.addEventListener("focusout", ({ relatedTarget }) => {
      // The focus also leaves when the user turns to another window, perhaps to look a number up.
      const inside = line.matches(":focus-within") || (relatedTarget instanceof Node && line.contains(relatedTarget));
      if (begun && !inside && (document.hasFocus() || document.hidden)) addTyped();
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
  function fill(texts, key = "") {
    adding.forEach((input, column) => (input.value = texts[column] ?? ""));
    lastLine.dataset.key = key;
  }

  /** @param {string} key @param {string} label @param {string[]} texts @param {Edit} edit */
  function send(key, label, texts, edit) {
    typed.set(key, { number: frame.enqueue(edit), drawing: frame.data.drawing, label, texts });
  }

  /** @param {number} layer */
  function offerStates(layer) {
    const offered = new Set(rows.filter(({ state }) => state.layer === layer).map(({ state }) => state.name));
    names.replaceChildren(...[...offered].map((value) => html("option", { value })));
  }

  function listRefusals() {
    const listed = [...typed].filter(([, { drawing, reason }]) => drawing === frame.data.drawing && reason);
    if (!changed(refusals, listed)) return;
    refusals.replaceChildren();
    for (const [key, { label, reason }] of listed) {
      const item = html("li", {}, refusals);
      html("span", { class: "fault" }, item, `${label} is not applied. ${reason}`);
      textButton(item, "Discard", () => {
        typed.delete(key);
        frame.redraw();
      });
    }
  }

  return render;
});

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
