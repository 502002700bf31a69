// The room that each layer needs. Every label has a slot of its own, so none can cover another:
//
//      name        action      p  reward
//       ( )--+-------[ ]--+--0.6--(+1)---.   .--->
//            |            '--0.4------.   \ /
//      state  bend   stem  fan    rows  \  X  crossing
//
// Arrows cross in the last column alone, and nothing is written there. "Along" is the way that the layers
// run, which is down the page on a phone, and "across" is the other way.

/** @import { Extent, Form, Lettering, SceneAction, SceneState } from "./types.js" */
import { chanceText, lettering, rewardText } from "./labels.js";
import { most, total } from "./plane.js";

export const RADIUS = 16;
export const SIDE = 11;
export const ARROWHEAD = 8;
/** How far an arrow that ends the episode runs on after its labels. */
export const STUB = 8;
const ROW = 16;
// Across: between the rows of an action, between actions, and between states.
const [ROW_GAP, ACTION_GAP, STATE_GAP] = [1.5, 5, 6];
const NARROWEST_CROSSING = 20;

/** @typedef {ReturnType<typeof measureLayer>} LayerSizes */
/** @typedef {ReturnType<typeof measureState>} StateSizes */
/** @typedef {ReturnType<typeof measureAction>} ActionSizes */

/** @param {Form} form @param {Extent} [extent] */
export function alongOf({ down }, extent) {
  return (down ? extent?.height : extent?.width) ?? 0;
}

/** @param {Form} form @param {Extent} [extent] */
export function acrossOf({ down }, extent) {
  return (down ? extent?.width : extent?.height) ?? 0;
}

/** Whether actions' names head their rows, and do not lie over their stems. @param {Form} form */
export function headed({ short, pieces }) {
  return short && !pieces;
}

/** @param {SceneAction} action @param {Form} form */
function measureAction(action, form) {
  const { family, pieces } = form;
  const certain = action.outcomes.length === 1 && action.outcomes[0].p === "1" && !action.more;
  const rows = action.outcomes.map((outcome) => {
    const p = certain ? undefined : lettering("chance", chanceText(outcome.p), family);
    const reward = outcome.reward ? lettering("reward", rewardText(outcome.reward), family) : undefined;
    return { outcome, p, reward, across: Math.max(ROW, acrossOf(form, p), acrossOf(form, reward)) + ROW_GAP };
  });
  const more = action.more
    ? lettering("action", `+${action.more.toLocaleString("en")} hidden`, family)
    : undefined;
  const name = lettering("action", action.name, family);
  const spread = total(rows.map(({ across }) => across)) + acrossOf(form, more);
  // How far the name stands from the stem, and how far the player may push it with an active set.
  const lift = Math.max(SIDE, headed(form) ? spread : 0) / 2;
  const pushed = Math.max(lift, acrossOf(form, pieces?.set) / 2);
  const before = Math.max(spread / 2, pushed + acrossOf(form, name)) + ACTION_GAP / 2;
  const after = Math.max(spread / 2, pushed) + ACTION_GAP / 2;
  return { action, name, rows, more, spread, lift, before, after };
}

/** @param {SceneState} state @param {Form} form */
function measureState(state, form) {
  const ends = state.ends ?? state.actions.length === 0;
  const prize = ends && state.actions[0]?.outcomes[0]?.reward;
  const actions = ends ? [] : state.actions.map((action) => measureAction(action, form));
  const spread = total(actions.map(({ before, after }) => before + after));
  // The state stands midway between its first square and its last.
  const middle = actions.length ? (actions[0].before + spread - actions[actions.length - 1].after) / 2 : 0;
  /** @type {(kind: "note" | "reward", text: string | 0 | false | undefined) => Lettering | undefined} */
  const optional = (kind, text) => (text ? lettering(kind, text, form.family) : undefined);
  return {
    state,
    ends,
    name: lettering("state", state.name, form.family),
    note: optional("note", state.note),
    reward: optional("reward", prize && rewardText(prize)),
    actions,
    spread,
    middle,
    /** Of its actions. Below 1 in a squeezed layer. */
    size: 1,
  };
}

/**
 * A layer that is wider than `room` is squeezed into it. The widest fans of actions shrink first, then the circles, and
 * their names last. The camera hides labels that have become too small, until the user zooms in.
 * @param {SceneState[]} layer From the top. @param {Form} form
 */
export function measureLayer(layer, form, room = Infinity) {
  const states = layer.map((state) => measureState(state, form));
  const nameRoom =
    most(states.map(({ name, note }) => acrossOf(form, name) + acrossOf(form, note))) + STATE_GAP;
  let [nameSize, radius] = [1, RADIUS];
  let body = Math.max(radius, acrossOf(form, form.pieces?.group) / 2);
  const blocks = () =>
    states.map(({ name, note, middle, spread, size }) => ({
      before: Math.max(body + (acrossOf(form, name) + STATE_GAP / 2) * nameSize, middle * size),
      after: Math.max(body + (acrossOf(form, note) + STATE_GAP / 2) * nameSize, (spread - middle) * size),
    }));
  const breadth = () => total(blocks().map(({ before, after }) => before + after));
  const squeezed = breadth() > room;
  if (squeezed) {
    const pitch = (0.85 * room) / states.length;
    nameSize = Math.min(pitch / (nameRoom + 8), 1);
    body = radius = Math.min((pitch - nameRoom * nameSize) / 2, RADIUS);
    for (let widest = room; breadth() > room; widest *= 0.95)
      for (const state of states) state.size = Math.min(widest / state.spread, 1);
  }
  return {
    states,
    squeezed,
    nameSize,
    radius,
    body,
    blocks: blocks(),
    breadth: breadth(),
    ...columnsOf(states, form, nameSize, radius),
    air: airOf(states),
  };
}

/** What a layer would take along on top of its length, to look its best. Arrows that may cross need the most.
 * @param {StateSizes[]} states */
function airOf(states) {
  const rows = states.flatMap(({ actions }) => actions.flatMap(({ rows }) => rows));
  const onward = rows.flatMap(({ outcome }) => outcome.to ?? []);
  const targets = new Set(onward).size;
  const crossing = targets > 1 ? onward.length - targets : 0;
  return rows.length ? 14 + 4 * Math.min(onward.length, 10) + 7 * Math.min(crossing, 10) : 0;
}

/** Where each column ends, from the middle of the states.
 * @param {StateSizes[]} states @param {Form} form @param {number} nameSize @param {number} radius */
function columnsOf(states, form, nameSize, radius) {
  const along = (/** @type {(Extent | undefined)[]} */ extents) =>
    most(extents.map((one) => alongOf(form, one)));
  const actions = states.flatMap(({ actions, size }) => actions.map((action) => ({ ...action, size })));
  const rows = actions.flatMap(({ rows, size }) => rows.map((row) => ({ ...row, size })));
  /** @template {{size: number}} Part @param {Part[]} parts @param {(part: Part) => Extent | undefined} label */
  const longest = (parts, label) => most(parts.map((part) => alongOf(form, label(part)) * part.size));
  const { set, group, die = 0 } = form.pieces ?? {};
  const half = Math.max(
    radius,
    (along(states.flatMap(({ name, note }) => [name, note])) * nameSize) / 2,
    along([group]) / 2,
  );
  // In a squeezed layer the player writes the names of the actions in play, at full size.
  const names = set ? along(actions.map(({ name }) => name)) : longest(actions, ({ name }) => name);
  const bend = half + (states.some((state) => state.actions.length > 1) ? 12 : 2);
  const stem = headed(form) ? 0 : Math.max(names - SIDE, 0);
  const square = Math.max(bend + stem + SIDE / 2, half + 1 + along([set]) - die / 2);
  const fanning = 2 * Math.sqrt(most(actions.map(({ spread, size }) => (spread - ROW - ROW_GAP) * size)));
  const fan = square + Math.max(SIDE / 2 + 3, die / 2) + fanning;
  const chances =
    fan +
    Math.max(
      longest(rows, ({ p }) => p),
      longest(actions, ({ more }) => more),
    );
  const rewards = chances + longest(rows, ({ reward }) => reward) + 3;
  const stops = rows.some(({ outcome }) => outcome.to === null);
  const labels = Math.max(rewards + (stops ? STUB : 0), headed(form) ? square - SIDE / 2 + names : 0);
  const prizes = states
    .filter(({ ends }) => ends)
    .map(({ reward }) => alongOf(form, reward) * nameSize + die + 4);
  // An end state's reward and die come after it, and tokens whose episode has ended rest after their arrow.
  const ended = prizes.length ? Math.max(radius, along([group]) / 2) + 3 + most(prizes) : half;
  const resting = stops ? along([group]) + 4 : 0;
  const crossing = Math.max(actions.length ? labels : 0, ended, half);
  const onward = rows.some(({ outcome }) => outcome.to !== null) ? NARROWEST_CROSSING : 0;
  return {
    lead: Math.max(half, radius + ARROWHEAD * nameSize),
    half,
    bend,
    square,
    fan,
    chances,
    rewards,
    crossing,
    length: crossing + Math.max(onward, resting),
  };
}
