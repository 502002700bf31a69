// The Draw page's map: brushes for its tiles, and fields for its numbers.

/** @import { MapData } from "../map/types.js" */
/** @import { Frame } from "./frame.js" */
/** @import { PaintData } from "./types.js" */
import { TILE_NAMES, cellAt } from "../map/tiles.js";
import { between } from "../graph/plane.js";
import { html, textButton } from "../shared/svg.js";
import { editor } from "./frame.js";
import { mapSurface } from "./map_surface.js";

/** @type {Record<string, string>} */
const HINTS = {
  "#": "A wall stops a move, as the edge does.",
  H: "A hole ends the episode with the reward for a fall.",
  C: "A cliff gives the reward for a fall, and sends the walker back to the start.",
  G: "A goal ends the episode with its reward.",
  S: "The start moves to the cell that you paint.",
  F: "Floor clears a cell.",
};
const FIELDS = /** @type {const} */ ([
  ["height", "Rows", ""],
  ["width", "Columns", ""],
  ["horizon", "Horizon", "The number of steps"],
  ["slip", "Slip", "The probability that a move goes sideways, half of it to each side"],
  ["step", "Step reward", "For each move that neither reaches a goal nor falls"],
  ["goal", "Goal reward", "For the move that reaches a goal"],
  ["fall", "Fall reward", "For a move into a hole or off a cliff"],
]);
// A quick stroke is filled in between the pointer's reports.
const STROKE_SAMPLES = 32;

export default editor((/** @type {Frame<PaintData>} */ frame) => {
  const panel = html("div", { class: "paint-panel" }, frame.body);
  const surface = mapSurface(frame, {
    label: "The map. Arrow keys choose a cell, and Enter paints it.",
    strokes: true,
    onEnter: (cell) => frame.send({ kind: "Paint", cells: [place(cell)], tile: brush }),
    describe: (cell) => TILE_NAMES[surface.graph.map?.tiles[cell] ?? ""],
  });
  const { root, camera } = surface.graph;
  let brush = "#";
  /** The cells under the stroke that is being made. @type {Set<number>} */
  const stroke = new Set();
  let pointer = { x: 0, y: 0 };
  /** @param {number} cell @returns {[number, number]} */
  const place = (cell) => [Math.floor(cell / frame.data.map.width), cell % frame.data.map.width];

  const row = html("div", { class: "buttons", role: "group", "aria-label": "Brush" }, panel);
  const brushes = Object.keys(HINTS).map((tile) => {
    const button = textButton(row, TILE_NAMES[tile], () => {
      brush = tile;
      frame.redraw();
    });
    return Object.assign(button, { value: tile, title: HINTS[tile] });
  });
  const inputs = FIELDS.map(([field, text, title]) => {
    const input = html("input", { "data-shown": "", autocomplete: "off" }, html("label", { title }, panel, text));
    input.addEventListener("change", () => {
      frame.send({ kind: "SetGrid", field, text: (input.dataset.shown = input.value) });
    });
    return input;
  });

  root.addEventListener("pointerdown", (event) => {
    const cell = surface.cellUnder(event);
    if (cell === undefined || event.button || !event.isPrimary) return;
    root.setPointerCapture(event.pointerId);
    pointer = camera.toWorld(event.clientX, event.clientY);
    stroke.add(cell);
    frame.redraw();
  });
  root.addEventListener("pointermove", (event) => {
    if (!stroke.size || !event.isPrimary) return;
    const from = pointer;
    pointer = camera.toWorld(event.clientX, event.clientY);
    for (let sample = 1; sample <= STROKE_SAMPLES; sample++) {
      const cell = cellAt(frame.data.map, between(from, pointer, sample / STROKE_SAMPLES));
      if (cell === undefined) continue;
      if (brush === "S") stroke.clear();
      stroke.add(cell);
    }
    frame.redraw();
  });
  root.addEventListener("lostpointercapture", () => {
    const cells = [...stroke].map(place);
    stroke.clear();
    if (cells.length) frame.send({ kind: "Paint", cells, tile: brush });
  });

  return ({ map }) => {
    const strokes = frame.pending.flatMap((edit) => (edit.kind === "Paint" ? edit : []));
    surface.show([...strokes, { cells: [...stroke].map(place), tile: brush }].reduce(painted, map));
    for (const button of brushes) button.ariaPressed = String(button.value === brush);
    FIELDS.forEach(([field], index) => {
      const input = inputs[index];
      const awaited = frame.pending.some((edit) => edit.kind === "SetGrid" && edit.field === field);
      if (!awaited && input.value === input.dataset.shown) input.value = input.dataset.shown = `${map[field]}`;
    });
    return `Click or drag to paint. ${HINTS[brush]}`;
  };
});

/** The map as it will look after a stroke. @param {MapData} map
 * @param {{cells: [number, number][], tile: string}} stroke @returns {MapData} */
function painted(map, { cells, tile }) {
  const tiles = [...(tile === "S" && cells.length ? map.tiles.replace("S", "F") : map.tiles)];
  for (const cell of cells.map(([row, column]) => row * map.width + column))
    if (tiles[cell] && tiles[cell] !== "S") tiles[cell] = tile;
  return { ...map, tiles: tiles.join("") };
}
