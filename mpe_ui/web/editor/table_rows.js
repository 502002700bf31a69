// What the table's cells show, and the edit that typing in each of them makes.

/** @import { Edit } from "./edits.js" */
/** @import { EditedScene, EditedAction, EditedOutcome, EditedState } from "./types.js" */

export const COLUMNS = ["Layer", "State", "Action", "Next state", "Probability", "Reward"];

/**
 * @typedef {object} Row
 * @property {string} key
 * @property {EditedState} state
 * @property {EditedAction} action
 * @property {EditedOutcome} [outcome] An action that has none yet has a row too.
 * @property {"state" | "action" | ""} opens What it is the first row of.
 *
 * @typedef {{label: string, value: string, placeholder?: string, edit: (text: string) => Edit}} Cell
 */

/** @param {EditedScene} scene @returns {Row[]} */
export function rowsOf({ states }) {
  return states
    .toSorted((a, b) => a.layer - b.layer)
    .flatMap((state) =>
      state.actions.flatMap((action, place) =>
        (action.outcomes.length ? action.outcomes : [undefined]).map((outcome, line) => {
          const key = JSON.stringify([state.name, action.name, outcome?.index]);
          return { key, state, action, outcome, opens: line ? "" : place ? "action" : "state" };
        }),
      ),
    );
}

/** A name stands only on the first of its rows, so typing there renames it. @param {Row} row @returns {(Cell | null)[]} */
export function cellsOf({ state: { name: state, layer }, action: { name: action }, outcome, opens }) {
  const at = outcome && { state, action, index: outcome.index, to: outcome.to };
  const arrow = `${state}, ${action}${outcome ? `, outcome ${outcome.index + 1}` : ""}`;
  /** @param {string[]} cells @returns {Edit} */
  const first = (...cells) => ({ kind: "AddRows", rows: [["", state, action, ...cells]] });
  return [
    opens === "state"
      ? { label: `Layer of ${state}`, value: String(layer + 1), edit: (text) => ({ kind: "SetLayer", state, text }) }
      : null,
    opens === "state" ? { label: `Name of ${state}`, value: state, edit: (name) => ({ kind: "RenameState", state, name }) } : null,
    opens
      ? { label: `Name of ${state}, ${action}`, value: action, edit: (name) => ({ kind: "RenameAction", state, action, name }) }
      : null,
    {
      label: `Next state of ${arrow}`,
      value: outcome?.to ?? "",
      placeholder: outcome ? "the end" : "",
      edit: (text) => (at ? { kind: "Redirect", ...at, target: text || null, create: true } : first(text, "", "")),
    },
    {
      label: `Probability of ${arrow}`,
      value: outcome && !outcome.shares ? outcome.p : "",
      placeholder: outcome?.shares ? `${outcome.p} (automatic)` : "",
      edit: (text) => (at ? { kind: "SetChance", ...at, text } : first("", text, "")),
    },
    {
      label: `Reward of ${arrow}`,
      value: String(outcome?.reward || ""),
      placeholder: outcome ? "0" : "",
      edit: (text) => (at ? { kind: "SetReward", ...at, text } : first("", "", text)),
    },
  ];
}

/** An action goes with its only outcome, and a state with its ending. @param {Row} row @returns {{label: string, edit: Edit}} */
export function removalOf({ state: { name: state, ends }, action: { name: action, outcomes, more }, outcome }) {
  if (ends) return { label: `Delete the state ${state}`, edit: { kind: "DeleteState", state } };
  if (!outcome || (outcomes.length === 1 && !more)) {
    return { label: `Delete the action ${action} at ${state}`, edit: { kind: "DeleteAction", state, action } };
  }
  const { index, to } = outcome;
  return { label: `Delete outcome ${index + 1} of ${action} at ${state}`, edit: { kind: "DeleteOutcome", state, action, index, to } };
}
