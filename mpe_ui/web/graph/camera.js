// Zoom and pan. Panning only shifts a composited element, so nothing is painted again.

/** @import { Box, Point } from "./types.js" */
import { clamp } from "../shared/svg.js";

const DRAG_SLACK = 4;
// A fitted drawing moves up, to clear the buttons along the bottom.
const BUTTONS_HEIGHT = 42;
// The zoom below which each grade of label is too small to read.
const LEGIBLE_FROM = [0.42, 0.72, 1.1, 2];

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  /** Around a fitted drawing, in pixels. */
  margin = 22;
  /** Fitting never enlarges beyond this. */
  largestFit = 1.35;
  /** Rather than shrink below this, fitting shows the left part only. */
  smallestFit = 0.5;
  /** Whether the view stays put when the drawing changes. */
  held = false;
  /** @type {Box} */
  bounds = { left: 0, top: 0, right: 1, bottom: 1 };
  /** @type {() => void} */
  onMove = () => {};
  /** @type {() => void} */
  onResize = () => {};
  #root;
  #world;
  #shownScale = 0;
  #resizes;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  #dragging = false;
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

  destroy() {
    this.#resizes.disconnect();
  }

  hold() {
    this.held = true;
  }

  /** Show everything, or with `whole` false as much as stays readable. */
  fit(whole = false) {
    const { left, top, right, bottom } = this.bounds;
    const { across, wide, down } = this.#scalesFor(this.bounds);
    this.held = whole && across < wide;
    this.scale = clamp(Math.min(whole ? across : wide, down), 0.01, this.largestFit);
    this.x = Math.max((this.width - (right - left) * this.scale) / 2, this.margin) - left * this.scale;
    this.y = (this.height - (top + bottom) * this.scale) / 2;
    const gap = this.y + top * this.scale;
    this.y -= clamp(BUTTONS_HEIGHT - gap, 0, Math.max(gap, 0));
    this.#apply();
    if (this.#followed && !this.held) this.follow(this.#followed);
  }

  /** The scale that a drawing would get, and how many times taller it could be at that scale.
   * @param {Box} bounds */
  fitting(bounds) {
    const { wide, down } = this.#scalesFor(bounds);
    const scale = Math.min(wide, down, this.largestFit);
    return { scale, spareHeight: (0.86 * down) / scale };
  }

  /** @param {Box} bounds */
  #scalesFor({ left, top, right, bottom }) {
    if (!this.width) this.#measure();
    const across = (this.width - 2 * this.margin) / (right - left);
    // A drawing that nearly fits is better seen whole.
    const wide = across > 0.7 * this.smallestFit ? across : this.smallestFit;
    return {
      across,
      wide,
      down: Math.max(this.height - 2 * this.margin, 0.86 * this.height) / (bottom - top),
    };
  }

  /** @param {number} factor @param {Point} about In pixels inside the root. */
  zoomBy(factor, about = { x: this.width / 2, y: this.height / 2 }) {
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
    /** @param {number} now @param {number} wanted @param {number} from @param {number} to @param {number} room */
    const along = (now, wanted, from, to, room) =>
      (to - from) * this.scale <= room
        ? now
        : clamp(wanted, room - this.margin - to * this.scale, this.margin - from * this.scale);
    const x = along(this.x, 0.45 * this.width - point.x * this.scale, left, right, this.width);
    const y = along(this.y, 0.5 * this.height - point.y * this.scale, top, bottom, this.height);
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
      this.#root.dataset.legible = String(LEGIBLE_FROM.filter((least) => this.scale >= least).length);
    }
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
