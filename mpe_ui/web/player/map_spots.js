// Where each group of policies stands on a map. The groups in one cell stand one under another.

/** @import { Point } from "../graph/types.js" */
/** @import { MapGraph } from "../map/map_graph.js" */
/** @import { MapData } from "../map/types.js" */
/** @import { Spot } from "./spots.js" */
/** @import { Move, Policy } from "./types.js" */
import { boxAround, meet, most, total } from "../graph/plane.js";
import { CELL, arrowMark, cellAt, cellMark, centreOf, toward } from "../map/tiles.js";
import { clamp } from "../shared/svg.js";
import { Cluster, PADDING, PIECE } from "./pieces.js";
import { joined, setsOf } from "./rounds.js";
import { Spots } from "./spots.js";

// An active set's arrow reaches this far out of it.
const POINTER = 9;
// How far across the groups of one cell may reach.
const MOST_CELLS = 2.2;
// The order of the sets in a cell, by direction, which leaves each arrow free.
const RANK = [1, 3, 2, 0];

export class MapSpots extends Spots {
  #map;

  /** @param {MapGraph} graph @param {MapData} map @param {Policy[]} policies */
  constructor(graph, map, policies) {
    super(graph, policies);
    this.#map = map;
  }

  /** @param {Move} move */
  shapesOf(move) {
    this.graph.shapeAt({ state: move.state });
    return super.shapesOf(move);
  }

  /** @param {Move[]} moves */
  standing(moves) {
    return this.#placed(joined(moves, cellOf), cellOf, false);
  }

  /** @param {Move[]} moves */
  playing(moves) {
    const sets = setsOf(moves).sort((a, b) => RANK[this.#direction(a)] - RANK[this.#direction(b)]);
    return this.#placed(sets, cellOf, true);
  }

  /** @param {Move[]} moves */
  arrived(moves) {
    const reached = (/** @type {Move} */ move) => {
      const end = this.shapesOf(move).arrow?.curve.at(-1);
      return (end && cellAt(this.#map, end)) ?? cellOf(move);
    };
    return this.#placed(joined(moves, reached), reached, false);
  }

  /** Policies that fell into one hole lie there together, whenever they fell. @param {Move[][]} layers */
  resting(layers) {
    return this.arrived(layers.flat());
  }

  /** Light the cells of the active sets, and show where each set means to go. @param {Spot[]} spots */
  light(spots) {
    const { ground, marking } = this.graph;
    for (const part of [ground, marking]) part.replaceChildren();
    const sets = spots.filter(({ die }) => die);
    for (const cell of new Set(sets.map(({ group }) => cellOf(group)))) cellMark(ground, this.#map, cell, "lit");
    for (const { group, die, size } of sets) {
      const direction = this.#direction(group);
      if (!die || direction < 0) continue;
      const length = (PIECE + PADDING + POINTER - 3) * size;
      arrowMark(marking, toward(die, direction, (3 - PIECE / 2) * size), direction, length, 7 * size);
    }
  }

  /** It is −1 for the action that ends an episode in a hole or at a goal. @param {Move} move */
  #direction({ action }) {
    return this.#map.actions.indexOf(action);
  }

  /** @param {Move[]} groups @param {(group: Move) => number} where @param {boolean} active With a die each.
   * @returns {Spot[]} */
  #placed(groups, where, active) {
    const map = this.#map;
    /** @type {Map<number, Move[]>} */
    const cells = new Map();
    for (const group of groups) cells.set(where(group), [...(cells.get(where(group)) ?? []), group]);
    const [extra, margins] = active ? [PIECE + PADDING, 2 * PADDING] : [0, 1];
    const stacks = [...cells].map(([cell, here]) => {
      const clusters = here.map(({ members }) => new Cluster(members, this.policies, false));
      const pointer = active && here.some((group) => this.#direction(group) % 2 === 0) ? POINTER : 0;
      const width = most(clusters.map((cluster) => cluster.width)) + margins + extra + pointer;
      const height = total(clusters.map((cluster) => cluster.height + margins));
      const { x, y } = centreOf(map, cell);
      const at = (/** @type {number} */ size) => ({
        x: clamp(x, (width * size) / 2, map.width * CELL - (width * size) / 2),
        y: clamp(y, (height * size) / 2, map.height * CELL - (height * size) / 2),
      });
      const wanted = boxAround(at(this.size), width * this.size, height * this.size);
      return { here, clusters, pointer, height, at, wanted, cells: Math.max(width, height) / CELL };
    });
    return stacks.flatMap(({ here, clusters, pointer, height, at, wanted, cells }) => {
      // Pieces spill out of their cell to stay readable, but only where they meet no others.
      const crowded = stacks.some((other) => other.wanted !== wanted && meet(other.wanted, wanted));
      const size = crowded || cells * this.size > MOST_CELLS ? Math.min(this.size, 1 / cells) : this.size;
      const { x } = at(size);
      let top = at(size).y - (height * size) / 2;
      return here.map((group, index) => {
        const cluster = clusters[index];
        const [wide, tall] = [cluster.width + extra, cluster.height].map((side) => (side + margins) * size);
        // The die is on the side to which the set goes.
        const side = this.#direction(group) === 0 ? -1 : 1;
        const y = (top += tall) - tall / 2;
        const middle = x - (this.#direction(group) % 2 ? 0 : (side * pointer * size) / 2);
        /** @type {Point | undefined} */
        const die = active ? { x: middle + (side * (cluster.width + PADDING) * size) / 2, y } : undefined;
        const box = boxAround({ x: middle, y }, wide, tall);
        return { x: middle - (side * extra * size) / 2, y, group, cluster, size, box, die };
      });
    });
  }
}

/** @param {Move} move */
function cellOf({ state }) {
  return parseInt(state);
}
