// The one graph renderer: drawing, policies, rollouts, lessons and exports all show an MDP through it.

/** @import { ActionShape, Address, ArrowShape, Extent, Hit, Label, Pieces, Point } from "./types.js" */
/** @import { Scene, Shapes, StateShape } from "./types.js" */
/** @import { Marks } from "./marks.js" */
import { FIXED_UNIT, LAYER_GAP, inFrame, onColumns } from "./arrange.js";
import { Camera } from "./camera.js";
import { shapesOf } from "./geometry.js";
import { TYPE_SIZE } from "./labels.js";
import { drawMarks } from "./marks.js";
import { distanceTo, pointOn } from "./plane.js";
import { html, iconButton, svg } from "../shared/svg.js";

/**
 * @typedef {object} GraphOptions
 * @property {(window: {layer: number, row: number}) => void} [onWindow] Asks for another part of a large scenario.
 * @property {(event: PointerEvent) => boolean} [canPan]
 * @property {boolean} [bands] Show the layers as columns, with room for headings above them.
 * @property {number} [spareLayers] Empty columns after the last.
 * @property {boolean} [suitFrame] Arrange the drawing to suit its frame, and not on fixed columns. The host
 *   gets the height that shows all of it as the CSS variable `--needed`.
 * @property {(form: {down?: boolean, short?: boolean}) => Pieces} [pieces] Leave room for the player's pieces.
 * @property {string} [label] For screen readers.
 */

// A layer's column starts this far left of its states.
const BAND_LEAD = 0.25 * LAYER_GAP;
const BAND_HEIGHT = 20000;
const FARTHEST = 200_000;
// The smallest type in pixels, and the largest scale.
const SCREEN = { type: 11, largest: 1.5 };
const PROJECTOR = { type: 16, largest: 2.2 };
// Labels of full size stay until the user has zoomed out to this share of the smallest type.
const LINGERING = 0.55;

export class Graph {
  /** @type {Shapes} */
  shapes = {
    states: new Map(),
    actions: [],
    arrows: [],
    bounds: { left: 0, top: 0, right: 1, bottom: 1 },
    down: false,
  };
  /** The frame that shows the whole drawing with every label, in pixels. @type {Extent} */
  needs = { width: 0, height: 0 };
  /** Between fixed columns. */
  layerGap = LAYER_GAP;
  /** @type {Scene | null} */
  scene = null;
  /** @type {Marks} */
  marks = new Map();
  /** Called after each drawing, also one that a change of size brings about. */
  onDraw = () => {};
  #options;
  #bands;
  #pager;
  /** @type {ActionShape | undefined} */
  #pointed;
  /** The state that an edit last gave more or fewer arrows, which must not move. @type {StateShape | undefined} */
  #edited;
  #listeners = new AbortController();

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
    const redraw = () => this.scene && this.draw(this.scene);
    if (options.suitFrame) this.camera.onResize = redraw;
    this.camera.onZoom = () => this.#hideIllegible();
    document.fonts.addEventListener("loadingdone", redraw, { signal: this.#listeners.signal });
    for (const type of /** @type {const} */ (["pointermove", "pointerdown"]))
      this.root.addEventListener(type, ({ x, y }) => this.camera.dragging || this.#point(this.hit(x, y)));
    this.root.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || this.#point());
    if (options.suitFrame) this.camera.addEdges();
    this.footer = html("div", { class: "graph-footer" }, this.root);
    this.#pager = html("div", { class: "graph-pager" }, this.footer);
    this.hint = html("div", { class: "graph-hint", hidden: "" }, this.footer, "Zoom in for labels");
    this.tools = html("div", { class: "graph-tools" }, this.footer);
    iconButton(this.tools, "Zoom out", "M6 12h12", () => this.camera.zoomBy(1 / 1.3));
    iconButton(this.tools, "Zoom in", "M6 12h12M12 6v12", () => this.camera.zoomBy(1.3));
    iconButton(this.tools, "Fit to view", "M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4", () =>
      this.camera.fit(!this.camera.held),
    );
  }

  destroy() {
    this.#listeners.abort();
    this.camera.destroy();
    this.root.remove();
  }

  /** Add a button that gives the whole screen to an element around the graph. @param {HTMLElement} element */
  offerFullScreen(element) {
    if (!document.fullscreenEnabled) return;
    iconButton(this.tools, "Full screen, or back", "M13 5h6v6M19 5L5 19M5 13v6h6", () => {
      this.camera.held = false;
      if (document.fullscreenElement) document.exitFullscreen();
      else element.requestFullscreen();
    });
  }

  get #screen() {
    return this.root.closest(".projector") ? PROJECTOR : SCREEN;
  }

  /** The scale at which the smallest type can just be read. */
  get legibleScale() {
    return this.#screen.type / TYPE_SIZE / (this.#options.suitFrame ? 1 : FIXED_UNIT);
  }

  get family() {
    return getComputedStyle(this.root).fontFamily || "sans-serif";
  }

  /** @param {Scene} scene */
  draw(scene) {
    const before = this.scene?.window;
    this.scene = scene;
    this.#point();
    this.shapes = shapesOf(scene, this.#arrangement(scene));
    this.marks = drawMarks(this.shapes, this.drawing);
    this.camera.bounds = { ...this.shapes.bounds };
    if (this.#options.bands) this.#drawBands(scene);
    if (JSON.stringify(before) !== JSON.stringify(scene.window)) this.#drawPager(scene);
    const paged = before && (before.layer !== scene.window.layer || before.row !== scene.window.row);
    if (paged || !this.camera.held) this.camera.fit();
    this.#hideIllegible();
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
      "radius" in shape ? away(shape) - shape.radius : away(shape) - 0.7 * shape.side,
    );
    if (body) return hitOn(body, point);
    const rewarded = [...states, ...arrows].find((shape) => within(shape.reward));
    if (rewarded) return { ...hitOn(rewarded, point), part: "reward" };
    const chanced = arrows.find((shape) => within(shape.p));
    if (chanced) return { ...hitOn(chanced, point), part: "p" };
    const named = [...states, ...squares].find((shape) => within(shape.name));
    if (named) return { ...hitOn(named, point), part: "name" };
    const axis = this.shapes.down ? "y" : "x";
    const passing = arrows.filter(
      ({ curve }) => curve[0][axis] <= point[axis] && point[axis] <= curve[curve.length - 1][axis] + slack,
    );
    const line = nearestWithin(passing, 1.5 * slack, ({ curve }) => distanceTo(curve, point));
    if (line) return hitOn(line, point);
    return { kind: "layer", layer: Math.floor((point.x + BAND_LEAD) / this.layerGap), ...point };
  }

  /** @param {Scene} scene */
  #arrangement(scene) {
    const { camera, family, legibleScale: least } = this;
    const { suitFrame, pieces } = this.#options;
    camera.smallestFit = least;
    const frame = camera.room();
    // A frame that is not on the page has no size yet.
    if (!suitFrame || frame.width <= 0 || frame.height <= 0) {
      // An edit can change which arrows the window holds, so the hidden ones count too.
      const arrows = (/** @type {Scene["states"][0]} */ { actions }) =>
        `${actions.map(({ outcomes, more = 0 }) => outcomes.length + more)}`;
      const changed = scene.states.flatMap((state) => {
        const drawn = this.shapes.states.get(state.name);
        return drawn && arrows(drawn.state) !== arrows(state) ? drawn : [];
      });
      this.#edited = changed[0] ?? this.#edited;
      const columns = onColumns(scene, family, this.#edited);
      // When the columns part or close up, the middle of the view stays on its layer.
      const shift = (camera.width / 2 - camera.x) * (1 - columns.layerGap / this.layerGap);
      if (shift && camera.held) camera.panBy(shift, 0);
      this.layerGap = columns.layerGap;
      return columns;
    }
    // A slide cannot grow, and a player must stay in view with its controls.
    const mayGrow = !pieces && this.#screen !== PROJECTOR;
    const arrangement = inFrame(scene, family, frame, {
      least,
      largest: this.#screen.largest,
      mayGrow,
      pieces,
    });
    camera.smallestFit = camera.largestFit = arrangement.scale;
    const { width, height } = arrangement.needs;
    this.needs = { width: width + camera.width - frame.width, height: height + camera.height - frame.height };
    this.root.parentElement?.style.setProperty("--needed", `${Math.ceil(this.needs.height) + 1}px`);
    return arrangement;
  }

  #hideIllegible() {
    const least = (this.#screen.type - 0.01) / this.camera.scale;
    for (const label of this.drawing.querySelectorAll(".label")) {
      const size = Number(label.getAttribute("data-size"));
      label.classList.toggle("illegible", size < (size >= TYPE_SIZE ? LINGERING : 1) * least);
    }
    this.hint.hidden = !this.drawing.querySelector(".illegible");
  }

  /** Light an action with its arrows and their labels. @param {Hit} [hit] */
  #point(hit) {
    const shape =
      hit?.state === undefined ? undefined : this.shapeAt({ state: hit.state, action: hit.action });
    const action = shape && "arrows" in shape ? shape : undefined;
    if (action === this.#pointed) return;
    for (const lit of [this.#pointed, action]) {
      for (const part of lit ? [lit, ...lit.arrows] : [])
        this.marks.get(part)?.classList.toggle("pointed", lit === action);
    }
    this.#pointed = action;
  }

  /** @param {Scene} scene */
  #drawBands({ window, layers, states }) {
    const { bounds } = this.camera;
    const deepest = Math.max(window.lastLayer, ...states.map(({ layer }) => layer));
    const last = deepest + (deepest >= layers - 1 ? (this.#options.spareLayers ?? 0) : 0);
    bounds.top = Math.min(bounds.top, -130) - 40;
    bounds.bottom = Math.max(bounds.bottom, 130);
    bounds.left = Math.min(bounds.left, window.layer * this.layerGap - BAND_LEAD);
    bounds.right = Math.max(bounds.right, last * this.layerGap + BAND_LEAD);
    this.#bands.replaceChildren();
    for (let layer = window.layer; layer <= last; layer++) {
      const x = layer * this.layerGap;
      const band = svg("g", { class: layer > deepest ? "band spare" : "band" }, this.#bands);
      svg("rect", { x: x - 38, y: -BAND_HEIGHT / 2, width: 76, height: BAND_HEIGHT }, band);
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
