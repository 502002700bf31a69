// The browser's store of drawings, in IndexedDB. Its names and fields are a stored format: only add to them.

/**
 * What the list of recent scenarios shows. The scenario itself is stored apart, under the same key.
 * @typedef {object} Card
 * @property {number} version of this record
 * @property {string} tab the only tab that writes the record
 * @property {string} drawing
 * @property {number} saved milliseconds since 1970
 * @property {string} title
 * @property {string} summary
 * @property {string} digest equal for equal scenarios
 * @property {boolean} example whether it is an example without edits, which can be made again
 * @property {import("../editor/edits.js").Edit[]} [edits] made since, and not acknowledged by the server
 */

const DATABASE = "mpe-lab";
const STORES = ["cards", "codes"];
// Named values lie among the codes, under keys that no card has.
const VALUES = "values/";
const PATIENCE_MS = 10_000;
const SPARE_COPY_MS = 7 * 24 * 3600 * 1000;

/** @type {IDBDatabase | null} */
let database = null;

/** @returns {Promise<IDBDatabase>} */
function connect() {
  return new Promise((resolve, reject) => {
    // No version is asked for, so that a database which a later MPE Lab upgraded still opens.
    const request = indexedDB.open(DATABASE);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      const opened = request.result;
      opened.onclose = opened.onversionchange = () => {
        opened.close();
        database = null;
      };
      resolve((database = opened));
    };
    setTimeout(() => reject(new Error("The browser's storage does not answer.")), PATIENCE_MS);
  });
}

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(cards: IDBObjectStore, codes: IDBObjectStore) => IDBRequest<T>} act
 * @returns {Promise<T>} the request's result, once the whole transaction is safe
 */
async function transact(mode, act) {
  const transaction = (database ?? (await connect())).transaction(STORES, mode);
  const request = act(transaction.objectStore("cards"), transaction.objectStore("codes"));
  // Committing at once lets a write land even if the page closes next.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @param {Card} card */
const keyOf = (card) => `${card.tab}/${card.drawing}`;

/** @returns {Promise<Card[]>} newest first */
export async function allCards() {
  const found = await transact("readonly", (cards) => cards.getAll());
  return found.sort((a, b) => b.saved - a.saved);
}

/** `Record` of autosave.py. @param {Card} card */
export async function recordOf(card) {
  const code = await transact("readonly", (_, codes) => codes.get(keyOf(card)));
  return { version: card.version, drawing: card.drawing, edits: card.edits ?? [], code: code ?? "" };
}

/**
 * Stores all of these or none.
 * @param {(Card & {code: string})[]} records
 * @param {[string, string | null][]} values the JSON text of each, or null to remove it
 */
export function write(records, values) {
  return transact("readwrite", (cards, codes) => {
    for (const { code, ...card } of records) {
      codes.put(code, keyOf(card));
      cards.put(card, keyOf(card));
    }
    for (const [name, json] of values) {
      if (json === null) codes.delete(VALUES + name);
      else codes.put({ name, json }, VALUES + name);
    }
    return cards.count();
  });
}

/** @param {Card} card */
export function remove(card) {
  return transact("readwrite", (cards, codes) => {
    codes.delete(keyOf(card));
    return cards.delete(keyOf(card));
  });
}

/** @returns {Promise<Record<string, string>>} the JSON text of each named value */
export async function allValues() {
  const range = IDBKeyRange.bound(VALUES, `${VALUES}\uffff`);
  const records = await transact("readonly", (_, codes) => codes.getAll(range));
  return Object.fromEntries(records.map(({ name, json }) => [name, json]));
}

/**
 * Cards that hold the same scenario, or the same example, in groups. The order is kept.
 * @param {Card[]} cards
 */
export function grouped(cards) {
  /** @type {Map<string, Card[]>} */
  const groups = new Map();
  for (const card of cards) {
    const name = JSON.stringify([card.example ? card.title : card.digest, card.edits ?? []]);
    groups.set(name, [...(groups.get(name) ?? []), card]);
  }
  return [...groups.values()];
}

/** Drops old spare copies. The newest of each group stays until the user removes it. */
export async function tidy() {
  const spare = grouped(await allCards()).flatMap((group) => group.slice(1));
  await Promise.all(spare.filter((card) => Date.now() - card.saved > SPARE_COPY_MS).map(remove));
}
