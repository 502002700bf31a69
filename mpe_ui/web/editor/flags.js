// Words on the graph: what is wrong at a state or an action.

/** @import { Problem } from "./types.js" */
/** @import { Graph } from "../graph/graph.js" */
import { svg } from "../shared/svg.js";

const FLAG_HEIGHT = 19;

/** @param {Graph} graph @param {Problem[]} problems @param {SVGGElement} parent */
export function drawFlags(graph, problems, parent) {
  parent.replaceChildren();
  const flagged = new Set();
  problems.forEach((problem, place) => {
    const shape = graph.shapeAt(problem);
    if (!shape || "curve" in shape || flagged.has(shape)) return;
    flagged.add(shape);
    const width = 6.4 * problem.brief.length + 14;
    // An action's flag hangs to the left, clear of the probabilities that it is about.
    const [x, y] =
      "radius" in shape
        ? [shape.x + width / 2 - 14, shape.y + shape.radius + 5]
        : [shape.x - width / 2 + 14, shape.y + 11];
    const flag = svg("g", { class: "flag", "data-problem": place }, parent);
    svg("title", {}, flag, problem.message);
    svg("rect", { x: x - width / 2, y, width, height: FLAG_HEIGHT, rx: FLAG_HEIGHT / 2 }, flag);
    svg("text", { x, y: y + 13.5 }, flag, problem.brief);
  });
}
