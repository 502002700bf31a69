// The one graph renderer: drawing, policies, rollouts, lessons and exports all show an MDP through it.

/** @import { ActionShape, Address, ArrowShape, Hit, Label, Point } from "./types.js" */
/** @import { Scene, Shapes, StateShape } from "./types.js" */
/** @import { Marks } from "./marks.js" */
import { Camera } from "./camera.js";
import { ACTION_SIDE, LAYER_GAP, shapesOf } from "./geometry.js";
import { drawMarks } from "./marks.js";
import { pointOn } from "./plane.js";
import { clamp, html, iconButton, svg } from "../shared/svg.js";

/**
 * @typedef {object} GraphOptions
 * @property {(window: {layer: number, row: number}) => void} [onWindow] Asks for another part of a large scenario.
 * @property {(event: PointerEvent) => boolean} [canPan]
 * @property {boolean} [bands] Show the layers as columns with headings.
 * @property {number} [spareLayers] Empty columns after the last.
 * @property {boolean} [stretch] Suit the spacing and the labels to the frame.
 * @property {number} [elbowRoom] Kept in view to the left of the drawing and under it, for what is laid over it.
 * @property {string} [label] For screen readers.
 */

// A layer's column starts this far left of its states.
const BAND_LEAD = 0.25 * LAYER_GAP;
const BAND_HEIGHT = 20000;
const FARTHEST = 200_000;
const ARROW_SAMPLES = 40;
const MOST_STRETCH = 1.6;
const MOST_LETTERING = 1.45;

export class Graph {
  /** @type {Shapes} */
  shapes = { states: new Map(), actions: [], arrows: [], bounds: { left: 0, top: 0, right: 1, bottom: 1 } };
  /** @type {Scene | null} */
  scene = null;
  /** @type {Marks} */
  marks = new Map();
  /** Called after each drawing, also one that a change of size brings about. */
  onDraw = () => {};
  #options;
  #bands;
  #pager;

  /** @param {Element} host @param {GraphOptions} [options] */
  constructor(host, options = {}) {
    this.#options = options;
    this.root = html("div", { class: "graph" }, host);
    const world = html("div", { class: "graph-world" }, this.root);
    // Three sheets, so that what moves under or over the drawing never repaints it.
    const sheet = (role = {}) => svg("g", {}, svg("svg", { class: "graph-sheet", ...role }, world));
    this.underlay = sheet();
    const middle = sheet({ role: "img", "aria-label": options.label ?? "The MDP" });
    // Chromium unites every mark's box into the region that takes touches, at each frame and in quadratic
    // time, unless one box before them already holds them all.
    svg(
      "rect",
      { x: -FARTHEST, y: -FARTHEST, width: 2 * FARTHEST, height: 2 * FARTHEST, fill: "none" },
      middle,
    );
    this.#bands = svg("g", {}, middle);
    this.drawing = svg("g", { class: "drawing" }, middle);
    this.overlay = svg("g", {}, sheet());
    this.camera = new Camera(this.root, world, options.canPan ?? (() => true));
    this.camera.onResize = () => options.stretch && this.scene && this.draw(this.scene);
    this.tools = html("div", { class: "graph-tools" }, this.root);
    iconButton(this.tools, "Zoom out", "M6 12h12", () => this.camera.zoomBy(1 / 1.3));
    iconButton(this.tools, "Zoom in", "M6 12h12M12 6v12", () => this.camera.zoomBy(1.3));
    iconButton(this.tools, "Fit to view", "M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4", () =>
      this.camera.fit(!this.camera.held),
    );
    this.#pager = html("div", { class: "graph-pager" }, this.root);
  }

  destroy() {
    this.camera.destroy();
    this.root.remove();
  }

  /** @param {Scene} scene */
  draw(scene) {
    const before = this.scene?.window;
    this.scene = scene;
    this.shapes = shapesOf(scene);
    if (this.#options.stretch) this.#fillFrame(scene);
    this.marks = drawMarks(this.shapes, this.drawing);
    const [{ bounds }, { elbowRoom = 0 }] = [this.shapes, this.#options];
    this.camera.bounds = { ...bounds, left: bounds.left - elbowRoom, bottom: bounds.bottom + elbowRoom };
    if (this.#options.bands) this.#drawBands(scene);
    if (JSON.stringify(before) !== JSON.stringify(scene.window)) this.#drawPager(scene);
    const paged = before && (before.layer !== scene.window.layer || before.row !== scene.window.row);
    if (paged || !this.camera.held) this.camera.fit();
    this.onDraw();
  }

  /** @param {Address} address @returns {StateShape | ActionShape | ArrowShape | undefined} */
  shapeAt({ state, action, index }) {
    const found = this.shapes.states.get(state);
    if (action === undefined || found?.ends) return found;
    const square = found?.actions.find((shape) => shape.action.name === action);
    return index === undefined ? square : square?.arrows.find(({ outcome }) => outcome.index === index);
  }

  /** @param {Address} address */
  element(address) {
    const shape = this.shapeAt(address);
    return (shape && this.marks.get(shape)) ?? null;
  }

  /** An outcome is located by its probability. @param {Address} address @returns {Point | null} */
  locate(address) {
    const shape = this.shapeAt(address);
    if (!shape) return null;
    const { x, y } = "curve" in shape ? (shape.p ?? pointOn(shape.curve, 0.45)) : shape;
    return { x, y };
  }

  /** What lies under a pointer: bodies before labels, and labels before lines.
   * @param {number} clientX @param {number} clientY @returns {Hit} */
  hit(clientX, clientY) {
    const point = this.camera.toWorld(clientX, clientY);
    const slack = 5 / this.camera.scale;
    const { actions, arrows } = this.shapes;
    const states = [...this.shapes.states.values()];
    const away = (/** @type {Point} */ to) => Math.hypot(to.x - point.x, to.y - point.y);
    const within = (/** @type {Label | undefined} */ label) =>
      label !== undefined &&
      Math.abs(point.x - label.x) <= label.x - label.box.left &&
      Math.abs(point.y - label.y) <= label.y - label.box.top;

    const squares = actions.filter(({ from }) => !from.ends);
    const body = nearestWithin([...states, ...squares], slack, (shape) =>
      "radius" in shape ? away(shape) - shape.radius : away(shape) - 0.7 * ACTION_SIDE * shape.size,
    );
    if (body) return hitOn(body, point);
    const rewarded = [...states, ...arrows].find((shape) => within(shape.reward));
    if (rewarded) return { ...hitOn(rewarded, point), part: "reward" };
    const chanced = arrows.find((shape) => within(shape.p));
    if (chanced) return { ...hitOn(chanced, point), part: "p" };
    const named = [...states, ...squares].find((shape) => within(shape.name));
    if (named) return { ...hitOn(named, point), part: "name" };
    const passing = arrows.filter(({ curve }) => curve[0].x <= point.x && point.x <= curve[3].x + slack);
    const line = nearestWithin(passing, 1.5 * slack, ({ curve }) => {
      const samples = Array.from({ length: ARROW_SAMPLES }, (_, i) =>
        pointOn(curve, (i + 1) / ARROW_SAMPLES),
      );
      return Math.min(...samples.map(away));
    });
    if (line) return hitOn(line, point);
    return { kind: "layer", layer: Math.floor((point.x + BAND_LEAD) / LAYER_GAP), ...point };
  }

  /** Spread the states over a tall frame, and enlarge labels that would come out small. @param {Scene} scene */
  #fillFrame(scene) {
    const { scale, spareHeight } = this.camera.fitting(this.shapes.bounds);
    // A frame that is not on the page has no size yet.
    if (!(scale > 0)) return;
    const stretch = clamp(spareHeight, 1, MOST_STRETCH);
    const lettering = clamp((this.root.closest(".projector") ? 1.3 : 1) / scale, 1, MOST_LETTERING);
    if (stretch > 1.05 || lettering > 1.05) this.shapes = shapesOf(stretched(scene, stretch), lettering);
  }

  /** @param {Scene} scene */
  #drawBands({ window, layers, states }) {
    const { bounds } = this.camera;
    const deepest = Math.max(window.lastLayer, ...states.map(({ layer }) => layer));
    const last = deepest + (deepest >= layers - 1 ? (this.#options.spareLayers ?? 0) : 0);
    bounds.top = Math.min(bounds.top, -130) - 40;
    bounds.bottom = Math.max(bounds.bottom, 130);
    bounds.left = window.layer * LAYER_GAP - BAND_LEAD;
    bounds.right = Math.max(bounds.right, last * LAYER_GAP + BAND_LEAD);
    this.#bands.replaceChildren();
    for (let layer = window.layer; layer <= last; layer++) {
      const x = layer * LAYER_GAP;
      const band = svg("g", { class: layer > deepest ? "band spare" : "band" }, this.#bands);
      svg("rect", { x: x - 38, y: -BAND_HEIGHT / 2, width: 76, height: BAND_HEIGHT }, band);
      svg("text", { x, y: bounds.top + 10 }, band, layer > deepest ? "new layer" : `layer ${layer + 1}`);
    }
  }

  /** @param {Scene} scene */
  #drawPager({ window, layers }) {
    const { layer, lastLayer, row, lastRow, rows } = window;
    this.#pager.replaceChildren();
    if (window.whole) return;
    /** @param {string} noun @param {number} first @param {number} last @param {number} count
     * @param {number} stride @param {(first: number) => {layer: number, row: number}} moved */
    const range = (noun, first, last, count, stride, moved) => {
      if (first === 0 && last === count - 1) return;
      const { onWindow } = this.#options;
      const go = (/** @type {number} */ to) => onWindow?.(moved(Math.max(to, 0)));
      const [from, to, all] = [first + 1, last + 1, count].map((number) => number.toLocaleString("en"));
      const line = html("div", {}, this.#pager);
      html("span", {}, line, `${noun} ${from}–${to} of ${all}`);
      if (!onWindow) return;
      iconButton(line, `Earlier ${noun}`, "M14 6l-6 6 6 6", () => go(first - stride)).disabled = first === 0;
      const slider = html("input", { type: "range", max: count - 1, value: first, "aria-label": noun }, line);
      slider.addEventListener("change", () => go(slider.valueAsNumber));
      iconButton(line, `Later ${noun}`, "M10 6l6 6-6 6", () => go(first + stride)).disabled =
        last >= count - 1;
    };
    range("layers", layer, lastLayer, layers, Math.max(lastLayer - layer - 1, 1), (to) => ({
      layer: to,
      row,
    }));
    range("rows", row, lastRow, rows, lastRow - row + 1, (to) => ({ layer, row: to }));
  }
}

/** @param {Scene} scene @param {number} factor @returns {Scene} */
function stretched(scene, factor) {
  const states = scene.states.map((state) => ({
    ...state,
    y: state.y * factor,
    gap: state.gap && state.gap * factor,
    size: Math.min((state.size ?? 1) * factor, 1),
  }));
  return { ...scene, states };
}

/** @template Shape @param {Shape[]} shapes @param {number} reach @param {(shape: Shape) => number} distance */
function nearestWithin(shapes, reach, distance) {
  let best;
  for (const shape of shapes) {
    const away = distance(shape);
    if (away <= reach) [best, reach] = [shape, away];
  }
  return best;
}

/** @param {StateShape | ActionShape | ArrowShape} shape @param {Point} point @returns {Hit} */
function hitOn(shape, point) {
  if ("state" in shape) return { kind: "state", layer: shape.state.layer, state: shape.state.name, ...point };
  if ("action" in shape) return { ...hitOn(shape.from, point), kind: "action", action: shape.action.name };
  return { ...hitOn(shape.from, point), kind: "outcome", index: shape.outcome.index };
}
