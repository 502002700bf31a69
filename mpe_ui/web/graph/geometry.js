// From a scene's states to the place of every square, arrow and label. Nothing here touches the page.

/** @import { ActionShape, ArrowShape, Curve, Label, Point } from "./types.js" */
/** @import { Scene, SceneState, Shapes, StateShape } from "./types.js" */
import { badgeAfter, labelAt, placeLabels } from "./labels.js";
import { boxAround, meet, unionOf } from "./plane.js";
import { clamp, shortened } from "../shared/svg.js";

export const LAYER_GAP = 260;
export const STATE_RADIUS = 19;
export const ACTION_SIDE = 13;
const ACTION_GAP = 38;
export const ACTION_OFFSET = 78;
export const ARROWHEAD = 9;
const STUB_LENGTH = 74;
const STUB_GAP = 21;

/** @param {Scene} scene @param {number} lettering Enlarges the labels alone. @returns {Shapes} */
export function shapesOf(scene, lettering = 1) {
  const states = new Map(scene.states.map((state) => [state.name, stateShape(state, lettering)]));
  const actions = [...states.values()].flatMap((shape) => shape.actions);
  for (const action of actions) action.arrows = arrowShapes(action, states, scene);
  const arrows = actions.flatMap((action) => action.arrows);
  const boxes = placeLabels([...states.values()], actions, arrows, lettering);
  for (const { curve } of arrows) boxes.push(boxAround(curve[3], 12, 12));
  return { states, actions, arrows, bounds: unionOf(boxes) };
}

/** @param {SceneState} state @param {number} lettering @returns {StateShape} */
function stateShape(state, lettering) {
  const { y, size = 1 } = state;
  const x = state.layer * LAYER_GAP;
  const radius = STATE_RADIUS * size;
  const ends = state.ends ?? state.actions.length === 0;
  const type = size * lettering;
  const name = labelAt(
    { x, y: y - radius - 11 * type },
    shortened(state.name, lettering > 1.2 ? 13 : 18),
    15 * type,
  );
  /** @type {StateShape} */
  const shape = { state, x, y, size, radius, ends, entered: false, actions: [], name };
  const gap = state.gap ?? ACTION_GAP * size;
  shape.actions = state.actions.map((action, index) => {
    const at = ends
      ? { x, y }
      : { x: x + ACTION_OFFSET, y: y + (index - (state.actions.length - 1) / 2) * gap };
    const small = Math.min(size, gap / ACTION_GAP);
    /** @type {Curve} */
    const stem = [{ x, y }, { x: x + (at.x - x) * 0.6, y }, { x: x + (at.x - x) * 0.45, y: at.y }, at];
    const above = {
      x: at.x - 0.9 * Math.min(action.name.length, 12) * small,
      y: at.y - clamp(0.42 * gap, 16 * small, 23 * small),
    };
    const letters = Math.min(12.5 * small * lettering, Math.max(12.5 * small, 0.4 * gap));
    const label = ends ? undefined : clearOf(name, labelAt(above, shortened(action.name, 12), letters));
    return { ...at, action, from: shape, size: small, stem, arrows: [], name: label };
  });
  const reward = ends && state.actions[0]?.outcomes[0]?.reward;
  if (reward) shape.reward = badgeAfter({ x: x + radius, y }, reward, type);
  if (state.tag)
    shape.tag = labelAt({ x, y }, state.tag, (state.tag.length > 2 ? 11 : 16) * Math.min(type, 1.3 * size));
  if (state.note) shape.note = labelAt({ x, y: y + radius + 10 * type }, state.note, 13 * type);
  return shape;
}

/** The label, moved to the right if it would touch the fixed one. @param {Label} fixed @param {Label} label */
function clearOf(fixed, label) {
  if (!meet(fixed.box, label.box)) return label;
  return labelAt({ x: label.x + fixed.box.right - label.box.left, y: label.y }, label.text, label.size);
}

/** @param {ActionShape} from @param {Map<string, StateShape>} states @param {Scene} scene */
function arrowShapes(from, states, scene) {
  if (from.from.ends) return [];
  const { layer, gap = Infinity } = from.from.state;
  const atEdge = layer === scene.window.lastLayer && layer < scene.layers - 1;
  /** @type {Map<StateShape | undefined, ArrowShape[]>} */
  const bundles = new Map();
  const arrows = from.action.outcomes.map((outcome) => {
    const found = outcome.to === null ? undefined : states.get(outcome.to);
    const target = found?.state.layer === layer + 1 ? found : undefined;
    const loose = atEdge && !found ? "onward" : "dangling";
    const kind = target ? "inner" : outcome.to === null ? "end" : loose;
    /** @type {ArrowShape} */
    const arrow = { outcome, from, target, kind, curve: from.stem };
    bundles.get(target)?.push(arrow) ?? bundles.set(target, [arrow]);
    return arrow;
  });
  for (const [target, bundle] of bundles) {
    // Stubs step aside from the arrows that go on.
    const aside = !target && bundles.size > 1 ? 0.6 * STUB_GAP * from.size : 0;
    const apart = target ? Math.min(34 * from.size, 160 / bundle.length) : STUB_GAP * from.size;
    bundle.forEach((arrow, index) => {
      const offset =
        (index - (bundle.length - 1) / 2) * (target ? apart : Math.min(apart, gap / bundle.length));
      arrow.curve = target ? curveTo(from, target, offset) : stubFrom(from, offset + aside);
    });
    if (target) target.entered = true;
  }
  return arrows;
}

/** Arrows fan out from their square, and arrive level, at one arrowhead. Parallel ones bow apart.
 * @param {Point} from @param {StateShape} target @param {number} bow @returns {Curve} */
function curveTo({ x, y }, target, bow) {
  const tip = { x: target.x - target.radius - ARROWHEAD * target.size, y: target.y };
  const [dx, dy] = [tip.x - x, tip.y - y];
  return [
    { x, y },
    { x: x + 0.4 * dx, y: y + 0.25 * dy + bow },
    { x: x + 0.55 * dx, y: tip.y + 0.7 * bow },
    tip,
  ];
}

/** @param {ActionShape} from @param {number} dy @returns {Curve} */
function stubFrom({ x, y, size }, dy) {
  const length = STUB_LENGTH * clamp(size, 0.7, 1);
  return [
    { x, y },
    { x: x + 0.25 * length, y: y + dy },
    { x: x + 0.4 * length, y: y + dy },
    { x: x + length, y: y + dy },
  ];
}
