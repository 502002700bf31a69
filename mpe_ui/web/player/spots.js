// Where each group of policies stands on the graph. The graph has left room for them, except in a squeezed
// layer. There they move apart, and carry the names that the graph no longer shows.

/** @import { Box, Label, Point } from "../graph/types.js" */
/** @import { MapGraph } from "../map/map_graph.js" */
/** @import { Move, Policy } from "./types.js" */
import { labelAt, lettering } from "../graph/labels.js";
import { RADIUS } from "../graph/measure.js";
import { boxAround, stacked, total, unionOf } from "../graph/plane.js";
import { clamp } from "../shared/svg.js";
import { Cluster, PADDING, PIECE } from "./pieces.js";
import { joined, setsOf } from "./rounds.js";

/**
 * @typedef {Point & {group: Move, cluster: Cluster, size: number, box: Box, die?: Point, name?: Label,
 *   swollen?: boolean}} Spot The point is the middle of the tokens. `box` holds them and the die of an active set.
 *   A state whose circle the tokens would hide is `swollen` to that box.
 * @typedef {{group: Move, at: Point & {radius?: number}, side: -1 | 0 | 1, name?: string}} Wish
 *   The tokens stand before the point, on it or after it.
 */

const MOST_ENLARGED = 3;
const RIGHTWARD = /** @type {const} */ (["y", "height", "width"]);
const DOWN = /** @type {const} */ (["x", "width", "height"]);

export class Spots {
  /** @param {MapGraph} graph @param {Policy[]} policies */
  constructor(graph, policies) {
    this.graph = graph;
    this.policies = policies;
  }

  /** Pieces stay readable when the user zooms out. */
  get size() {
    return clamp(this.graph.legibleScale / this.graph.camera.scale, 1, MOST_ENLARGED);
  }

  /** Whether pieces of this size are too small for their text. @param {number} size */
  tiny(size) {
    return size * this.graph.camera.scale < 0.999 * this.graph.legibleScale;
  }

  /** Each may be missing, when it lies outside the window. @param {Move} move */
  shapesOf({ state: name, action: played, index }) {
    const state = this.graph.shapes.states.get(name);
    const action = state?.actions.find((shape) => shape.action.name === played);
    return { state, action, arrow: action?.arrows.find(({ outcome }) => outcome.index === index) };
  }

  /** On the states where a layer's moves begin. @param {Move[]} moves */
  standing(moves) {
    return this.#placed(
      joined(moves, ({ state }) => state).flatMap((group) => this.#onState(group, group.state)),
    );
  }

  /** As active sets, each with its die. @param {Move[]} moves */
  playing(moves) {
    const sets = setsOf(moves);
    const ending = this.standing(sets.filter(({ ends }) => ends)).map((spot) => {
      const { state, action } = this.shapesOf(spot.group);
      const die = state && action && { x: spot.x + action.x - state.x, y: spot.y + action.y - state.y };
      const ring = 2 * ((state?.radius ?? 0) + PADDING);
      return { ...spot, die, swollen: false, box: unionOf([spot.box, boxAround(spot, ring, ring)]) };
    });
    const wishes = sets.flatMap((group) => {
      const { state, action } = this.shapesOf(group);
      /** @type {Wish[]} */
      const wish = action ? [{ group, at: action, side: -1, name: state?.squeezed ? group.action : "" }] : [];
      return group.ends ? [] : wish;
    });
    return [...ending, ...this.#placed(wishes)];
  }

  /** Where the moves end: on the next states, or after an arrow that ends the episode. @param {Move[]} moves */
  arrived(moves) {
    const groups = joined(moves, ({ to, state, action, index }) => to ?? [state, action, index]);
    /** @type {Wish[][]} */
    const [onward, stopped, ended] = [[], [], []];
    for (const group of groups) {
      const at = this.shapesOf(group).arrow?.curve.at(-1);
      if (group.to !== null) onward.push(...this.#onState(group, group.to));
      else if (at) ended.push({ group, at, side: 1 });
      else if (group.ends || group.cut) stopped.push(...this.#onState(group, group.state));
    }
    return [onward, stopped, ended].flatMap((wishes) => this.#placed(wishes));
  }

  /** Where episodes have ended, given each layer's moves that end one. @param {Move[][]} layers */
  resting(layers) {
    return layers.flatMap((moves) => this.arrived(moves));
  }

  /** @param {Move} group @param {string} name @returns {Wish[]} */
  #onState(group, name) {
    const at = this.graph.shapes.states.get(name);
    return at ? [{ group, at, side: 0, name: at.squeezed ? name : "" }] : [];
  }

  /** The spots of groups in one column. @param {Wish[]} wishes @returns {Spot[]} */
  #placed(wishes) {
    if (!wishes.length) return [];
    const { down, short, bounds } = this.graph.shapes;
    const [across, breadth, length] = down ? DOWN : RIGHTWARD;
    const [low, high] = down ? [bounds.left, bounds.right] : [bounds.top, bounds.bottom];
    const family = wishes.some(({ name }) => name) ? this.graph.family : "";
    const items = wishes
      .toSorted((a, b) => a.at[across] - b.at[across])
      .map(({ name, ...wish }) => {
        const cluster = new Cluster(wish.group.members, this.policies, wish.side < 0 && !down && !short);
        const text = name ? lettering(wish.side ? "action" : "state", name, family) : undefined;
        return {
          ...wish,
          cluster,
          text,
          half: Math.max(cluster[breadth] / 2 + PADDING, wish.at.radius ?? 0),
        };
      });
    const bare = total(items.map(({ half }) => 2 * half));
    const named = (bare + total(items.map(({ text }) => text?.[breadth] ?? 0))) * this.size <= high - low;
    const size = Math.min(this.size, (high - low) / bare);
    const places = stacked(
      items.map(({ at, half, text }) => {
        const before = half + (named && text ? text[breadth] : 0);
        return { at: at[across], before: before * size, after: half * size };
      }),
      low,
      high,
    );
    return items.map(({ group, at, side, cluster, text, half }, index) => {
      const point = (/** @type {number} */ u, v = 0) =>
        down
          ? { x: places[index] + v * size, y: at.y + u * size }
          : { x: at.x + u * size, y: places[index] + v * size };
      const centre = point(side * (cluster[length] / 2 + PADDING + (side < 0 ? PIECE / 2 : 0)));
      const die = side < 0 ? point(0) : undefined;
      const padded = (/** @type {Point} */ middle, { width = PIECE, height = PIECE }) =>
        boxAround(middle, (width + 2 * PADDING) * size, (height + 2 * PADDING) * size);
      const swollen = !side && cluster.tokens.length > 1 && at.radius === RADIUS;
      const rest = swollen ? boxAround(centre, 2 * RADIUS, 2 * RADIUS) : padded(die ?? centre, {});
      const box = unionOf([padded(centre, cluster), rest]);
      const name =
        named && text
          ? labelAt(
              text,
              point((side * Math.max(text[length] - PIECE, 0)) / 2, -half - text[breadth] / 2),
              size,
            )
          : undefined;
      return { ...centre, group, cluster, size, box, die, name, swollen };
    });
  }
}
