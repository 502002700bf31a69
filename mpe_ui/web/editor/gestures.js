// Pointer gestures on the Draw canvas: click to add or select, drag to connect or to move.

/** @import { Frame } from "./frame.js" */
/** @import { CanvasEdits, Target } from "./canvas_edits.js" */
/** @import { Surface } from "./surface.js" */
/** @import { Address, Hit, Point } from "../graph/types.js" */
import { addressOf, onControl } from "./surface.js";
import { ACTION_OFFSET, STATE_RADIUS } from "../graph/arrange.js";
import { svg } from "../shared/svg.js";

const DRAG_SLACK = 5;
// Half the width of a layer's column, in which a click adds a state and a drag moves one.
const COLUMN = 46;
const SNAP = 34;

/** @typedef {{at: Point} & ({move: number} | {target: Target} | {refusal: string})} Drop */

export class Gestures {
  /** @type {{hit: Hit, pointer: number, x: number, y: number, dragging: boolean, dismissing: boolean} | null} */
  #press = null;
  #frame;
  #surface;
  #edits;
  #ghost;

  /** @param {Frame} frame @param {Surface} surface @param {CanvasEdits} edits */
  constructor(frame, surface, edits) {
    this.#frame = frame;
    this.#surface = surface;
    this.#edits = edits;
    const { root, overlay } = surface.graph;
    this.#ghost = svg("g", { class: "ghost" }, overlay);
    root.addEventListener("pointerdown", (event) => this.#down(event));
    root.addEventListener("pointermove", (event) => this.#move(event));
    root.addEventListener("pointerup", (event) => this.#up(event));
    root.addEventListener("pointercancel", () => this.#cancel());
    root.addEventListener("pointerleave", () => this.#ghost.replaceChildren());
    root.addEventListener("keydown", ({ key }) => key === "Escape" && this.#cancel());
    root.addEventListener("dblclick", (event) => onControl(event) || frame.card.focus());
  }

  /** Whether a press there starts a drag of ours, and so no pan. @param {Hit} hit */
  static drags({ kind }) {
    return kind === "state" || kind === "action";
  }

  #cancel() {
    this.#press = null;
    this.#ghost.replaceChildren();
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (!event.isPrimary || event.button !== 0 || onControl(event)) return this.#cancel();
    const { pointerId: pointer, clientX: x, clientY: y } = event;
    const hit = this.#surface.hit(event);
    this.#press = { hit, pointer, x, y, dragging: false, dismissing: this.#frame.card.open };
    if (Gestures.drags(hit)) this.#surface.graph.root.setPointerCapture(pointer);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const press = this.#press;
    if (!press) return this.#hover(event);
    if (press.pointer !== event.pointerId) return;
    if (!press.dragging && Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_SLACK) return;
    const from = Gestures.drags(press.hit) && addressOf(press.hit);
    if (from && !press.dragging) this.#surface.select(from);
    press.dragging = true;
    this.#ghost.replaceChildren();
    const drop = from && this.#dropAt(from, event);
    const start = from && this.#surface.graph.locate(from);
    if (!drop || !start) return;
    const { x, y } = drop.at;
    if (!("move" in drop)) {
      const middle = (start.x + x) / 2;
      const d = `M${start.x} ${start.y}C${middle} ${start.y} ${middle} ${y} ${x} ${y}`;
      svg("path", { class: "refusal" in drop ? "refused" : "", d }, this.#ghost);
    }
    if (!("refusal" in drop)) this.#circle(drop.at, "target" in drop && "y" in drop.target);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const press = this.#press;
    if (press?.pointer !== event.pointerId) return;
    this.#cancel();
    const address = addressOf(press.hit);
    if (press.dragging) {
      const drop = address && Gestures.drags(press.hit) && this.#dropAt(address, event);
      if (!address || !drop) return;
      if ("move" in drop) this.#edits.move(address.state, drop.move);
      else if ("target" in drop) this.#edits.connect(address, drop.target);
      else if (drop.refusal) this.#frame.say(drop.refusal);
    } else if (address) {
      this.#surface.select(address, { card: true });
      const { part } = press.hit;
      const label = part && { name: "Name", p: "Probability", reward: "Reward" }[part];
      if (label) this.#frame.card.focus((field) => field.label === label);
    } else {
      const spot = press.dismissing ? null : this.#spotAt(press.hit);
      if (spot) this.#edits.addState(spot.layer, spot.y);
      else this.#surface.select(null);
    }
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    if (event.pointerType === "touch") return;
    const { layerGap } = this.#surface.graph;
    const hit = this.#surface.hit(event);
    const spot = onControl(event) || this.#frame.card.open ? null : this.#spotAt(hit);
    const free = spot && (spot.layer > 0 || this.#edits.statesIn(0).length === 0);
    this.#surface.graph.root.style.cursor = hit.kind !== "layer" || free ? "pointer" : "";
    this.#ghost.replaceChildren();
    if (free) this.#circle({ x: spot.layer * layerGap, y: this.#edits.freeHeight(spot.layer, spot.y) }, true);
  }

  /** Where a click would add a state. @param {Hit} hit */
  #spotAt({ kind, x, y }) {
    const { layerGap } = this.#surface.graph;
    const layer = Math.round(x / layerGap) + 0;
    const { scene } = this.#surface;
    if (!scene || kind !== "layer" || Math.abs(x - layer * layerGap) > COLUMN) return null;
    return layer >= scene.window.layer && layer <= this.#lastLayer() ? { layer, y } : null;
  }

  /** The last layer in which a state can be put. */
  #lastLayer() {
    const { window, layers } = this.#surface.scene ?? { window: { lastLayer: 0 }, layers: 0 };
    return window.lastLayer === layers - 1 ? layers : window.lastLayer;
  }

  /** What letting go here would do. @param {Address} from @param {PointerEvent} event @returns {Drop | null} */
  #dropAt(from, event) {
    const state = this.#surface.find(from)?.state;
    if (!state) return null;
    const hit = this.#surface.graph.hit(event.clientX, event.clientY);
    const { layerGap } = this.#surface.graph;
    const [at, home, layer] = [{ x: hit.x, y: hit.y }, state.layer * layerGap, state.layer + 1];
    if (from.action === undefined && Math.abs(hit.x - home) <= COLUMN) {
      return { at: { x: home, y: this.#edits.freeHeight(state.layer, hit.y, state.name) }, move: hit.y };
    }
    if (hit.x < home || (hit.kind === "state" && hit.layer !== layer)) {
      return { at, refusal: "Arrows go to the next layer, one step to the right." };
    }
    if (from.action !== undefined && hit.x < home + ACTION_OFFSET + STATE_RADIUS) return { at, refusal: "" };
    if (layer > this.#lastLayer()) return { at, refusal: "Move the window on to see the next layer." };
    const x = layer * layerGap;
    const away = (/** @type {{y: number}} */ other) => Math.abs(other.y - hit.y);
    const [near] = this.#edits.statesIn(layer).sort((a, b) => away(a) - away(b));
    if (near && away(near) <= SNAP) return { at: { x, y: near.y }, target: { to: near.name } };
    return { at: { x, y: this.#edits.freeHeight(layer, hit.y) }, target: { y: hit.y } };
  }

  /** @param {Point} at @param {boolean} fresh Marks a state that is not there yet. */
  #circle({ x, y }, fresh) {
    svg("circle", { cx: x, cy: y, r: STATE_RADIUS + (fresh ? 0 : 4) }, this.#ghost);
    if (fresh) svg("path", { class: "plus", d: `M${x - 7} ${y}h14M${x} ${y - 7}v14` }, this.#ghost);
  }
}
