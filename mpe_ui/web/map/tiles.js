// The cells of a map: where they lie, and how tiles and arrows are drawn on them.

/** @import { Point } from "../graph/types.js" */
/** @import { MapData } from "./types.js" */
import { TYPE_SIZE, rewardText } from "../graph/labels.js";
import { svg } from "../shared/svg.js";

/** The side of a cell, in the drawing's units. */
export const CELL = 80;
/** @type {Record<string, string>} */
export const TILE_NAMES = { F: "floor", "#": "wall", H: "hole", C: "cliff", G: "goal", S: "start" };
export const DIRECTIONS = ["left", "down", "right", "up"];

/** @param {MapData} map @param {number} cell @returns {Point} */
export function centreOf({ width }, cell) {
  return { x: ((cell % width) + 0.5) * CELL, y: (Math.floor(cell / width) + 0.5) * CELL };
}

/** @param {Point} point @param {number} direction @param {number} distance @returns {Point} */
export function toward({ x, y }, direction, distance) {
  return { x: x + [-1, 0, 1, 0][direction] * distance, y: y + [0, 1, 0, -1][direction] * distance };
}

/** The cell under a point, if any. @param {MapData} map @param {Point} point */
export function cellAt({ width, height }, { x, y }) {
  const [row, column] = [Math.floor(y / CELL), Math.floor(x / CELL)];
  return row >= 0 && row < height && column >= 0 && column < width ? row * width + column : undefined;
}

/** @param {Element} parent @param {MapData} map @param {number} cell @param {string} look */
export function cellMark(parent, map, cell, look) {
  const { x, y } = centreOf(map, cell);
  const side = CELL - 3;
  return svg("rect", { class: look, x: x - side / 2, y: y - side / 2, width: side, height: side, rx: 6 }, parent);
}

/** An arrow from a point. @param {Element} parent @param {Point} from @param {number} direction
 * @param {number} length @param {number} head Half the width of its head. */
export function arrowMark(parent, { x, y }, direction, length, head) {
  const [shaft, neck] = [0.36 * head, length - 1.3 * head];
  const d = `M0 ${-shaft}H${neck}V${-head}L${length} 0L${neck} ${head}V${shaft}H0z`;
  const transform = `translate(${x} ${y}) rotate(${180 - 90 * direction})`;
  return svg("path", { class: "heading", d, transform }, parent);
}

/** Every tile. A label is left out of a cell that cannot hold it in type that can be read.
 * Returns whether the cells have room for words.
 * @param {Element} parent @param {MapData} map @param {number} legible The smallest type, in the drawing's units. */
export function drawTiles(parent, map, legible) {
  const size = Math.max(legible, TYPE_SIZE);
  // In a small cell the number takes a quarter, and the sign moves out of its way.
  const cramped = size >= 0.3 * CELL;
  const numbered = size < 0.46 * CELL;
  const [aside, scale] = cramped && numbered ? [0.15 * CELL, 0.75] : [0, 0.85];
  parent.replaceChildren();
  [...map.tiles].forEach((tile, cell) => {
    const { x, y } = centreOf(map, cell);
    const name = TILE_NAMES[tile];
    const mark = svg("g", { class: `tile ${name}` }, parent);
    cellMark(mark, map, cell, "ground");
    // Shapes tell the tiles apart where there is no room for words.
    const transform = `translate(${x + (tile === "C" ? 0 : aside)} ${y + aside}) scale(${scale})`;
    if (tile === "H") svg("circle", { class: "sign", r: 19, transform }, mark);
    if (tile === "C") svg("path", { class: "sign", d: "M-24-9l12 18 12-18 12 18 12-18", transform }, mark);
    if (tile === "G") svg("path", { class: "sign", d: "M-9 18v-36l26 10-26 10", transform }, mark);
    if (tile === "S") svg("circle", { class: "sign", r: 21, transform }, mark);
    /** @param {string[]} texts The first that fits is written. @param {number} baseline @param {string} look */
    const write = (texts, baseline, look) => {
      const text = texts.find(({ length }) => 0.6 * size * length < CELL - 6);
      const left = look === "number" ? x - CELL / 2 + 5 : x;
      if (text) svg("text", { class: look, x: left, y: baseline, "font-size": size }, mark, text);
    };
    if (numbered && tile !== "#") write([`${cell}`], y - CELL / 2 + 0.75 * size + 5, "number");
    const reward = tile === "G" ? map.goal : "HC".includes(tile) ? map.fall : map.step;
    const words = reward !== map.step ? [`${name} ${rewardText(reward)}`, rewardText(reward)] : [name];
    if (!cramped && !"F#".includes(tile)) write(words, y + CELL / 2 - 6, "word");
  });
  return !cramped;
}
