// Pointer gestures on the Draw canvas: click to add or select, drag to connect or to move.

/** @import { CanvasEdits, Target } from "./canvas_edits.js" */
/** @import { Address, Hit, Point } from "../graph/types.js" */
import { addressOf, onControl } from "./surface.js";
import { ACTION_OFFSET, STATE_RADIUS } from "../graph/arrange.js";
import { svg } from "../shared/svg.js";

const DRAG_SLACK = 5;
// Half the width of a layer's column, in which a click adds a state and a drag moves one.
const COLUMN = 46;
const SNAP = 34;

/** @typedef {{at: Point} & ({move: number} | {target: Target} | {refusal: string})} Drop */

/** Whether a press there starts a drag of ours, and so no pan. @param {Hit} hit */
export const drags = ({ kind }) => kind === "state" || kind === "action";

/** @param {CanvasEdits} edits */
export function takeGestures(edits) {
  const { frame, surface } = edits;
  const { graph } = surface;
  const { root, overlay } = graph;
  const ghost = svg("g", { class: "ghost" }, overlay);
  /** @type {{hit: Hit, pointer: number, x: number, y: number, dragging: boolean, dismissing: boolean} | null} */
  let press = null;

  root.addEventListener("pointercancel", cancel);
  root.addEventListener("pointerleave", () => ghost.replaceChildren());
  root.addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
  root.addEventListener("dblclick", (event) => onControl(event) || frame.card.focus());

  root.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0 || onControl(event)) return cancel();
    const { pointerId: pointer, clientX: x, clientY: y } = event;
    press = { hit: surface.hit(event), pointer, x, y, dragging: false, dismissing: frame.card.open };
    if (drags(press.hit)) root.setPointerCapture(pointer);
  });

  root.addEventListener("pointermove", (event) => {
    if (!press) return hover(event);
    if (press.pointer !== event.pointerId) return;
    if (!press.dragging && Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_SLACK) return;
    const from = drags(press.hit) && addressOf(press.hit);
    if (from && !press.dragging) surface.select(from);
    press.dragging = true;
    ghost.replaceChildren();
    const drop = from && dropAt(from, event);
    const start = from && graph.locate(from);
    if (!drop || !start) return;
    const { x, y } = drop.at;
    if (!("move" in drop)) {
      const middle = (start.x + x) / 2;
      const d = `M${start.x} ${start.y}C${middle} ${start.y} ${middle} ${y} ${x} ${y}`;
      svg("path", { class: "refusal" in drop ? "refused" : "", d }, ghost);
    }
    if (!("refusal" in drop)) circle(drop.at, "target" in drop && "y" in drop.target);
  });

  root.addEventListener("pointerup", (event) => {
    if (press?.pointer !== event.pointerId) return;
    const { hit, dragging, dismissing } = press;
    const address = addressOf(hit);
    cancel();
    if (dragging) {
      const drop = address && drags(hit) && dropAt(address, event);
      if (!address || !drop) return;
      if ("move" in drop) edits.move(address.state, drop.move);
      else if ("target" in drop) edits.connect(address, drop.target);
      else if (drop.refusal) frame.say(drop.refusal);
    } else if (address) {
      surface.select(address, { card: true });
      const label = hit.part && { name: "Name", p: "Probability", reward: "Reward" }[hit.part];
      if (label) frame.card.focus((field) => field.label === label);
    } else {
      const spot = dismissing ? null : spotAt(hit);
      if (spot) edits.addState(spot.layer, spot.y);
      else surface.select(null);
    }
  });

  function cancel() {
    press = null;
    ghost.replaceChildren();
  }

  /** @param {PointerEvent} event */
  function hover(event) {
    if (event.pointerType === "touch") return;
    const hit = surface.hit(event);
    const spot = onControl(event) || frame.card.open ? null : spotAt(hit);
    const free = spot && (spot.layer > 0 || edits.statesIn(0).length === 0);
    root.style.cursor = hit.kind !== "layer" || free ? "pointer" : "";
    ghost.replaceChildren();
    if (free) circle({ x: spot.layer * graph.layerGap, y: edits.freeHeight(spot.layer, spot.y) }, true);
  }

  /** Where a click would add a state. @param {Hit} hit */
  function spotAt({ kind, x, y }) {
    const layer = Math.round(x / graph.layerGap) + 0;
    return kind === "layer" && Math.abs(x - layer * graph.layerGap) <= COLUMN && takesStates(layer) ? { layer, y } : null;
  }

  /** A state can be put in the window's layers, and in one after the last of all. @param {number} layer */
  function takesStates(layer) {
    const { window, layers } = surface.scene ?? frame.data.scene;
    return layer >= window.layer && layer <= (window.lastLayer === layers - 1 ? layers : window.lastLayer);
  }

  /** What letting go here would do. @param {Address} from @param {PointerEvent} event @returns {Drop | null} */
  function dropAt(from, event) {
    const state = surface.find(from)?.state;
    if (!state) return null;
    const hit = graph.hit(event.clientX, event.clientY);
    const [at, home, layer] = [{ x: hit.x, y: hit.y }, state.layer * graph.layerGap, state.layer + 1];
    if (from.action === undefined && Math.abs(hit.x - home) <= COLUMN) {
      return { at: { x: home, y: edits.freeHeight(state.layer, hit.y, state.name) }, move: hit.y };
    }
    if (hit.x < home || (hit.kind === "state" && hit.layer !== layer)) {
      return { at, refusal: "Arrows go to the next layer, one step to the right." };
    }
    if (from.action !== undefined && hit.x < home + ACTION_OFFSET + STATE_RADIUS) return { at, refusal: "" };
    if (!takesStates(layer)) return { at, refusal: "Move the window on to see the next layer." };
    const x = layer * graph.layerGap;
    const away = (/** @type {{y: number}} */ other) => Math.abs(other.y - hit.y);
    const [near] = edits.statesIn(layer).sort((a, b) => away(a) - away(b));
    if (near && away(near) <= SNAP) return { at: { x, y: near.y }, target: { to: near.name } };
    return { at: { x, y: edits.freeHeight(layer, hit.y) }, target: { y: hit.y } };
  }

  /** @param {Point} at @param {boolean} fresh Marks a state that is not there yet. */
  function circle({ x, y }, fresh) {
    svg("circle", { cx: x, cy: y, r: STATE_RADIUS + (fresh ? 0 : 4) }, ghost);
    if (fresh) svg("path", { class: "plus", d: `M${x - 7} ${y}h14M${x} ${y - 7}v14` }, ghost);
  }
}
