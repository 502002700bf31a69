// The pieces on the board: tokens, dice and trails. Sizes are in the drawing's units, before any boost.

/** @import { Curve, Point } from "../graph/types.js" */
/** @import { Policy } from "./types.js" */
import { pointOn } from "../graph/plane.js";
import { svg } from "../shared/svg.js";

/** Up to this many policies each has its own token. More travel as one token with a count. */
export const MOST_TOKENS = 8;
const TOKEN_RADIUS = 10;
const TOKEN_PITCH = 18;
const DIE_SIDE = 21;
const MOST_MISSES = 50;
const TRAIL_SAMPLES = 18;
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** How the members of one group stand together. */
export class Huddle {
  /** @param {number[]} members @param {boolean} apart Whether each has its own token. @param {boolean} flat */
  constructor(members, apart, flat) {
    const count = apart ? members.length : 1;
    this.members = members;
    this.apart = apart;
    this.rows = count > (flat ? 3 : 2) ? 2 : 1;
    this.columns = Math.ceil(count / this.rows);
    const side = 2 * radiusOf(apart ? 1 : members.length);
    this.width = side + (this.columns - 1) * TOKEN_PITCH;
    this.height = side + (this.rows - 1) * TOKEN_PITCH;
  }

  /** A member's offset from the centre. @param {number} policy @returns {Point} */
  slot(policy) {
    if (!this.apart) return { x: 0, y: 0 };
    const index = this.members.indexOf(policy);
    const row = Math.floor(index / this.columns);
    const inRow = Math.min(this.columns, this.members.length - row * this.columns);
    return {
      x: ((index % this.columns) - (inRow - 1) / 2) * TOKEN_PITCH,
      y: (row - (this.rows - 1) / 2) * TOKEN_PITCH,
    };
  }
}

/** @param {number} count */
export function radiusOf(count) {
  return count === 1 ? TOKEN_RADIUS : TOKEN_RADIUS + 1.3 * Math.log2(count) + 1;
}

/** The colour of one policy or of equal ones. A mixed group has the accent colour.
 * @param {number[]} members @param {Policy[]} policies */
export function colourOf(members, policies) {
  const { twin, colour } = policies[members[0]];
  return members.every((k) => policies[k].twin === twin) ? colour : "var(--accent)";
}

/** @param {Element} parent @param {number[]} members @param {Policy[]} policies */
export function tokenPiece(parent, members, policies) {
  const colour = colourOf(members, policies);
  const token = svg("g", { class: colour.startsWith("var") ? "token mixed" : "token" }, parent);
  const radius = radiusOf(members.length);
  const text = members.length === 1 ? policies[members[0]].tag : `×${members.length}`;
  const size = Math.min(1.25 * radius, (2.9 * radius) / [...text].length);
  svg("circle", { r: radius }, token).style.fill = colour;
  svg("text", { y: 0.35 * size, "font-size": size }, token, text);
  return token;
}

/**
 * A die for each draw, whose face is the number of the outcome. Too many to show are counted instead.
 * @param {Element} parent @param {number[]} faces From 0. @param {string} note
 * @param {number} misses Episodes that failed to reach the state, each shown as a cross.
 */
export function dicePiece(parent, faces, note, misses) {
  const dice = svg("g", { class: "dice" }, parent);
  const shown = faces.slice(0, 4);
  for (const [index, face] of [...shown.entries()].reverse()) {
    const die = svg("g", { class: "die", transform: `translate(${index * 9} ${index * 3})` }, dice);
    svg("rect", { x: -DIE_SIDE / 2, y: -DIE_SIDE / 2, width: DIE_SIDE, height: DIE_SIDE, rx: 5 }, die);
    const pips = PIPS[face % 6]?.map(
      (cell) => `M${((cell % 3) - 1) * 5} ${(Math.floor(cell / 3) - 1) * 5}h0`,
    );
    svg("path", { d: pips?.join("") ?? "M-4-4l8 8m0-8l-8 8" }, die);
  }
  if (misses) tallyPiece(dice, note, misses);
  else if (note) svg("text", { x: 4 * shown.length, y: 26 + 2 * shown.length, "font-size": 15 }, dice, note);
  return dice;
}

/** A card beside a die, with a cross for each episode that missed.
 * @param {Element} parent @param {string} note @param {number} misses */
function tallyPiece(parent, note, misses) {
  const crosses = Array.from(
    { length: Math.min(misses, MOST_MISSES) },
    (_, index) => `M${7 + (index % 10) * 9} ${24 + Math.floor(index / 10) * 9}l5 5m0-5l-5 5`,
  );
  const card = svg("g", { class: "tally", transform: "translate(16 8)" }, parent);
  svg("rect", { width: 100, height: 27 + 9 * Math.ceil(crosses.length / 10), rx: 6 }, card);
  svg("text", { x: 50, y: 17, "font-size": 14 }, card, note);
  svg("path", { class: "misses", d: crosses.join("") }, card);
}

/** A line that runs beside a curve, like one line of several on a metro map.
 * @param {Element} parent @param {Curve} curve @param {number} aside @param {number} width @param {string} colour */
export function trailPiece(parent, curve, aside, width, colour) {
  const points = Array.from({ length: TRAIL_SAMPLES + 1 }, (_, index) => {
    const [before, here, after] = [-0.1, 0, 0.1].map((nudge) =>
      pointOn(curve, (index + nudge) / TRAIL_SAMPLES),
    );
    const length = Math.hypot(after.x - before.x, after.y - before.y) || 1;
    const [x, y] = [
      here.x - (aside * (after.y - before.y)) / length,
      here.y + (aside * (after.x - before.x)) / length,
    ];
    return `${x.toFixed(1)} ${y.toFixed(1)}`;
  });
  const trail = svg(
    "path",
    { class: "trail", d: `M${points.join("L")}`, pathLength: 1, "stroke-width": width },
    parent,
  );
  trail.style.stroke = colour;
  return trail;
}
