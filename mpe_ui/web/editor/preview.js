// Shows edits that Python has not answered yet. It only sketches them: Python checks and computes.

/** @import { Draft, DraftState, Edit } from "./types.js" */

export const AWAITED = "…";

/** @param {Draft} scene @param {Edit[]} edits @returns {Draft} */
export function previewed(scene, edits) {
  if (edits.length === 0) return scene;
  const draft = { ...scene, window: { ...scene.window }, states: [...scene.states] };
  for (const edit of edits) sketch(draft, edit);
  return draft;
}

/** The first of a1, a2, … that is free. @param {string} stem @param {number} from @param {string[]} taken */
export function freshName(stem, from, taken) {
  const names = new Set(taken);
  while (names.has(stem + from)) from++;
  return stem + from;
}

/** @param {Draft} draft @param {Edit} edit */
function sketch(draft, edit) {
  if (edit.kind === "AddState") return addState(draft, edit.layer, edit.name, edit.y ?? 0);
  if (edit.kind.endsWith("Layer")) return shiftLayers(draft, edit);
  const place = draft.states.findIndex(({ name }) => name === edit.state);
  if (place < 0) return;
  const state = (draft.states[place] = structuredClone(draft.states[place]));
  if (edit.kind === "MoveState") state.y = edit.y;
  else if (edit.kind === "RenameState") {
    if (!canRename(draft, edit.name)) return;
    state.name = edit.name;
    redirect(draft, edit.state, edit.name);
  } else if (edit.kind === "DeleteState") {
    if (state.layer === 0) return;
    draft.states.splice(place, 1);
    redirect(draft, edit.state, undefined);
  } else if (edit.kind === "AddAction") {
    if (state.ends) state.actions = [];
    state.ends = false;
    state.actions.push({ name: edit.action, outcomes: [] });
    sketchAction(draft, state, { ...edit, kind: "AddOutcome" });
  } else sketchAction(draft, state, edit);
}

/** A name that Python might refuse is not shown, so later edits never go by it. @param {Draft} draft @param {string} name */
export function canRename(draft, name) {
  return draft.window.whole && name.trim() !== "" && !draft.states.some((state) => state.name === name);
}

/** @param {Draft} draft @param {DraftState} state @param {Edit} edit */
function sketchAction(draft, state, edit) {
  const action = state.actions.find(({ name }) => name === edit.action);
  if (!action) return;
  const outcome = action.outcomes.find(({ index }) => index === edit.index);
  if (edit.kind === "AddOutcome") {
    if (edit.y !== undefined) addState(draft, state.layer + 1, edit.to, edit.y);
    const index = action.outcomes.length + (action.more ?? 0);
    action.outcomes.push({ index, to: edit.to, p: index ? AWAITED : "1", reward: 0, shares: true });
  } else if (edit.kind === "RenameAction") {
    if (edit.name.trim() && !state.actions.some(({ name }) => name === edit.name)) action.name = edit.name;
  } else if (edit.kind === "DeleteAction") {
    state.actions = state.actions.filter((other) => other !== action);
    state.ends = state.actions.length === 0;
  } else if (edit.kind === "DeleteOutcome") {
    action.outcomes = action.outcomes.filter((other) => other !== outcome);
    for (const other of action.outcomes) if (other.index > edit.index) other.index--;
  } else if (outcome && edit.kind === "SetChance") {
    Object.assign(outcome, { p: edit.text || AWAITED, shares: !edit.text });
  } else if (outcome && edit.kind === "Redirect") outcome.to = edit.target;
}

/** @param {Draft} draft @param {number} layer @param {string} name @param {number} y */
function addState(draft, layer, name, y) {
  const neighbour = draft.states.find((state) => state.layer === layer);
  if (neighbour && layer === 0) return;
  draft.states.push({ name, layer, y, size: neighbour?.size, ends: true, actions: [] });
  draft.layers = Math.max(draft.layers, layer + 1);
  draft.window.lastLayer = Math.max(draft.window.lastLayer, layer);
}

/** Arrows into `from` now go to `to`, or are dropped. @param {Draft} draft @param {string} from @param {string | undefined} to */
function redirect(draft, from, to) {
  draft.states = draft.states.map((state) => {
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

/** Makes room, or closes the gap, so that later edits count layers as Python will. @param {Draft} draft @param {Edit} edit */
function shiftLayers(draft, { kind, layer }) {
  if (kind === "RemoveLayer" && layer === 0) return;
  const step = kind === "RemoveLayer" ? -1 : 1;
  const first = kind === "InsertLayer" ? layer : layer + 1;
  draft.states = draft.states
    .filter((state) => step > 0 || state.layer !== layer)
    .map((state) => (state.layer < first ? state : { ...state, layer: state.layer + step }));
  draft.layers += step;
  draft.window.lastLayer += step;
}
