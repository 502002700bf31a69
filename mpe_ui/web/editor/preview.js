// Shows edits that Python has not answered yet, so that the next edit can name what they made. It keeps
// names, layers and arrows as Python will, and leaves every check and every number to Python.

/** @import { Edit } from "./edits.js" */
/** @import { EditedScene, EditedState } from "./types.js" */

export const AWAITED = "…";

/** @param {EditedScene} scene @param {Edit[]} edits @returns {EditedScene} */
export function previewed(scene, edits) {
  if (edits.length === 0) return scene;
  const edited = { ...scene, window: { ...scene.window }, states: [...scene.states] };
  for (const edit of edits) preview(edited, edit);
  return edited;
}

/** The first of a1, a2, … that is free. @param {string} stem @param {number} from @param {{name: string}[]} taken */
export function freshName(stem, from, taken) {
  const names = new Set(taken.map(({ name }) => name));
  while (names.has(stem + from)) from++;
  return stem + from;
}

/** @param {string} name @param {{name: string}[]} others */
export function isFree(name, others) {
  return name.trim() !== "" && !others.some((other) => other.name === name);
}

/** A name that Python might refuse is not shown, so later edits never go by it. @param {EditedScene} edited @param {string} name */
export function canRename(edited, name) {
  return edited.window.whole && isFree(name, edited.states);
}

/** @param {EditedScene} edited @param {Edit} edit */
function preview(edited, edit) {
  if (edit.kind === "AddState") return void addState(edited, edit.layer, edit.name, edit.y);
  if (edit.kind === "InsertLayer" || edit.kind === "CopyLayer" || edit.kind === "RemoveLayer") {
    return shiftLayers(edited, edit);
  }
  if (!("state" in edit) || "policy" in edit) return;
  const place = edited.states.findIndex(({ name }) => name === edit.state);
  if (place < 0) return;
  const state = (edited.states[place] = structuredClone(edited.states[place]));
  if (edit.kind === "MoveState") state.y = edit.y;
  else if (edit.kind === "RenameState") {
    if (!canRename(edited, edit.name)) return;
    state.name = edit.name;
    redirect(edited, edit.state, edit.name);
  } else if (edit.kind === "DeleteState") {
    if (state.layer === 0) return;
    edited.states.splice(place, 1);
    redirect(edited, edit.state, undefined);
  } else if (edit.kind === "AddAction") {
    const others = state.ends ? [] : state.actions;
    if (!isFree(edit.action, others) || !aim(edited, state, edit.to, edit.y)) return;
    state.actions = [...others, sureAction(edit.action, edit.to)];
  } else if ("action" in edit) previewAction(edited, state, edit);
  const [only, ...rest] = state.actions;
  const [outcome, ...more] = only.outcomes;
  state.ends = rest.length + more.length === 0 && only.name === "end" && outcome?.to === null && outcome.p === "1";
}

/** @param {EditedScene} edited @param {EditedState} state @param {Extract<Edit, {action: string}>} edit */
function previewAction(edited, state, edit) {
  const action = state.actions.find(({ name }) => name === edit.action);
  if (!action) return;
  const outcome = action.outcomes.find(({ index, to }) => "index" in edit && index === edit.index && to === edit.to);
  if (edit.kind === "AddOutcome") {
    if (!aim(edited, state, edit.to, edit.y)) return;
    const index = action.outcomes.length + (action.more ?? 0);
    action.outcomes.push({ index, to: edit.to, p: index ? AWAITED : "1", reward: 0, shares: true });
  } else if (edit.kind === "RenameAction") {
    if (isFree(edit.name, state.actions)) action.name = edit.name;
  } else if (edit.kind === "DeleteAction") {
    const others = state.actions.filter((other) => other !== action);
    state.actions = others.length ? others : [sureAction("end", null)];
  } else if (outcome && edit.kind === "DeleteOutcome") {
    action.outcomes = action.outcomes.filter((other) => other !== outcome);
    for (const other of action.outcomes) if (other.index > edit.index) other.index--;
  } else if (outcome && edit.kind === "SetChance") {
    Object.assign(outcome, { p: edit.text || AWAITED, shares: !edit.text });
  } else if (outcome && edit.kind === "Redirect") {
    const isNew = edit.create && !edited.states.some(({ name }) => name === edit.target);
    if (aim(edited, state, edit.target, isNew && edited.window.whole ? 0 : undefined)) outcome.to = edit.target;
  }
}

/** @param {string} name @param {string | null} to */
function sureAction(name, to) {
  return { name, outcomes: [{ index: 0, to, p: "1", reward: 0, shares: true }] };
}

/** Whether an arrow from the state can lead there. With a height `y`, its target is added first.
 * @param {EditedScene} edited @param {EditedState} state @param {string | null} to @param {number | undefined} y */
function aim(edited, state, to, y) {
  if (to === null) return true;
  if (y !== undefined) return addState(edited, state.layer + 1, to, y);
  const target = edited.states.find(({ name }) => name === to);
  return target ? target.layer === state.layer + 1 : !edited.window.whole;
}

/** @param {EditedScene} edited @param {number} layer @param {string} name @returns {boolean} whether it could be added */
function addState(edited, layer, name, y = 0) {
  const neighbour = edited.states.find((state) => state.layer === layer);
  if ((neighbour && layer === 0) || layer > edited.layers || !isFree(name, edited.states)) return false;
  edited.states.push({ name, layer, y, ends: true, actions: [sureAction("end", null)] });
  edited.layers = Math.max(edited.layers, layer + 1);
  edited.window.lastLayer = Math.max(edited.window.lastLayer, layer);
  return true;
}

/** Arrows into `from` now go to `to`, or are dropped. @param {EditedScene} edited @param {string} from @param {string | undefined} to */
function redirect(edited, from, to) {
  edited.states = edited.states.map((state) => {
    if (!state.actions.some(({ outcomes }) => outcomes.some((outcome) => outcome.to === from))) return state;
    const actions = state.actions.map((action) => {
      const kept = action.outcomes.filter((outcome) => outcome.to !== from || to !== undefined);
      const outcomes = kept.map((outcome, place) => ({
        ...outcome,
        index: action.more ? outcome.index : place,
        to: outcome.to === from ? (to ?? null) : outcome.to,
      }));
      return { ...action, outcomes };
    });
    return { ...state, actions };
  });
}

/** Makes room, or closes the gap, so that later edits count layers as Python will. @param {EditedScene} edited @param {Extract<Edit, {layer: number}>} edit */
function shiftLayers(edited, { kind, layer }) {
  if (layer > edited.layers || (kind !== "InsertLayer" && layer === edited.layers)) return;
  const second = edited.states.filter((state) => state.layer === 1);
  if (kind === "RemoveLayer" && layer === 0 && (second.length !== 1 || !edited.window.whole)) return;
  const step = kind === "RemoveLayer" ? -1 : 1;
  const first = kind === "InsertLayer" ? layer : layer + 1;
  edited.states = edited.states
    .filter((state) => step > 0 || state.layer !== layer)
    .map((state) => (state.layer < first ? state : { ...state, layer: state.layer + step }));
  edited.layers += step;
  edited.window.lastLayer += step;
}
