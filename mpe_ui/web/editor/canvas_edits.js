// What the user can do to a drawing. Gestures, keys and cards all come here, and it makes the edits.

/** @import { Frame } from "./frame.js" */
/** @import { Surface } from "./surface.js" */
/** @import { DrawData } from "./types.js" */
/** @import { Address } from "../graph/types.js" */
import { canRename, freshName } from "./preview.js";

const ROW = 112;
// States are put at least this far apart.
export const LEAST_GAP = 66;

/** @typedef {{to: string | null} | {y: number}} Target An existing state, the end, or a new state. */

export class CanvasEdits {
  /** @param {Frame<DrawData>} frame @param {Surface} surface */
  constructor(frame, surface) {
    this.frame = frame;
    this.surface = surface;
  }

  /** @param {number} layer */
  statesIn(layer) {
    return this.#states.filter((state) => state.layer === layer);
  }

  /** The free height in a layer that is nearest to `y`. @param {number} layer @param {number} y @param {string} [except] */
  freeHeight(layer, y, except, apart = LEAST_GAP) {
    const others = this.statesIn(layer).filter(({ name }) => name !== except);
    const spots = [y, ...others.flatMap((other) => [other.y + apart, other.y - apart])];
    const free = spots.filter((spot) => others.every((other) => Math.abs(other.y - spot) > apart - 0.01));
    return Math.round(free.reduce((best, spot) => (Math.abs(spot - y) < Math.abs(best - y) ? spot : best)));
  }

  /** For a state whose place the user did not point at. @param {number} layer @param {number} y */
  roomyHeight(layer, y) {
    return this.freeHeight(layer, y, undefined, ROW);
  }

  /** @param {number} layer @param {number} y */
  addState(layer, y) {
    const name = this.#newStateName();
    this.frame.send({ kind: "AddState", layer, name, ...this.#place(layer, y) });
    this.surface.select({ state: name });
    this.#reveal(name);
  }

  /** From a state this makes an action, and from an action one more outcome. @param {Address} from @param {Target} target */
  connect(from, target) {
    const found = this.surface.find(from);
    if (!found) return;
    const { state } = found;
    const aim = "y" in target ? { to: this.#newStateName(), ...this.#place(state.layer + 1, target.y) } : target;
    const taken = state.ends ? [] : state.actions;
    const action = from.action ?? freshName("a", taken.length + 1, taken);
    this.frame.send({ kind: from.action === undefined ? "AddAction" : "AddOutcome", state: state.name, action, ...aim });
    if ("y" in target && aim.to) this.#reveal(aim.to);
  }

  /** To a new state, as near to level as there is room. @param {Address} from */
  extend(from) {
    const state = this.surface.find(from)?.state;
    if (state) this.connect(from, { y: this.roomyHeight(state.layer + 1, state.y) });
  }

  /** @param {string} name @param {number} y */
  move(name, y) {
    const state = this.surface.find({ state: name })?.state;
    if (state) this.frame.send({ kind: "MoveState", state: name, y: this.#place(state.layer, y, name).y });
  }

  /** The selection follows the new name. @param {Address} address @param {string} name */
  rename({ state, action }, name) {
    const surface = this.surface;
    if (action === undefined) {
      if (surface.scene && canRename(surface.scene, name)) surface.selected = { state: name };
      this.frame.send({ kind: "RenameState", state, name });
    } else {
      if (name && !surface.find({ state, action: name })) surface.selected = { state, action: name };
      this.frame.send({ kind: "RenameAction", state, action, name });
    }
  }

  /** @param {Address} address
   * @param {{kind: "SetChance" | "SetReward", text: string} | {kind: "Redirect", target: string | null}
   *   | {kind: "DeleteOutcome"}} change */
  reviseOutcome(address, change) {
    const { action, outcome } = this.surface.find(address) ?? {};
    if (!action || !outcome) return;
    this.frame.send({ ...change, state: address.state, action: action.name, index: outcome.index, to: outcome.to });
  }

  /** An action goes with its only arrow. @param {Address} address */
  remove(address) {
    const { state, action } = address;
    const found = this.surface.find(address);
    this.surface.select(action === undefined ? null : { state });
    this.surface.closeCard();
    if (!found?.action) this.frame.send({ kind: "DeleteState", state });
    else if (found.outcome && (found.action.outcomes.length > 1 || found.action.more)) {
      this.reviseOutcome(address, { kind: "DeleteOutcome" });
    } else this.frame.send({ kind: "DeleteAction", state, action: found.action.name });
  }

  get #states() {
    return this.surface.scene?.states ?? [];
  }

  /** In the document's terms. Where only some rows are shown, a new state goes among them.
   * @param {number} layer @param {number} y @param {string} [except] */
  #place(layer, y, except) {
    const { scene } = this.surface;
    const cut = scene && scene.window.lastRow - scene.window.row + 1 < scene.window.rows;
    return { y: this.freeHeight(layer, y, except), row: cut ? scene.window.row : undefined };
  }

  /** In a full layer, the nearest free place may be out of sight. @param {string} state */
  #reveal(state) {
    const { graph } = this.surface;
    const point = graph.locate({ state });
    if (point) graph.camera.reveal(point);
  }

  /** Every name from s<nextState> on is free in the whole document. */
  #newStateName() {
    return freshName("s", this.frame.data.nextState, this.#states);
  }
}
