// From shapes to SVG elements. graph/graph.css gives them their look.

/** @import { ActionShape, ArrowShape, Label, Shapes, StateShape } from "./types.js" */
import { ACTION_SIDE, ARROWHEAD } from "./geometry.js";
import { rewardText } from "./labels.js";
import { pathOf } from "./plane.js";
import { svg } from "../shared/svg.js";

/** @typedef {Map<StateShape | ActionShape | ArrowShape, SVGGElement>} Marks */

/** Each mark's recipe: all that its look depends on. @type {WeakMap<Element, string>} */
const recipes = new WeakMap();

/** Marks that have not changed keep their elements, so that an edit of a large drawing stays cheap.
 * @param {Shapes} shapes @param {SVGGElement} parent @returns {Marks} */
export function drawMarks(shapes, parent) {
  /** @type {Marks} */
  const marks = new Map();
  const unused = new Map([...parent.children].map((element) => [recipes.get(element), element]));
  /** @template {StateShape | ActionShape | ArrowShape} Shape
   * @param {Shape} shape @param {(shape: Shape) => SVGGElement} make @param {unknown[]} ingredients */
  const mark = (shape, make, ingredients) => {
    const recipe = JSON.stringify(ingredients);
    const element = /** @type {SVGGElement} */ (unused.get(recipe) ?? make(shape));
    unused.delete(recipe);
    recipes.set(element, recipe);
    marks.set(shape, element);
  };
  const look = (/** @type {ActionShape} */ { action, from, size }) =>
    [from.state.name, action.name, action.tone, action.heat, action.colour, action.more, size].join("\n");
  for (const arrow of paintingOrder(shapes.arrows)) {
    const { from, outcome, kind, curve, p, reward, target } = arrow;
    mark(arrow, arrowMark, [look(from), outcome, kind, pathOf(curve), p?.x, p?.y, reward, target?.size]);
  }
  for (const action of shapes.actions) {
    if (!action.from.ends) mark(action, actionMark, [look(action), pathOf(action.stem)]);
  }
  for (const shape of shapes.states.values()) {
    const { state, x, y, size, ends, entered, reward } = shape;
    mark(shape, stateMark, [
      state.name,
      state.tone,
      state.colour,
      state.tag,
      state.note,
      x,
      y,
      size,
      ends,
      entered,
      reward,
      heatOf(shape),
    ]);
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

/** Labelled arrows go last, and after those that cross their labels. @param {ArrowShape[]} arrows */
function paintingOrder(arrows) {
  const labelled = (/** @type {ArrowShape} */ arrow) => (arrow.reward ? 2 : arrow.p ? 1 : 0);
  const met = new Set();
  /** @param {ArrowShape} arrow @returns {ArrowShape[]} */
  const afterCrossers = (arrow) => {
    if (met.has(arrow)) return [];
    met.add(arrow);
    return [...(arrow.crossedBy ?? []).flatMap(afterCrossers), arrow];
  };
  return arrows.toSorted((a, b) => labelled(a) - labelled(b)).flatMap(afterCrossers);
}

/** @param {StateShape} shape */
function heatOf({ state }) {
  const heats = state.actions.flatMap(({ heat }) => heat ?? []);
  return heats.length
    ? Math.min(
        heats.reduce((sum, one) => sum + one),
        1,
      )
    : undefined;
}

/** @param {string} classes @param {number} size @param {{heat?: number, colour?: string}} look */
function markGroup(classes, size, { heat, colour }) {
  const warmth = heat === undefined ? "" : heat > 0 ? " hot" : " cold";
  const group = svg("g", { class: classes.trim() + warmth });
  if (size < 1) group.style.setProperty("--size", String(Math.max(size, 0.2 + size / 2)));
  // The square root keeps rare pairs visible beside common ones.
  if (heat) group.style.setProperty("--heat", Math.sqrt(heat).toFixed(3));
  if (colour) group.style.setProperty("--tint", colour);
  return group;
}

/** @param {Element} parent @param {Label | undefined} label @param {string} kind */
function labelMark(parent, label, kind) {
  if (!label) return;
  const { x, y, size, box } = label;
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  // The camera hides a grade of labels once it is too small to read.
  const grade = `label grade-${size >= 10.5 ? 0 : size >= 8 ? 1 : size >= 5 ? 2 : 3}`;
  const sign = label.text.startsWith("−") ? "loss" : "gain";
  if (kind === "reward") {
    svg("rect", { class: `badge ${sign}`, x: box.left, y: box.top, width, height, rx: height / 2 }, parent);
  } else if (kind === "chance") {
    svg(
      "rect",
      { class: `${grade} backing`, x: box.left, y: box.top, width, height, rx: height / 3 },
      parent,
    );
  }
  const attributes = { class: `${grade} ${kind}`, x: x.toFixed(1), y: (y + 0.35 * size).toFixed(1) };
  svg("text", { ...attributes, "font-size": size.toFixed(1) }, parent, label.text);
}

/** @param {StateShape} shape */
function stateMark(shape) {
  const { state, x, y, radius, size } = shape;
  const heat = heatOf(shape);
  const group = markGroup(
    ["state", shape.ends && "ends", state.colour && "filled", state.tone].filter(Boolean).join(" "),
    size,
    state.colour ? state : { heat },
  );
  svg("title", {}, group, shape.ends ? `${state.name} (the episode ends here)` : state.name);
  if (shape.entered) {
    const head = ARROWHEAD * size;
    svg("path", { class: "head", d: `M${x - radius - 1} ${y}l${-head} ${-head / 2}v${head}z` }, group);
  }
  svg("circle", { class: "body", cx: x, cy: y, r: radius }, group);
  if (shape.ends) svg("circle", { class: "ring", cx: x, cy: y, r: radius * 0.78 }, group);
  labelMark(group, shape.name, "name");
  labelMark(group, shape.tag, "tag");
  labelMark(group, shape.note, "note");
  labelMark(group, shape.reward, "reward");
  return group;
}

/** @param {ActionShape} shape */
function actionMark(shape) {
  const { action, x, y, size } = shape;
  const side = ACTION_SIDE * Math.max(size, 0.05);
  const group = markGroup(`action ${action.tone ?? ""}`, size, action);
  const outside = action.more
    ? ` (${action.more.toLocaleString("en")} more outcomes outside this window)`
    : "";
  svg("title", {}, group, `${shape.from.state.name}: ${action.name}${outside}`);
  svg("path", { class: "line", d: pathOf(shape.stem) }, group);
  svg(
    "rect",
    { class: "body", x: x - side / 2, y: y - side / 2, width: side, height: side, rx: side / 5 },
    group,
  );
  labelMark(group, shape.name, "name");
  return group;
}

/** @param {ArrowShape} shape */
function arrowMark(shape) {
  const { outcome, from, curve, kind } = shape;
  const inherited = (from.action.tone ?? "").split(" ").filter((tone) => ["chosen", "faded"].includes(tone));
  const classes = ["arrow", kind, ...inherited, outcome.tone ?? ""].join(" ");
  const group = markGroup(classes, Math.min(from.size, shape.target?.size ?? 1), from.action);
  const reward = outcome.reward ? `, reward ${rewardText(outcome.reward)}` : "";
  const where = outcome.to === null ? "the episode ends" : `to ${outcome.to}`;
  svg("title", {}, group, `${from.action.name}: ${where} with probability ${outcome.p}${reward}`);
  const half = 6 * from.size;
  const bar = kind === "end" ? `m0 ${-half}v${2 * half}` : "";
  svg("path", { class: "line", d: pathOf(curve) + bar }, group);
  if (kind === "dangling")
    svg("circle", { class: "loose", cx: curve[3].x, cy: curve[3].y, r: half * 0.7 }, group);
  labelMark(group, shape.p, "chance");
  labelMark(group, shape.reward, "reward");
  return group;
}
