// The pieces on the board: tokens, dice and trails. Sizes are in the drawing's units.

/** @import { Curve, Pieces, Point } from "../graph/types.js" */
/** @import { Policy } from "./types.js" */
import { TYPE_SIZE } from "../graph/labels.js";
import { RADIUS } from "../graph/measure.js";
import { most, polylineOf } from "../graph/plane.js";
import { svg } from "../shared/svg.js";

/** Up to this many policies each has its own token. More travel as one token with a count. */
export const MOST_TOKENS = 8;
/** The side of a die, and the height of a token. */
export const PIECE = 19;
/** Between the edge of an active set and what it holds. */
export const PADDING = 3;
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {string} text */
function widthFor(text) {
  return Math.max(PIECE, 0.68 * TYPE_SIZE * [...text].length + 5);
}

/** @param {number[]} members @param {Policy[]} policies */
function textOf(members, policies) {
  return members.length === 1 ? policies[members[0]].tag : `×${members.length}`;
}

/** How the tokens of one group stand together. */
export class Cluster {
  /** @param {number[]} members @param {Policy[]} policies @param {boolean} flat Prefer a single row. */
  constructor(members, policies, flat) {
    /** The members of each token. */
    this.tokens = policies.length <= MOST_TOKENS ? members.map((k) => [k]) : [members];
    this.rows = this.tokens.length > (flat ? 4 : 2) ? 2 : 1;
    this.columns = Math.ceil(this.tokens.length / this.rows);
    this.pitch = most(this.tokens.map((token) => widthFor(textOf(token, policies)))) - 1;
    this.width = this.columns * this.pitch + 1;
    this.height = this.rows * (PIECE - 1) + 1;
  }

  /** The offset of a member's token from the centre. @param {number} policy @returns {Point} */
  offset(policy) {
    const index = this.tokens.findIndex((token) => token.includes(policy));
    const row = Math.floor(index / this.columns);
    const inRow = Math.min(this.columns, this.tokens.length - row * this.columns);
    return {
      x: ((index % this.columns) - (inRow - 1) / 2) * this.pitch,
      y: (row - (this.rows - 1) / 2) * (PIECE - 1),
    };
  }
}

/** The room that the graph must leave, for any group of these policies.
 * @param {Policy[]} policies @param {{down?: boolean, short?: boolean}} form @returns {Pieces} */
export function roomForPieces(policies, { down, short }) {
  const all = [...policies.keys()];
  const groups = [all, all.slice(0, 4), ...all.map((k) => [k])];
  const [group, set] = [false, !down && !short].map((flat) => {
    const clusters = groups.map((members) => new Cluster(members, policies, flat));
    return {
      width: most(clusters.map(({ width }) => width)) + 2 * PADDING,
      height: most(clusters.map(({ height }) => height)) + 2 * PADDING,
    };
  });
  const ring = 2 * (RADIUS + PADDING);
  set[down ? "height" : "width"] += PIECE + PADDING;
  return {
    group: { width: Math.max(group.width, ring), height: Math.max(group.height, ring) },
    set,
    die: PIECE + 2 * PADDING,
  };
}

/** Equal policies that travel as one token have one colour, together or apart. A mixed group has the accent.
 * @param {number[]} members @param {Policy[]} policies */
export function colourOf(members, policies) {
  const { twin, colour } = policies[members[0]];
  if (policies.length <= MOST_TOKENS) return colour;
  return members.every((k) => policies[k].twin === twin) ? policies[twin].colour : "var(--accent)";
}

/** @param {Element} parent @param {string} text @param {number} rx */
function plate(parent, text, rx) {
  const width = widthFor(text);
  const rect = svg("rect", { x: -width / 2, y: -PIECE / 2, width, height: PIECE, rx }, parent);
  if (text) svg("text", { y: 0.35 * TYPE_SIZE, "font-size": TYPE_SIZE }, parent, text);
  return rect;
}

/** @param {Element} parent @param {number[]} members @param {Policy[]} policies */
export function tokenPiece(parent, members, policies) {
  const colour = colourOf(members, policies);
  const token = svg("g", { class: colour.startsWith("var") ? "token mixed" : "token" }, parent);
  plate(token, textOf(members, policies), PIECE / 2).style.fill = colour;
  return token;
}

/**
 * The die of one sample shows the number of its outcome in pips. A pile of dice shows how many they are.
 * @param {Element} parent @param {number} face From 0, or −1 if no outcome came. @param {number} count
 */
export function diePiece(parent, face, count) {
  const die = svg("g", { class: face < 0 ? "die cut" : "die" }, parent);
  if (count > 1) {
    plate(die, "", 4).setAttribute("transform", "translate(2.5 2.5)");
    plate(die, count < 1000 ? `${count}` : `${Math.round(count / 1000)}k`, 4);
    return die;
  }
  plate(die, "", 4);
  const pips = PIPS[face % 6]?.map(
    (cell) => `M${((cell % 3) - 1) * 4.5} ${(Math.floor(cell / 3) - 1) * 4.5}h0`,
  );
  svg("path", { d: pips?.join("") ?? "M-4-4l8 8m0-8l-8 8" }, die);
  return die;
}

/** A line that runs beside a curve, like one line of several on a metro map.
 * @param {Element} parent @param {Curve} curve @param {number} aside @param {number} width @param {string} colour */
export function trailPiece(parent, curve, aside, width, colour) {
  const points = polylineOf(curve).map((here, index, all) => {
    const [before, after] = [all[index - 1] ?? here, all[index + 1] ?? here];
    const shift = aside / (Math.hypot(after.x - before.x, after.y - before.y) || 1);
    const [x, y] = [here.x - shift * (after.y - before.y), here.y + shift * (after.x - before.x)];
    return `${x.toFixed(1)} ${y.toFixed(1)}`;
  });
  const look = { class: "trail", d: `M${points.join("L")}`, pathLength: 1, "stroke-width": width };
  const trail = svg("path", look, parent);
  trail.style.stroke = colour;
  return trail;
}
