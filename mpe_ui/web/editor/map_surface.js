// A map whose cells are chosen with a pointer or the keyboard, for painting and for turning arrows.

/** @import { MapData } from "../map/types.js" */
/** @import { Frame } from "./frame.js" */
import { addSaveButton } from "../graph/export.js";
import { MapGraph } from "../map/map_graph.js";
import { CELL, cellAt, cellMark, centreOf, toward } from "../map/tiles.js";
import { html, svg } from "../shared/svg.js";
import { onControl } from "./surface.js";

const KEYS = ["ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"];

export class MapSurface {
  /** Called for a press of Enter or Space on a cell. @type {(cell: number) => void} */
  onEnter = () => {};
  /** What a screen reader hears of a cell. @type {(cell: number) => string} */
  describe = () => "";
  #cell = 0;
  #cursor;
  #spoken;
  #drawn = "";

  /** @param {Frame} frame @param {string} label @param {boolean} strokes Whether a drag over cells is no pan. */
  constructor(frame, label, strokes) {
    const host = html("div", { class: "surface map-surface" }, frame.body);
    /** @type {MapGraph} */
    const graph = new MapGraph(host, { label, canPan: (event) => !strokes || this.cellAt(event) === undefined });
    this.graph = graph;
    this.#cursor = svg("g", {}, graph.overlay);
    this.#spoken = html("div", { class: "spoken", "aria-live": "polite" }, host);
    Object.assign(graph.root, { tabIndex: 0, role: "application", ariaLabel: label });
    addSaveButton(graph, () => "map");
    graph.root.addEventListener("keydown", (event) => {
      const { map } = graph;
      if (!map || event.target !== graph.root || ![...KEYS, "Enter", " "].includes(event.key)) return;
      event.preventDefault();
      if (KEYS.includes(event.key)) {
        const next = toward(centreOf(map, this.#cell), KEYS.indexOf(event.key), CELL);
        this.#cell = cellAt(map, next) ?? this.#cell;
        graph.camera.follow(next);
      } else this.onEnter(this.#cell);
      this.#showCursor(map);
      const [row, column] = [Math.floor(this.#cell / map.width) + 1, (this.#cell % map.width) + 1];
      this.#spoken.textContent = `Row ${row}, column ${column}: ${this.describe(this.#cell)}`;
    });
  }

  /** @param {MapData} map */
  show(map) {
    const drawn = JSON.stringify([map.tiles, map.width, map.step, map.goal, map.fall, this.graph.legibleScale]);
    if (drawn !== this.#drawn) this.graph.show(map, null);
    this.#drawn = drawn;
    this.#cell = Math.min(this.#cell, map.tiles.length - 1);
    this.#showCursor(map);
  }

  /** @param {PointerEvent} event */
  cellAt(event) {
    const { map, camera, footer } = this.graph;
    const covered = onControl(event) || event.composedPath().includes(footer);
    return map && !covered ? cellAt(map, camera.toWorld(event.clientX, event.clientY)) : undefined;
  }

  /** @param {MapData} map */
  #showCursor(map) {
    this.#cursor.replaceChildren();
    cellMark(this.#cursor, map, this.#cell, "cursor");
  }
}
