// Zoom and pan. Panning only shifts a composited element, so nothing is painted again.

/** @import { Box, Point } from "./types.js" */
import { clamp, html, iconButton } from "../shared/svg.js";

const DRAG_SLACK = 4;
// Around a fitted drawing, in pixels. The buttons are under it.
const [MARGIN, FOOTER] = [8, 32];
const EDGES = /** @type {const} */ ([
  ["left", "M14 6l-6 6 6 6", 1, 0],
  ["right", "M10 6l6 6-6 6", -1, 0],
  ["top", "M6 14l6-6 6 6", 0, 1],
  ["bottom", "M6 10l6 6 6-6", 0, -1],
]);

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  /** Fitting never enlarges beyond this. */
  largestFit = 1.35;
  /** Rather than shrink below this, fitting shows the start only. */
  smallestFit = 0.5;
  /** Whether the view stays put when the drawing changes. */
  held = false;
  /** @type {Box} */
  bounds = { left: 0, top: 0, right: 1, bottom: 1 };
  /** @type {() => void} */
  onMove = () => {};
  /** @type {() => void} */
  onResize = () => {};
  /** @type {() => void} */
  onZoom = () => {};
  #root;
  #world;
  #shownScale = 0;
  #resizes;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  #dragging = false;
  /** @type {HTMLElement[]} */
  #edges = [];
  /** @type {Point | null} */
  #followed = null;

  /** @param {HTMLElement} root @param {HTMLElement} world @param {(event: PointerEvent) => boolean} canPan */
  constructor(root, world, canPan) {
    this.#root = root;
    this.#world = world;
    this.#resizes = new ResizeObserver(() => {
      this.#measure();
      if (!this.width || this.held) return;
      this.onResize();
      this.fit();
    });
    this.#resizes.observe(root);
    root.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    root.addEventListener("pointerdown", (event) => {
      const onControl = event.target instanceof Element && event.target.closest("button, input, select");
      if (event.isPrimary) this.#pointers.clear();
      this.#dragging = false;
      if (!onControl && event.button < 2 && canPan(event)) {
        this.#pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
      }
    });
    root.addEventListener("pointermove", (event) => this.#drag(event));
    root.addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    root.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
  }

  /** Whether the latest press became a pan, and so is no click. */
  get dragged() {
    return this.#dragging;
  }

  get dragging() {
    return this.#dragging && this.#pointers.size > 0;
  }

  /** The room for a fitted drawing, in pixels. */
  room() {
    this.#measure();
    return { width: this.width - 2 * MARGIN, height: this.height - MARGIN - FOOTER };
  }

  /** A button at each edge beyond which the drawing goes on. */
  addEdges() {
    this.#edges = EDGES.map(([side, outline, dx, dy]) => {
      const edge = html("div", { class: `graph-edge ${side}`, hidden: "" }, this.#root);
      iconButton(edge, `Show more at the ${side}`, outline, () => {
        const hidden = this.#overflow()[side];
        const far = Math.min(hidden + MARGIN, 0.6 * (dx ? this.width : this.height));
        this.panBy(dx * far, dy * far);
      });
      return edge;
    });
  }

  destroy() {
    this.#resizes.disconnect();
  }

  hold() {
    this.held = true;
  }

  /** Show everything, or with `whole` false as much as stays readable. */
  fit(whole = false) {
    const { left, top, right, bottom } = this.bounds;
    const { width, height } = this.room();
    const fitting = Math.min(width / (right - left), height / (bottom - top));
    this.held = whole && fitting < this.smallestFit - 0.001;
    this.scale = Math.max(Math.min(fitting, this.largestFit), this.held ? 0.01 : this.smallestFit);
    this.x = MARGIN + Math.max((width - (right - left) * this.scale) / 2, 0) - left * this.scale;
    this.y = MARGIN + (height - (top + bottom) * this.scale) / 2;
    this.#apply();
    if (this.#followed) this.follow(this.#followed);
  }

  /** @param {number} factor @param {Point} about In pixels inside the root. */
  zoomBy(
    factor,
    about = this.#followed ? this.toHost(this.#followed) : { x: this.width / 2, y: this.height / 2 },
  ) {
    about = { x: clamp(about.x, 0, this.width), y: clamp(about.y, 0, this.height) };
    const ratio = clamp(this.scale * factor, 0.01, 24) / this.scale;
    this.scale *= ratio;
    this.panBy((about.x - this.x) * (1 - ratio), (about.y - this.y) * (1 - ratio));
  }

  /** @param {number} dx @param {number} dy */
  panBy(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.held = true;
    this.#apply();
  }

  /** Bring the point to the middle, at a zoom that can be read. @param {Point} point */
  centreOn(point) {
    this.zoomBy(Math.max(this.smallestFit / this.scale, 1));
    const { x, y } = this.toHost(point);
    this.panBy(this.width / 2 - x, this.height / 2 - y);
  }

  /** Pan just far enough to show the point. @param {Point} point */
  reveal(point) {
    const { x, y } = this.toHost(point);
    const [dx, dy] = [clamp(x, 60, this.width - 60) - x, clamp(y, 40, this.height - 40) - y];
    if (dx || dy) this.panBy(dx, dy);
  }

  /** Keep the point left of the middle, along each axis on which the drawing overflows. @param {Point} point */
  follow(point) {
    this.#followed = point;
    const { left, top, right, bottom } = this.bounds;
    /** @param {number} now @param {number} wanted @param {number} from @param {number} to @param {number} end */
    const along = (now, wanted, from, to, end) => {
      const [first, last] = [MARGIN - from * this.scale, end - to * this.scale];
      return first <= last + 1 ? clamp(now, first, last + 1) : clamp(wanted, last, first);
    };
    const x = along(this.x, 0.45 * this.width - point.x * this.scale, left, right, this.width - MARGIN);
    const y = along(this.y, 0.45 * this.height - point.y * this.scale, top, bottom, this.height - FOOTER);
    if (x === this.x && y === this.y) return;
    [this.x, this.y] = [x, y];
    this.#apply();
  }

  /** @param {number} clientX @param {number} clientY @returns {Point} */
  toWorld(clientX, clientY) {
    const { left, top } = this.#root.getBoundingClientRect();
    return { x: (clientX - left - this.x) / this.scale, y: (clientY - top - this.y) / this.scale };
  }

  /** In pixels inside the root. @param {Point} point @returns {Point} */
  toHost({ x, y }) {
    return { x: x * this.scale + this.x, y: y * this.scale + this.y };
  }

  /** How many pixels of the drawing lie beyond each edge. */
  #overflow() {
    const { left, top, right, bottom } = this.bounds;
    const [from, to] = [this.toHost({ x: left, y: top }), this.toHost({ x: right, y: bottom })];
    return { left: -from.x, top: -from.y, right: to.x - this.width, bottom: to.y - this.height + FOOTER };
  }

  #measure() {
    [this.width, this.height] = [this.#root.clientWidth, this.#root.clientHeight];
  }

  #apply() {
    this.#world.style.transform = `translate(${this.x.toFixed(1)}px, ${this.y.toFixed(1)}px)`;
    if (this.scale !== this.#shownScale) {
      this.#shownScale = this.scale;
      for (const sheet of this.#world.children) {
        sheet.firstElementChild?.setAttribute("transform", `scale(${this.scale})`);
      }
      this.onZoom();
    }
    const overflow = this.#overflow();
    // The rim of a drawing is blank.
    const rim = 2 + 2 * this.scale;
    this.#edges.forEach((edge, index) => edge.toggleAttribute("hidden", overflow[EDGES[index][0]] < rim));
    this.onMove();
  }

  /** A plain wheel is left to scroll the page. A pinch on a touchpad arrives with ctrlKey.
   * @param {WheelEvent} event */
  #wheel(event) {
    if (event.ctrlKey || event.metaKey) {
      const about = this.toHost(this.toWorld(event.clientX, event.clientY));
      this.zoomBy(Math.exp(-clamp(event.deltaY, -30, 30) / 120), about);
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.panBy(-event.deltaX, 0);
    else return;
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before || !event.buttons) return;
    const now = { x: event.clientX, y: event.clientY };
    if (!this.#dragging && Math.hypot(now.x - before.x, now.y - before.y) < DRAG_SLACK) return;
    this.#dragging = true;
    this.#root.setPointerCapture(event.pointerId);
    const other = [...this.#pointers.values()].find((point) => point !== before);
    this.#pointers.set(event.pointerId, now);
    if (!other) return this.panBy(now.x - before.x, now.y - before.y);
    const span = (/** @type {Point} */ point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
    this.zoomBy(span(now) / span(before), this.toHost(this.toWorld(other.x, other.y)));
  }
}
