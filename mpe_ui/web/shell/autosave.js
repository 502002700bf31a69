// The browser's half of the autosave: see autosave.py.

import * as shelf from "./storage.js";

/** @typedef {Omit<import("./storage.js").Card, "tab" | "saved"> & {code: string}} Parcel */
/**
 * @typedef {object} Data
 * @property {string} [question] set while a new session waits for the stored work
 * @property {Parcel[]} [parcels] what to store, the open scenario last
 * @property {string} [refusal] why the server could not pack the open scenario
 * @property {boolean} [projector]
 */
/** @typedef {import("../shared/component_types.js").Mount<Data>} Mount */

const RETRY_MS = 3000;

/** @type {Mount} */
let mount;
/** The open scenario. It outlives a server restart even where nothing can be stored. @type {Parcel | undefined} */
let latest;
/** Names the parcels that are stored, or on their way. */
let sent = "";
let progress = "saving";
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
    const cards = await shelf.allCards();
    const card = cards.find((card) => card.tab === formerTab) ?? cards[0];
    lastSaved = cards[0]?.saved ?? 0;
    shelf.tidy().catch(fail);
    return card && { version: card.version, drawing: card.drawing, code: (await shelf.codeOf(card)) ?? "" };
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
    stored: work ?? null,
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
  const parcels = mount.data.parcels ?? [];
  const names = parcels.map((parcel) => `${parcel.drawing}/${parcel.digest}`).join();
  if (!names || names === sent) return;
  sent = names;
  try {
    const writes = parcels.map(({ code, ...card }) => {
      lastSaved = Math.max(Date.now(), lastSaved + 1);
      return shelf.put({ ...card, tab, saved: lastSaved }, code);
    });
    show("saving");
    await Promise.all(writes);
    note("tab", tab);
    if (sent !== names) return;
    failure = "";
    show("saved");
  } catch (error) {
    sent = "";
    retry = setTimeout(save, RETRY_MS);
    fail(error);
  }
}

/** @param {unknown} error */
function fail(error) {
  const full = error instanceof DOMException && error.name === "QuotaExceededError";
  failure = full ? "The browser's storage is full." : "The browser does not let MPE Lab store it.";
  show();
}

/** @param {string} [next] */
function show(next = progress) {
  progress = next;
  if (badge.parentNode !== mount.parentElement) mount.parentElement.append(badge);
  const cause = mount.data.refusal || failure;
  badge.dataset.autosave = cause ? "failed" : progress;
  badge.hidden = Boolean(mount.data.question);
  label.textContent = cause ? "Not saved" : "Saved";
  const warning =
    cause && `Your work is not being saved. ${cause} Use Share, then Save as a file, to keep it.`;
  if (alarm.textContent !== warning) alarm.textContent = warning;
}

/** @param {Mount} next */
export default function (next) {
  mount = next;
  const { question, parcels, projector } = next.data;
  if (question) {
    if (question !== answered) answer(question);
  } else {
    note("projector", String(projector));
    latest = parcels?.at(-1) ?? latest;
    save();
  }
  show();
}
