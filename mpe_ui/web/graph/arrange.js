// Where the layers and their states go: on the editor's fixed columns, or suited to a frame.

/** @import { LayerSizes } from "./measure.js" */
/** @import { Extent, Form, Pieces, Scene, StateShape } from "./types.js" */
import { RADIUS, measureLayer } from "./measure.js";
import { most, stacked, total } from "./plane.js";
import { clamp } from "../shared/svg.js";

/**
 * @typedef {object} Arrangement
 * @property {Form} form
 * @property {number} unit How much larger than measured the shapes are made.
 * @property {PlacedLayer[]} layers
 * @typedef {{sizes: LayerSizes, at: number, places: number[], bend: number, gap: number}} PlacedLayer
 *   `at` is along and `places` are across. `bend` is added to the bend, and `gap` between actions.
 */

/** On fixed columns. They are this far apart, or further by whole steps where labels are long. */
export const LAYER_GAP = 260;
const GAP_STEP = 40;
export const FIXED_UNIT = 1.2;
export const STATE_RADIUS = RADIUS * FIXED_UNIT;
export const ACTION_OFFSET = 66;
// In pixels: in a window narrower than this the layers may always run down, and no frame asks to be higher than that.
const [PHONE, HIGHEST] = [600, 1000];
// Panning keeps all labels. A still drawing is squeezed only if it is higher than any frame may ask to be, and
// a played one if it is this many times as high as its frame.
const MOST_PANNED = 1.5;
const MOST_STRETCH = 1.7;

/** The scene's states by layer, each from the top. @param {Scene} scene */
function layersOf({ states, window }) {
  const count = most(states.map(({ layer }) => layer - window.layer + 1));
  const layers = Array.from({ length: count }, () => /** @type {Scene["states"]} */ ([]));
  for (const state of states.toSorted((a, b) => a.y - b.y)) layers[state.layer - window.layer].push(state);
  return layers;
}

/** @param {Parameters<typeof stacked>[0]} blocks @param {number} row The one that is put `at` a place.
 * @param {number} at */
function stackedAround(blocks, row, at) {
  const { before, after } = blocks[row];
  return [
    ...stacked(blocks.slice(0, row), -Infinity, at - before),
    at,
    ...stacked(blocks.slice(row + 1), at + after),
  ];
}

/**
 * A state keeps its height, unless it would touch another. The others make room for the `anchor`.
 * @param {Scene} scene @param {string} family @param {StateShape} [anchor] As it was drawn before it grew.
 * @returns {Arrangement & {layerGap: number}}
 */
export function onColumns(scene, family, anchor) {
  const form = { family, short: true };
  const layers = layersOf(scene).map((layer) => {
    const sizes = measureLayer(layer, form);
    const blocks = sizes.blocks.map((block, row) => ({ ...block, at: layer[row].y / FIXED_UNIT }));
    const row = layer.findIndex(({ name, y }) => name === anchor?.state.name && y === anchor.state.y);
    const places = anchor && row >= 0 ? stackedAround(blocks, row, anchor.y / FIXED_UNIT) : stacked(blocks);
    return { sizes, places, bend: Math.max(ACTION_OFFSET / FIXED_UNIT - sizes.square, 0), gap: 0 };
  });
  const longest = most(
    layers.map(({ sizes, bend }, i) => sizes.length + bend + 0.3 * sizes.air + (layers[i + 1]?.sizes.lead ?? 0)),
  );
  const layerGap = LAYER_GAP + GAP_STEP * Math.max(Math.ceil((longest * FIXED_UNIT - LAYER_GAP) / GAP_STEP), 0);
  const placed = layers.map((layer, i) => ({ ...layer, at: ((scene.window.layer + i) * layerGap) / FIXED_UNIT }));
  return { form, unit: FIXED_UNIT, layers: placed, layerGap };
}

/**
 * The drawing that fills a frame best, at a scale between `least` and `largest`. Where that is too large
 * for the frame, the camera pans. `needs` is the frame that would show all of it with every label.
 * @param {Scene} scene @param {string} family @param {Extent} frame In pixels.
 * @param {{least: number, largest: number, mayGrow: boolean, pieces?: (form: {down?: boolean, short?: boolean}) => Pieces}} options
 * @returns {Arrangement & {scale: number, needs: Extent}}
 */
export function inFrame(scene, family, frame, { least, largest, mayGrow, pieces }) {
  const layers = layersOf(scene);
  /** @param {{short?: boolean, down?: boolean}} choice */
  const measured = (choice, room = Infinity) => {
    const form = { family, pieces: pieces?.(choice), ...choice };
    const sizes = layers.map((layer) => measureLayer(layer, form, room));
    const length = total(sizes.map(({ lead, length }) => lead + length));
    return {
      form,
      sizes,
      length,
      breadth: most(sizes.map(({ breadth }) => breadth)),
      air: total(sizes.map(({ air }) => air)),
    };
  };
  // The form depends on the width alone, because the frame's height may depend on the form.
  const width = frame.width / least;
  let drawing = measured({});
  if (drawing.length + 0.8 * drawing.air > width) {
    const short = measured({ short: true });
    const tight = short.length + (innerWidth < PHONE ? 0.2 * short.air : 0) > width;
    const down = tight && (innerWidth < PHONE || mayGrow) ? measured({ down: true }) : null;
    // A still drawing that is far too long may run down even if a layer then sticks out a little.
    const widest = mayGrow && short.length > 1.5 * width ? 1.3 * width : width;
    if (down && down.breadth <= widest && down.length * least <= HIGHEST) drawing = down;
    else if (short.length < Math.min(1.2 * width, 0.93 * drawing.length)) drawing = short;
    else if (short.length <= width && drawing.length > width) drawing = short;
  }
  const { down } = drawing.form;
  const needs = down
    ? { width: drawing.breadth * least, height: (drawing.length + 0.6 * drawing.air) * least }
    : {
        width: drawing.length * least,
        height: drawing.breadth * least <= HIGHEST ? drawing.breadth * least : 0,
      };

  const [long, broad] = down ? [frame.height, frame.width] : [frame.width, frame.height];
  const squeezed = drawing.breadth * least > (pieces ? MOST_PANNED * broad : Math.max(HIGHEST, broad));
  const overflows = drawing.length * least > long;
  const byLength = overflows ? Math.max(least, 1) : long / (drawing.length + drawing.air);
  const scale = clamp(Math.min(byLength, squeezed ? 1.2 * least : broad / drawing.breadth), least, largest);
  if (squeezed) drawing = measured(drawing.form, broad / scale);
  const spare = long / scale - drawing.length;
  const airing = spare < 0 ? 0.5 : Math.min(spare / (drawing.air || 1), 2.5);
  const room = Math.max(broad / scale, drawing.breadth);

  const spans = layers.map(
    (layer, i) => 2 * most(layer.map(({ y }, row) => Math.abs(y) + drawing.sizes[i].blocks[row].before)),
  );
  const stretch = Math.min(Math.max(room / most(spans), 0.7), 0.8 + 0.6 * airing, MOST_STRETCH);
  // A drawing that would be a thin strip spreads its actions further, unless their arrows would be too steep.
  const widestGap = Math.max((Math.min(2 * airing, 1) * (room - drawing.breadth)) / 4, 18);
  let at = 0;
  const placed = drawing.sizes.map((sizes, index) => {
    const gaps = total(sizes.states.map(({ actions }) => Math.max(actions.length - 1, 0)));
    const gap = sizes.squeezed ? 0 : clamp((room - sizes.breadth) / (gaps + 2 * sizes.states.length), 0, widestGap);
    const factor = Math.min(stretch, room / spans[index]);
    const blocks = sizes.blocks.map(({ before, after }, row) => {
      const more = (gap * Math.max(sizes.states[row].actions.length, 1)) / 2;
      return { at: layers[index][row].y * factor, before: before + more, after: after + more };
    });
    const air = airing * sizes.air;
    const layer = {
      sizes,
      at: at + sizes.lead,
      places: stacked(blocks, -room / 2, room / 2),
      bend: 0.2 * airing * Math.min(sizes.air, 50),
      gap,
    };
    at += sizes.lead + sizes.length + air;
    return layer;
  });
  return { form: drawing.form, unit: 1, layers: placed, scale, needs };
}
