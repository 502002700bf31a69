// The browser's half of the autosave: see autosave.py. It also carries the queue of edits, from every page.

import { queue } from "./edit_queue.js";
import * as storage from "./storage.js";
import { FIELDS, focused } from "../shared/keys.js";

/** @typedef {Omit<import("./storage.js").Card, "tab" | "saved"> & {code: string}} Saved */
/**
 * @typedef {object} Data
 * @property {string} [question] set while a new session waits for the stored work
 * @property {Saved[]} [records] what to store, the open scenario last
 * @property {number} [ack] the number of the last edit in them
 * @property {[string, string | null][]} [values] the named values that the session has changed, as JSON
 * @property {string} [refusal] why the server could not pack the open scenario
 * @property {boolean} [projector]
 */
/** @typedef {import("../shared/component_types.js").Mount<Data>} Mount */

const RETRY_MS = 3000;

/** @type {Mount} */
let mount;
/** The last data with a scenario. It outlives a server restart even where nothing can be stored. @type {Data} */
let latest = {};
/** For the records, and for each value, what is stored or on its way there. @type {Map<string, string | null>} */
const written = new Map();
let writing = 0;
/** The field whose text has not been handed on yet. @type {Element | null} */
let typedIn = null;
let lastSaved = 0;
let answered = "";
let failure = "";
let retry = 0;

const badge = document.createElement("div");
const label = badge.appendChild(document.createElement("span"));
const alarm = badge.appendChild(document.createElement("p"));
label.title = "Your work is kept in this browser, and nowhere else.";
alarm.setAttribute("role", "alert");

/**
 * A note that lasts as long as the tab. Where storage is barred there are none, and saving says so.
 * @param {string} name
 * @param {string} [value] to put in its place
 */
function note(name, value) {
  try {
    const before = sessionStorage.getItem(`mpe-lab/${name}`);
    if (value !== undefined) sessionStorage.setItem(`mpe-lab/${name}`, value);
    return before;
  } catch {
    return null;
  }
}

// A duplicated tab inherits the notes of a page that is still open. It reads that tab's work and writes
// under a name of its own. After a reload the page before has closed, and its name is free to use.
const formerTab = note("tab");
const reloaded = note("page", "open") === "closed";
const tab = (reloaded && formerTab) || crypto.getRandomValues(new Uint32Array(3)).join("-");
addEventListener("pagehide", () => note("page", "closed"));
addEventListener("pageshow", () => note("page", "open"));

/** The latest records, each with the edits that it lacks. */
function records() {
  const { records = [], ack = 0 } = latest;
  return records.map((record) => ({ ...record, edits: queue.pending({ drawing: record.drawing, ack }) }));
}

async function storedRecord() {
  if (latest.records) return records().at(-1);
  try {
    const cards = await storage.allCards();
    const card = cards.find((card) => card.tab === note("tab")) ?? cards[0];
    lastSaved = cards[0]?.saved ?? 0;
    storage.tidy().catch(fail);
    return card && (await storage.recordOf(card));
  } catch (error) {
    fail(error);
  }
}

/** What the address asks to open. Taking it out of the address is what applies it only once. */
function takeFromAddress() {
  const address = new URL(location.href);
  const link = address.hash.startsWith("#s=") ? address.hash : null;
  const example = address.searchParams.get("example");
  if (link) address.hash = "";
  if (example !== null) address.searchParams.delete("example");
  history.replaceState(history.state, "", address);
  return { link, example };
}

/** @param {string} question */
async function answer(question) {
  answered = question;
  const hello = {
    question,
    ack: queue.last,
    record: (await storedRecord()) ?? null,
    values: await storage.allValues().catch(() => ({})),
    projector: note("projector") === "true",
    ...takeFromAddress(),
  };
  // A trigger can be lost to another rerun, so it is repeated until the session stops asking.
  for (let pause = RETRY_MS; mount.data.question === question; pause *= 2) {
    mount.setTriggerValue("hello", hello);
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

addEventListener("hashchange", () => {
  if (location.hash.startsWith("#s=") && !mount.data.question) {
    mount.setTriggerValue("link", takeFromAddress().link);
  }
});

/** Whether this is news, which it is only once. @param {string} key @param {string | null} content */
function isNew(key, content) {
  return written.get(key) !== content && written.set(key, content);
}

async function save() {
  clearTimeout(retry);
  // A reload opens the newest record, so any change, even a return to a stored drawing, ends by writing the open one.
  const all = records();
  const state = JSON.stringify(all.map(({ drawing, digest, edits }) => [drawing, digest, edits]));
  const drawings = all.length && isNew("records", state) ? all : [];
  const values = (latest.values ?? []).filter(([name, json]) => isNew(`/${name}`, json));
  if (drawings.length + values.length === 0) return show();
  writing++;
  show();
  try {
    const stamp = () => (lastSaved = Math.max(Date.now(), lastSaved + 1));
    await storage.write(drawings.map((record) => ({ ...record, tab, saved: stamp() })), values);
    note("tab", tab);
    if (written.size) failure = "";
  } catch (error) {
    written.clear();
    retry = setTimeout(save, RETRY_MS);
    fail(error);
  }
  writing--;
  show();
}

// Text in a field is not saved until it is entered, and the label must not say otherwise.
for (const type of ["input", "keydown", "focusout"]) {
  const track = (/** @type {Event} */ event) => {
    const { key, ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
    const field = focused();
    if (type === "input") typedIn = field?.matches(FIELDS) ? field : null;
    else if (field !== typedIn || key === "Escape" || (key === "Enter" && (field?.localName === "input" || ctrlKey || metaKey))) typedIn = null;
    show();
  };
  addEventListener(type, track, { capture: true });
}

/** @param {unknown} error */
function fail(error) {
  const full = error instanceof DOMException && error.name === "QuotaExceededError";
  failure = full ? "The browser's storage is full." : "The browser does not let MPE Lab store it.";
  show();
}

function show() {
  if (badge.parentNode !== mount.parentElement) mount.parentElement.append(badge);
  const cause = mount.data.refusal || failure;
  badge.dataset.autosave = cause ? "failed" : writing || typedIn?.isConnected || !latest.records ? "saving" : "saved";
  badge.hidden = Boolean(mount.data.question);
  label.textContent = cause ? "Not saved" : "Saved";
  const warning =
    cause && `Your work is not being saved. ${cause} Use Share, then Save as a file, to keep it.`;
  if (alarm.textContent !== warning) alarm.textContent = warning;
}

/** @param {Mount} next */
export default function (next) {
  const arrived = mount?.parentElement !== next.parentElement || mount.data.question;
  mount = next;
  const { question, ack = 0, projector } = next.data;
  if (question) {
    if (question !== answered) answer(question);
    return show();
  }
  note("projector", String(projector));
  latest = next.data;
  queue.post = (batch) => mount.setStateValue("batch", batch);
  queue.onAdd = save;
  queue.acknowledge(ack);
  if (arrived) queue.send();
  save();
}
