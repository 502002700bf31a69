// From an arrangement to the shape of every circle, square, arrow and label. Nothing here touches the page.

/** @import { Arrangement, PlacedLayer } from "./arrange.js" */
/** @import { ActionSizes, StateSizes } from "./measure.js" */
/** @import { ActionShape, ArrowShape, Box, Lettering, Scene, Shapes, StateShape } from "./types.js" */
import { labelAt } from "./labels.js";
import { ARROWHEAD, SIDE, STUB, acrossOf, alongOf, headed } from "./measure.js";
import { boxAround, unionOf } from "./plane.js";
import { clamp } from "../shared/svg.js";

/** @param {Scene} scene @param {Arrangement} arrangement @returns {Shapes} */
export function shapesOf(scene, arrangement) {
  return new Shaper(scene, arrangement).shapes();
}

/** Works in measured lengths, `u` along and `v` across, and hands out points of the drawing. */
class Shaper {
  /** @type {Map<string, {shape: StateShape, layer: PlacedLayer, v: number}>} */
  #placed = new Map();
  /** @type {Box[]} */
  #boxes = [];
  #scene;
  #form;
  #unit;
  #layers;

  /** @param {Scene} scene @param {Arrangement} arrangement */
  constructor(scene, { form, unit, layers }) {
    this.#scene = scene;
    this.#form = form;
    this.#unit = unit;
    this.#layers = layers;
  }

  shapes() {
    // The last layer comes first, so that each arrow finds its target in place.
    for (const layer of this.#layers.toReversed()) {
      layer.sizes.states.forEach((sizes, row) => this.#addState(sizes, layer, row));
    }
    const inOrder = this.#scene.states.flatMap(({ name }) => this.#placed.get(name)?.shape ?? []);
    const actions = inOrder.flatMap((shape) => shape.actions);
    return {
      states: new Map(inOrder.map((shape) => [shape.state.name, shape])),
      actions,
      arrows: actions.flatMap((action) => action.arrows),
      bounds: unionOf(this.#boxes),
      down: Boolean(this.#form.down),
      short: this.#form.short,
    };
  }

  /** @param {number} u @param {number} v */
  #point(u, v) {
    const [x, y] = this.#form.down ? [v, u] : [u, v];
    return { x: x * this.#unit, y: y * this.#unit };
  }

  /** @param {Lettering} lettering @param {number} u @param {number} v @param {number} size */
  #label(lettering, u, v, size) {
    return labelAt(lettering, this.#point(u, v), size * this.#unit);
  }

  /** A line through the points that is level at each. @param {[u: number, v: number][]} points */
  #curve(points) {
    return points.flatMap(([u, v], index) => {
      if (!index) return [this.#point(u, v)];
      const [fromU, fromV] = points[index - 1];
      // A steep line bends sooner, so that it runs at a slant of its own and not in a bundle with others.
      const handle = (u - fromU) * clamp(0.55 - (0.07 * Math.abs(v - fromV)) / (u - fromU || 1), 0.27, 0.5);
      return [this.#point(fromU + handle, fromV), this.#point(u - handle, v), this.#point(u, v)];
    });
  }

  /** @param {StateSizes} sizes @param {PlacedLayer} layer @param {number} row */
  #addState({ state, ends, name, note, reward, actions, middle, size }, layer, row) {
    const form = this.#form;
    const [u, v] = [layer.at, layer.places[row]];
    const { nameSize, radius, body, blocks, lead, length } = layer.sizes;
    const beyond = (/** @type {Lettering} */ text) => body + (acrossOf(form, text) * nameSize) / 2;
    const rim = u + Math.max(radius, alongOf(form, form.pieces?.group) / 2) + 3;
    const prize = alongOf(form, reward) * nameSize;
    /** @type {StateShape} */
    const shape = {
      ...this.#point(u, v),
      state,
      ends,
      size: nameSize * this.#unit,
      radius: radius * this.#unit,
      squeezed: layer.sizes.squeezed,
      name: this.#label(name, u, v - beyond(name), nameSize),
      note: note && this.#label(note, u, v + beyond(note), nameSize),
      reward: reward && this.#label(reward, rim + prize / 2, v, nameSize),
      actions: [],
    };
    this.#placed.set(state.name, { shape, layer, v });
    const { before, after } = blocks[row];
    const spread = (layer.gap * Math.max(actions.length - 1, 0)) / 2;
    const corners = [
      this.#point(u - lead, v - before - spread),
      this.#point(u + length + layer.bend, v + after + spread),
    ];
    this.#boxes.push(...corners.map((corner) => boxAround(corner, 0, 0)));
    if (ends) {
      // Its action is not drawn, but its die needs a place.
      const at = this.#point(rim + prize + 2 + (form.pieces?.die ?? 0) / 2, v);
      const stem = this.#curve([
        [u, v],
        [u, v],
      ]);
      shape.actions = state.actions.map((action) => ({
        ...at,
        action,
        from: shape,
        size,
        side: 0,
        stem,
        arrows: [],
      }));
      return;
    }
    let edge = v - middle * size - spread;
    for (const action of actions) {
      shape.actions.push(this.#action(action, shape, layer, v, edge + action.before * size, size));
      edge += (action.before + action.after) * size + layer.gap;
    }
  }

  /** @param {ActionSizes} sizes @param {StateShape} from @param {PlacedLayer} layer @param {number} home
   * @param {number} v @param {number} size */
  #action({ action, name, rows, more, spread, lift }, from, layer, home, v, size) {
    const form = this.#form;
    const { half, bend, square, fan, chances, rewards, crossing } = layer.sizes;
    const shifted = layer.at + layer.bend;
    const [u, side] = [shifted + square, SIDE * size];
    // A name that is longer than the square lies over the stem, or as a heading over the rows.
    const overhang = Math.max(alongOf(form, name) * size - side, 0) / 2;
    /** @type {ActionShape} */
    const shape = {
      ...this.#point(u, v),
      action,
      from,
      size: size * this.#unit,
      side: side * this.#unit,
      stem: this.#curve([
        [layer.at, home],
        [layer.at + half, home],
        [shifted + bend, v],
        [u, v],
      ]),
      name: this.#label(
        name,
        u + (headed(form) ? overhang : -overhang),
        v - (lift + acrossOf(form, name) / 2) * size,
        size,
      ),
      more:
        more &&
        this.#label(
          more,
          shifted + (fan + chances) / 2,
          v + ((spread - acrossOf(form, more)) * size) / 2,
          size,
        ),
      arrows: [],
    };
    const { layer: depth } = from.state;
    const aimed = rows.map((row, index) => {
      const found = row.outcome.to === null ? undefined : this.#placed.get(row.outcome.to);
      return { ...row, index, found, target: found?.shape.state.layer === depth + 1 ? found : undefined };
    });
    // In the order of their targets, the arrows of one action never cross.
    aimed.sort((a, b) => (a.target?.v ?? 1e9) - (b.target?.v ?? 1e9));
    const atEdge = depth === this.#scene.window.lastLayer && depth < this.#scene.layers - 1;
    let edge = v - (spread * size) / 2;
    for (const { outcome, p, reward, across, index, found, target } of aimed) {
      const level = edge + (across * size) / 2;
      edge += across * size;
      /** @type {[number, number][]} */
      const points = [
        [u, v],
        [u + side / 2, v],
        [shifted + fan, level],
        [shifted + (target ? crossing : rewards + STUB), level],
      ];
      if (target) {
        const { at, sizes } = target.layer;
        const head = Math.min(ARROWHEAD * sizes.nameSize, sizes.radius);
        points.push([at - sizes.lead, target.v], [at - sizes.radius - head, target.v]);
        target.shape.head = head * this.#unit;
      }
      /** @type {ArrowShape["kind"]} */
      const kind = target ? "inner" : outcome.to === null ? "end" : atEdge && !found ? "onward" : "dangling";
      if (kind === "onward" || kind === "dangling") points.push([shifted + rewards + 2 * STUB, level]);
      // No bit of line is left between a probability and its reward, where it would pass for a minus sign.
      const [chance, pay] = [alongOf(form, p) * size, alongOf(form, reward) * size];
      shape.arrows[index] = {
        outcome,
        from: shape,
        target: target?.shape,
        kind,
        curve: this.#curve(points),
        p: p && this.#label(p, shifted + fan + chance / 2, level, size),
        reward: reward && this.#label(reward, shifted + (p ? fan + chance : chances) + pay / 2, level, size),
      };
    }
    return shape;
  }
}
