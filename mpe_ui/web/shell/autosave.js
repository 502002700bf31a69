// The browser's half of the autosave: see autosave.py.

import * as storage from "./storage.js";

/** @typedef {Omit<import("./storage.js").Card, "tab" | "saved"> & {code: string}} Saved */
/**
 * @typedef {object} Data
 * @property {string} [question] set while a new session waits for the stored work
 * @property {Saved[]} [records] what to store, the open scenario last
 * @property {[string, string | null][]} [values] the named values that the session has changed, as JSON
 * @property {string} [refusal] why the server could not pack the open scenario
 * @property {boolean} [projector]
 */
/** @typedef {import("../shared/component_types.js").Mount<Data>} Mount */

const RETRY_MS = 3000;

/** @type {Mount} */
let mount;
/** The open scenario. It outlives a server restart even where nothing can be stored. @type {Saved | undefined} */
let latest;
/** Names the records that are stored, or on their way. */
let sent = "";
/** The named values that are stored, or on their way. @type {Map<string, string | null>} */
const sentValues = new Map();
let writing = 0;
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

async function storedWork() {
  if (latest) return latest;
  try {
    const cards = await storage.allCards();
    const card = cards.find((card) => card.tab === formerTab) ?? cards[0];
    lastSaved = cards[0]?.saved ?? 0;
    storage.tidy().catch(fail);
    return card && { version: card.version, drawing: card.drawing, code: (await storage.codeOf(card)) ?? "" };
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
  const work = await storedWork();
  const hello = {
    question,
    record: work ?? null,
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

async function save() {
  clearTimeout(retry);
  const records = mount.data.records ?? [];
  const names = records.map((record) => `${record.drawing}/${record.digest}`).join();
  const newRecords = names === sent ? [] : records;
  const newValues = (mount.data.values ?? []).filter(([name, json]) => sentValues.get(name) !== json);
  if (!newRecords.length && !newValues.length) return;
  sent = names;
  for (const [name, json] of newValues) sentValues.set(name, json);
  writing++;
  try {
    const writes = newRecords.map(({ code, ...card }) => {
      lastSaved = Math.max(Date.now(), lastSaved + 1);
      return storage.put({ ...card, tab, saved: lastSaved }, code);
    });
    await Promise.all([...writes, ...newValues.map(([name, json]) => storage.putValue(name, json))]);
    note("tab", tab);
    if (sent) failure = "";
  } catch (error) {
    sent = "";
    for (const [name] of newValues) sentValues.delete(name);
    retry = setTimeout(save, RETRY_MS);
    fail(error);
  }
  writing--;
  show();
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
  badge.dataset.autosave = cause ? "failed" : writing || !sent ? "saving" : "saved";
  badge.hidden = Boolean(mount.data.question);
  label.textContent = cause ? "Not saved" : "Saved";
  const warning =
    cause && `Your work is not being saved. ${cause} Use Share, then Save as a file, to keep it.`;
  if (alarm.textContent !== warning) alarm.textContent = warning;
}

/** @param {Mount} next */
export default function (next) {
  mount = next;
  const { question, records, projector } = next.data;
  if (question) {
    if (question !== answered) answer(question);
  } else {
    note("projector", String(projector));
    latest = records?.at(-1) ?? latest;
    save();
  }
  show();
}
