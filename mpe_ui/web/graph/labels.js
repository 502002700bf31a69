// Labels, placed so that they neither cover one another nor sit where arrows cross.

/** @import { ActionShape, ArrowShape, Box, Label, Point, StateShape } from "./types.js" */
import { boxAround, meet, pointOn } from "./plane.js";
import { numeral, shortened } from "../shared/svg.js";

const LABEL_CELL = 48;
// Where along its arrow a label is tried, best first.
const CHANCE_SPOTS = [0.36, 0.28, 0.44, 0.2, 0.52, 0.6, 0.68, 0.13, 0.76];
const REWARD_SPOTS = [0.66, 0.58, 0.74, 0.5, 0.42, 0.82, 0.34, 0.26, 0.18];
// In a layer with more arrows than this, every spot is crossed anyway.
const MOST_DODGED = 30;
// Larger probabilities would crowd each other out of a layer with more arrows than this.
const MOST_ENLARGED = 12;
const LINE_SAMPLES = 24;

/** @param {number} reward */
export function rewardText(reward) {
  return (reward > 0 ? "+" : "") + numeral(reward);
}

/** Measuring text would force a layout, so widths are estimated. @param {string} text */
export function widthInEms(text) {
  let width = 0;
  for (const letter of text) width += letter > "⺀" ? 1.05 : /[.,/′ il]/.test(letter) ? 0.36 : 0.6;
  return width;
}

/** @param {Point} at @param {string} text @param {number} size @returns {Label} */
export function labelAt(at, text, size, padding = 0.2) {
  return {
    ...at,
    text,
    size,
    box: boxAround(at, (widthInEms(text) + 2 * padding) * size, (1 + padding) * size),
  };
}

/** A reward's badge, starting at `at`. @param {Point} at @param {number} reward @param {number} size */
export function badgeAfter(at, reward, size) {
  const text = rewardText(reward);
  return labelAt({ x: at.x + (widthInEms(text) / 2 + 0.9) * 13 * size, y: at.y }, text, 13 * size, 0.45);
}

/** A long decimal is rounded; the tooltip has it in full. @param {string} chance */
function chanceText(chance) {
  return (chance.length > 5 || chance.includes("e")) && Number.isFinite(Number(chance))
    ? numeral(Number(chance))
    : shortened(chance, 10);
}

/**
 * Gives each probability and reward the clearest free spot on its arrow. A probability that finds
 * none is left to the arrow's tooltip. Returns every box that is taken.
 * @param {StateShape[]} states @param {ActionShape[]} actions @param {ArrowShape[]} arrows @param {number} lettering
 */
export function placeLabels(states, actions, arrows, lettering) {
  const taken = new TakenBoxes();
  for (const state of states) {
    taken.add(boxAround(state, 2 * state.radius, 2 * state.radius)).add(state.name.box);
    for (const label of [state.reward, state.note]) if (label) taken.add(label.box);
  }
  for (const action of actions) {
    if (action.name) taken.add(action.name.box).add(boxAround(action, 15 * action.size, 15 * action.size));
  }
  /** @type {ArrowShape[][]} */
  const layers = [];
  for (const arrow of arrows) (layers[arrow.from.from.state.layer] ??= []).push(arrow);
  layers.forEach((layer) => labelLayer(layer, taken, lettering));
  return taken.all;
}

/** @param {ArrowShape[]} arrows @param {TakenBoxes} taken @param {number} lettering */
function labelLayer(arrows, taken, lettering) {
  const lines = (arrows.length <= MOST_DODGED ? arrows : []).map((arrow) => ({
    arrow,
    points: Array.from({ length: LINE_SAMPLES }, (_, index) => pointOn(arrow.curve, index / LINE_SAMPLES)),
  }));
  /** @param {ArrowShape} own @param {number[]} spots @param {string} text @param {number} size @param {number} padding */
  const clearest = (own, spots, text, size, padding) => {
    let best;
    /** @type {typeof lines} */
    let fewest = [];
    for (const t of spots) {
      const label = labelAt(
        pointOn(own.curve, t),
        text,
        size * Math.min(own.from.size, own.target?.size ?? 1),
        padding,
      );
      if (!taken.isFree(label.box)) continue;
      const { left, top, right, bottom } = label.box;
      const inside = (/** @type {Point} */ { x, y }) =>
        x > left - 2 && x < right + 2 && y > top - 2 && y < bottom + 2;
      const crossing = lines.filter(({ arrow, points }) => arrow !== own && points.some(inside));
      if (!best || crossing.length < fewest.length) [best, fewest] = [label, crossing];
      if (!fewest.length) break;
    }
    (own.crossedBy ??= []).push(...fewest.map(({ arrow }) => arrow));
    return best;
  };
  const paying = arrows.filter(({ outcome }) => outcome.reward);
  // Where most arrows pay, smaller badges leave room for the probabilities.
  const [badgeSize, padding] = paying.length > 6 ? [10.5, 0.3] : [13 * lettering, 0.45];
  for (const arrow of paying) {
    const { outcome, target, curve, from } = arrow;
    const text = rewardText(outcome.reward);
    arrow.reward = target
      ? (clearest(arrow, REWARD_SPOTS, text, badgeSize, padding) ??
        labelAt(pointOn(curve, 0.5), text, 4, padding))
      : badgeAfter(curve[3], outcome.reward, from.size * Math.min(lettering, 1.15));
    taken.add(arrow.reward.box);
  }
  for (const arrow of arrows) {
    const { action } = arrow.from;
    if (arrow.outcome.p === "1" && action.outcomes.length === 1 && !action.more) continue;
    arrow.p = clearest(
      arrow,
      arrow.target ? CHANCE_SPOTS : [0.74, 0.6],
      chanceText(arrow.outcome.p),
      12.5 * (arrows.length > MOST_ENLARGED ? 1 : lettering),
      0.2,
    );
    if (arrow.p) taken.add(arrow.p.box);
  }
}

class TakenBoxes {
  /** @type {Box[]} */
  all = [];
  /** @type {Map<number, Box[]>} */
  #cells = new Map();

  /** @param {Box} box */
  add(box) {
    this.all.push(box);
    for (const cell of cellsUnder(box)) this.#cells.get(cell)?.push(box) ?? this.#cells.set(cell, [box]);
    return this;
  }

  /** @param {Box} box */
  isFree(box) {
    return !cellsUnder(box).some((cell) => this.#cells.get(cell)?.some((other) => meet(box, other)));
  }
}

/** @param {Box} box */
function cellsUnder({ left, top, right, bottom }) {
  const cells = [];
  for (let column = Math.floor(left / LABEL_CELL); column * LABEL_CELL <= right; column++) {
    for (let row = Math.floor(top / LABEL_CELL); row * LABEL_CELL <= bottom; row++)
      cells.push(row * 8192 + column);
  }
  return cells;
}
