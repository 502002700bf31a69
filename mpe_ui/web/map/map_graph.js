// A graph that can show its MDP as a map instead. Zoom, pan and the saved pictures work as before.

/** @import { GraphOptions } from "../graph/graph.js" */
/** @import { Address, Curve, Point, Scene, StateShape } from "../graph/types.js" */
/** @import { MapData } from "./types.js" */
import { Graph } from "../graph/graph.js";
import { TYPE_SIZE } from "../graph/labels.js";
import { between } from "../graph/plane.js";
import { svg } from "../shared/svg.js";
import { CELL, TILE_NAMES, centreOf, drawTiles, toward } from "./tiles.js";

// In pixels: the cell that the frame is asked to make room for, and the smallest and largest on show.
const [WANTED_CELL, SMALLEST_CELL, LARGEST_CELL] = [56, 22, 190];

export class MapGraph extends Graph {
  /** The map on show, or null for the layered graph. @type {MapData | null} */
  map = null;
  #tiles = svg("g");
  /** For marks that lie on the tiles, and for those that lie over the trails as well. */
  ground = svg("g");
  marking = svg("g");

  /** @param {Element} host @param {GraphOptions} options */
  constructor(host, options) {
    super(host, { ...options, suitFrame: true });
    this.underlay.prepend(this.#tiles, this.ground);
    this.overlay.prepend(this.marking);
    const { onZoom } = this.camera;
    this.camera.onZoom = () => (this.map ? this.#drawTiles(this.map) : onZoom());
  }

  /** @param {MapData | null} map @param {Scene | null} scene It is needed where there is no map. */
  show(map, scene) {
    if (Boolean(map) !== Boolean(this.map)) {
      this.camera.held = false;
      for (const part of [this.drawing, this.#tiles, this.ground, this.marking]) part.replaceChildren();
      this.root.classList.toggle("on-map", Boolean(map));
    }
    this.map = map;
    this.draw(scene);
  }

  /** @param {Scene | null} scene */
  draw(scene) {
    const { map, camera } = this;
    if (!map) return scene ? super.draw(scene) : undefined;
    camera.bounds = { left: 0, top: 0, right: map.width * CELL, bottom: map.height * CELL };
    this.scene = scene;
    this.shapes = { states: new Map(), actions: [], arrows: [], bounds: camera.bounds, down: false };
    this.marks = new Map();
    [camera.smallestFit, camera.largestFit] = [SMALLEST_CELL / CELL, LARGEST_CELL / CELL];
    const room = camera.room();
    const cell = Math.max(Math.min(WANTED_CELL, room.width / map.width), SMALLEST_CELL);
    this.needs = { width: map.width * WANTED_CELL, height: map.height * cell + camera.height - room.height };
    this.root.parentElement?.style.setProperty("--needed", `${Math.ceil(this.needs.height)}px`);
    if (!camera.held) camera.fit();
    this.#drawTiles(map);
    this.onDraw();
  }

  /** On a map, a state's shape is made when it is first asked for. @param {Address} address */
  shapeAt(address) {
    const { states } = this.shapes;
    if (this.map && !states.has(address.state)) states.set(address.state, shapeOf(this.map, address.state));
    return super.shapeAt(address);
  }

  /** Nothing on a map is a circle, a square or an arrow. @param {number} clientX @param {number} clientY */
  hit(clientX, clientY) {
    return this.map ? { kind: /** @type {const} */ ("layer"), layer: 0, x: 0, y: 0 } : super.hit(clientX, clientY);
  }

  /** @param {MapData} map */
  #drawTiles(map) {
    this.hint.hidden = drawTiles(this.#tiles, map, (TYPE_SIZE * this.legibleScale) / this.camera.scale);
  }
}

/** The state stands on its cell, and each arrow runs to the cell where it ends.
 * @param {MapData} map @param {string} name @returns {StateShape} */
function shapeOf(map, name) {
  const [cell, step] = name.split("@").map(Number);
  const at = centreOf(map, cell);
  const label = { ...at, text: "", size: 0, box: { left: at.x, right: at.x, top: at.y, bottom: at.y } };
  const state = { name, layer: step - 1, y: at.y, actions: [] };
  /** @type {StateShape} */
  const from = { ...at, state, size: 1, radius: 0, ends: false, squeezed: false, name: label, actions: [] };
  from.actions = map.outcomes[cell].map((outcomes, direction) => {
    const action = { name: map.actions[direction], outcomes: [] };
    /** @type {StateShape["actions"][number]} */
    const shape = { ...at, action, from, size: 1, side: 0, stem: through([at, at]), arrows: [] };
    shape.arrows = outcomes.map(({ p, ways }, index) => {
      // The recording cannot tell ways apart that an import has added up, so they are shown in turn.
      const [way, to] = ways[step % ways.length];
      const [next, end] = [toward(at, way, CELL), centreOf(map, to)];
      const beside = cell + [-1, map.width, 1, -map.width][way];
      const inside = next.x > 0 && next.x < map.width * CELL;
      const turn = inside && map.tiles[beside] === "C" ? [next] : to === cell ? [toward(at, way, 0.4 * CELL)] : [];
      const place = turn[0] === next ? `cliff ${beside}` : `${TILE_NAMES[map.tiles[to]]} ${to}`;
      const outcome = { index, p, to: place.replace("floor", "cell"), reward: 0 };
      return { outcome, from: shape, kind: "inner", curve: through([at, ...turn, end]) };
    });
    return shape;
  });
  return from;
}

/** Straight lines from point to point. @param {Point[]} points @returns {Curve} */
function through(points) {
  return points.flatMap((point, i) =>
    i ? [between(points[i - 1], point, 1 / 3), between(points[i - 1], point, 2 / 3), point] : [point],
  );
}
