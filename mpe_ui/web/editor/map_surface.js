// A map whose cells are chosen with a pointer or the keyboard, for painting and for turning arrows.

/** @import { MapData } from "../map/types.js" */
/** @import { Frame } from "./frame.js" */
import { addSaveButton } from "../graph/export.js";
import { MapGraph } from "../map/map_graph.js";
import { CELL, cellAt, cellMark, centreOf, toward } from "../map/tiles.js";
import { changed, html, svg } from "../shared/svg.js";
import { onControl } from "./surface.js";

const KEYS = ["ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"];

/**
 * @param {Frame} frame
 * @param {object} options
 * @param {string} options.label
 * @param {boolean} [options.strokes] Whether a drag over cells is no pan.
 * @param {(cell: number) => void} options.onEnter Called for a press of Enter or Space on a cell.
 * @param {(cell: number) => string} options.describe What a screen reader hears of a cell.
 */
export function mapSurface(frame, { label, strokes, onEnter, describe }) {
  const host = html("div", { class: "surface map-surface" }, frame.body);
  /** @type {MapGraph} */
  const graph = new MapGraph(host, { label, canPan: (event) => !strokes || cellUnder(event) === undefined });
  const cursor = svg("g", {}, graph.overlay);
  let cell = 0;
  frame.adopt(graph, label);
  addSaveButton(graph, () => "map");
  graph.root.addEventListener("keydown", (event) => {
    const { map } = graph;
    if (!map || event.target !== graph.root || ![...KEYS, "Enter", " "].includes(event.key)) return;
    event.preventDefault();
    if (KEYS.includes(event.key)) {
      const next = toward(centreOf(map, cell), KEYS.indexOf(event.key), CELL);
      cell = cellAt(map, next) ?? cell;
      graph.camera.follow(next);
      show(map);
    } else onEnter(cell);
    frame.spoken.textContent = `Row ${Math.floor(cell / map.width) + 1}, column ${(cell % map.width) + 1}: ${describe(cell)}`;
  });

  /** @param {MapData} map */
  function show(map) {
    if (changed(host, [map.tiles, map.width, map.step, map.goal, map.fall, graph.legibleScale])) graph.show(map, null);
    cell = Math.min(cell, map.tiles.length - 1);
    cursor.replaceChildren();
    cellMark(cursor, map, cell, "cursor");
  }

  /** @param {PointerEvent} event */
  function cellUnder(event) {
    const { map, camera, footer } = graph;
    const covered = onControl(event) || event.composedPath().includes(footer);
    return map && !covered ? cellAt(map, camera.toWorld(event.clientX, event.clientY)) : undefined;
  }

  return { graph, show, cellUnder };
}
