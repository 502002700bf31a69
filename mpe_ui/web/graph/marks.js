// From shapes to SVG elements. graph/graph.css gives them their look.

/** @import { ActionShape, ArrowShape, Label, Shapes, StateShape } from "./types.js" */
import { TYPE_SIZE, rewardText } from "./labels.js";
import { pathOf, total } from "./plane.js";
import { svg } from "../shared/svg.js";

/** @typedef {Map<StateShape | ActionShape | ArrowShape, SVGGElement>} Marks */

const MOST_LISTED = 8;

/** Each mark's recipe: all that its look depends on. @type {WeakMap<Element, string>} */
const recipes = new WeakMap();

/** Marks that have not changed keep their elements, so that an edit of a large drawing stays cheap.
 * @param {Shapes} shapes @param {SVGGElement} parent @returns {Marks} */
export function drawMarks(shapes, parent) {
  /** @type {Marks} */
  const marks = new Map();
  const unused = new Map([...parent.children].map((element) => [recipes.get(element), element]));
  /** @template {StateShape | ActionShape | ArrowShape} Shape
   * @param {Shape} shape @param {(shape: Shape, down: boolean) => SVGGElement} make @param {unknown[]} ingredients */
  const mark = (shape, make, ingredients) => {
    const recipe = JSON.stringify([shapes.down, ...ingredients]);
    const element = /** @type {SVGGElement} */ (unused.get(recipe) ?? make(shape, shapes.down));
    unused.delete(recipe);
    recipes.set(element, recipe);
    marks.set(shape, element);
  };
  const look = (/** @type {ActionShape} */ { action, from, size }) =>
    [from.state.name, action.name, action.tone, action.heat, action.more, size].join("\n");
  const spots = (/** @type {(Label | undefined)[]} */ ...labels) =>
    labels.map((at) => at && [at.x, at.y, at.size]);
  for (const arrow of shapes.arrows) {
    const { from, outcome, kind, curve, p, reward } = arrow;
    mark(arrow, arrowMark, [look(from), outcome, kind, pathOf(curve), spots(p, reward)]);
  }
  for (const action of shapes.actions) {
    if (action.from.ends) continue;
    mark(action, actionMark, [
      look(action),
      summary(action),
      pathOf(action.stem),
      spots(action.name, action.more),
    ]);
  }
  for (const shape of shapes.states.values()) {
    const { state, x, y, radius, ends, head, name, note, reward } = shape;
    const looks = [state.name, state.tone, state.colour, state.tag, heatOf(shape)];
    mark(shape, stateMark, [looks, x, y, radius, ends, head, spots(name), note, reward]);
  }
  const wanted = new Set(/** @type {Iterable<Element>} */ (marks.values()));
  for (const element of [...parent.children]) if (!wanted.has(element)) element.remove();
  let next = parent.firstElementChild;
  for (const element of wanted) {
    if (element === next) next = next.nextElementSibling;
    else parent.insertBefore(element, next);
  }
  return marks;
}

/** @param {StateShape} shape */
function heatOf({ state }) {
  const heats = state.actions.flatMap(({ heat }) => heat ?? []);
  return heats.length ? Math.min(total(heats), 1) : undefined;
}

/** @param {(string | false | undefined)[]} classes @param {number} size @param {{heat?: number, colour?: string}} look */
function markGroup(classes, size, { heat, colour }) {
  const warmth = heat !== undefined && (heat > 0 ? "hot" : "cold");
  const group = svg("g", { class: [...classes, warmth].filter(Boolean).join(" ") });
  if (size < 1) group.style.setProperty("--size", String(Math.max(size, 0.2 + size / 2)));
  // The square root keeps rare pairs visible beside common ones.
  if (heat) group.style.setProperty("--heat", Math.sqrt(heat).toFixed(3));
  if (colour) group.style.setProperty("--tint", colour);
  return group;
}

/** @param {Element} parent @param {Omit<Label, "box"> & Partial<Label> | undefined} label @param {string} kind */
export function labelMark(parent, label, kind) {
  if (!label) return;
  const { x, y, size, box, text } = label;
  // The graph hides labels by this size, while they are too small to read.
  const sized = { "data-size": size.toFixed(2) };
  if (box && (kind === "reward" || kind === "chance")) {
    const [width, height] = [box.right - box.left, box.bottom - box.top];
    const look =
      kind === "chance"
        ? { class: "label backing", ...sized }
        : { class: text[0] === "−" ? "badge loss" : "badge" };
    svg("rect", { ...look, x: box.left, y: box.top, width, height, rx: height / 2 }, parent);
  }
  const place = { x: x.toFixed(1), y: (y + 0.35 * size).toFixed(1), "font-size": size.toFixed(2) };
  svg("text", { class: `label ${kind}`, ...sized, ...place }, parent, text);
}

/** @param {StateShape} shape @param {boolean} down */
function stateMark(shape, down) {
  const { state, x, y, radius, size, head } = shape;
  const group = markGroup(
    ["state", shape.ends && "ends", state.colour && "filled", state.tone],
    size,
    state.colour ? state : { heat: heatOf(shape) },
  );
  svg("title", {}, group, shape.ends ? `${state.name} (the episode ends here)` : state.name);
  if (head) {
    const d = down
      ? `M${x} ${y - radius}l${-head / 2} ${-head}h${head}z`
      : `M${x - radius} ${y}l${-head} ${-head / 2}v${head}z`;
    svg("path", { class: "head", d }, group);
  }
  svg("circle", { class: "body", cx: x, cy: y, r: radius }, group);
  if (shape.ends) svg("circle", { class: "ring", cx: x, cy: y, r: radius * 0.78 }, group);
  labelMark(group, shape.name, "name");
  const tagSize = Math.min((state.tag && state.tag.length > 2 ? TYPE_SIZE : 15) * Math.max(size, 1), radius);
  labelMark(group, state.tag ? { x, y, text: state.tag, size: tagSize } : undefined, "tag");
  labelMark(group, shape.note, "note");
  labelMark(group, shape.reward, "reward");
  return group;
}

/** An action's row of the transition table, which a squeezed layer does not show. @param {ActionShape} shape */
function summary({ action: { name, outcomes, more = 0 }, from }) {
  const lines = outcomes.slice(0, MOST_LISTED).map(told);
  const unlisted = outcomes.length - lines.length + more;
  return [
    `${from.state.name}: ${name}`,
    ...lines,
    ...(unlisted ? [`and ${unlisted.toLocaleString("en")} more`] : []),
  ].join("\n");
}

/** @param {ArrowShape["outcome"]} outcome */
function told({ to, p, reward }) {
  const pay = reward ? `, reward ${rewardText(reward)}` : "";
  return `${to === null ? "the episode ends" : `to ${to}`} with probability ${p}${pay}`;
}

/** @param {ActionShape} shape */
function actionMark(shape) {
  const { action, x, y, size } = shape;
  const side = Math.max(shape.side, Math.min(2.5 * shape.side, 5));
  const group = markGroup(["action", action.tone], size, action);
  svg("title", {}, group, summary(shape));
  svg("path", { class: "line", d: pathOf(shape.stem) }, group);
  svg(
    "rect",
    { class: "body", x: x - side / 2, y: y - side / 2, width: side, height: side, rx: side / 5 },
    group,
  );
  labelMark(group, shape.name, "name");
  labelMark(group, shape.more, "beyond");
  return group;
}

/** @param {ArrowShape} shape @param {boolean} down */
function arrowMark(shape, down) {
  const { outcome, from, curve, kind } = shape;
  const group = markGroup(["arrow", kind, from.action.tone, outcome.tone], from.size, from.action);
  svg("title", {}, group, `${from.action.name}: ${told(outcome)}`);
  const [half, tip] = [5 * from.size, curve[curve.length - 1]];
  const bar = down ? `m${-half} 0h${2 * half}` : `m0 ${-half}v${2 * half}`;
  svg("path", { class: "line", d: pathOf(curve) + (kind === "end" ? bar : "") }, group);
  if (kind === "dangling") svg("circle", { class: "loose", cx: tip.x, cy: tip.y, r: half * 0.7 }, group);
  labelMark(group, shape.p, "chance");
  labelMark(group, shape.reward, "reward");
  return group;
}
