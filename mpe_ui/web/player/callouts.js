// Names near the tokens are written again where they would be too small, or lie under a piece.

/** @import { Graph } from "../graph/graph.js" */
/** @import { ActionShape, Box, StateShape } from "../graph/types.js" */
import { labelAt } from "../graph/labels.js";
import { meet } from "../graph/plane.js";
import { svg } from "../shared/svg.js";

// On screen, in pixels.
const SMALLEST_NAME = 9;
const MOST_CALLOUTS = 24;
// How far a name may move, in heights of its own. Any further, and it would seem to name something else.
const STEPS = [0, -0.25, -0.5, -0.75, -1, -1.25, -1.5, -2];

export class Callouts {
  #graph;
  #sheet;

  /** @param {Graph} graph */
  constructor(graph) {
    this.#graph = graph;
    this.#sheet = svg("g", { class: "callouts" }, graph.overlay);
  }

  /** Returns the shapes whose own names must give way.
   * @param {Set<StateShape | ActionShape>} shapes @param {Box[]} pieces @param {number} boost */
  write(shapes, pieces, boost) {
    this.#sheet.replaceChildren();
    /** @type {Set<StateShape | ActionShape>} */
    const replaced = new Set();
    const taken = [...pieces];
    const free = (/** @type {Box} */ box) => !taken.some((other) => meet(box, other));
    for (const shape of shapes.size > MOST_CALLOUTS ? [] : shapes) {
      const { name } = shape;
      if (!name) continue;
      const small = name.size * this.#graph.camera.scale < SMALLEST_NAME;
      if (!small && free(name.box)) {
        taken.push(name.box);
        continue;
      }
      replaced.add(shape);
      const size = small ? ("state" in shape ? 14 : 12) * boost : name.size;
      const at = (/** @type {number} */ x, /** @type {number} */ y) =>
        labelAt({ x, y }, name.text, size, 0.05);
      const above = STEPS.map((step) => at(name.x, name.y - (size - name.size) / 2 + step * size));
      const half = name.x - above[0].box.left;
      const before = "state" in shape ? STEPS.map((step) => at(shape.x - half + step * size, shape.y)) : [];
      const label = [...above, ...before].find(({ box }) => free(box));
      if (!label) continue;
      taken.push(label.box);
      const group = svg("g", { class: "state" in shape ? "of-state" : "of-action" }, this.#sheet);
      svg(
        "text",
        { class: "name", x: label.x, y: label.y + 0.35 * size, "font-size": size },
        group,
        name.text,
      );
    }
    return replaced;
  }
}
