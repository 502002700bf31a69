// One graph with one round played out on it. Any moment can be shown at once, so scrubbing is free.

/** @import { GraphOptions } from "../graph/graph.js" */
/** @import { Beat, Move, PlayerData } from "./types.js" */
import { Graph } from "../graph/graph.js";
import { LAYER_GAP } from "../graph/geometry.js";
import { clamp, html, svg } from "../shared/svg.js";
import { Callouts } from "./callouts.js";
import { Cast } from "./tokens.js";
import { drawnBy } from "./rounds.js";
import { Wake } from "./trails.js";

// With more arrows than this, all that the round does not touch is faded from the start.
const BUSY_ARROWS = 140;
// How far through its layer the round is before and after each kind of beat.
const STRIDES = {
  start: [0, 0],
  act: [0, 0.28],
  draw: [0.28, 0.28],
  move: [0.28, 1],
  finish: [0, 0],
  done: [1, 1],
};

export class Lane {
  /** @type {Move[][]} */
  round = [];
  /** @type {Beat[]} */
  #beats = [];
  #moment = { beat: 0, progress: 1 };
  /** What the pieces now on the board were made for. */
  #made = { beat: -1, settled: false, scale: 0 };
  #wake;
  #callouts;
  #cast;
  #projector;

  /** @param {Element} host @param {PlayerData} reel @param {GraphOptions} options */
  constructor(host, reel, options) {
    this.root = html("div", { class: "lane" }, host);
    this.graph = new Graph(this.root, { ...options, stretch: true, elbowRoom: 22 });
    this.heading = html("div", { class: "lane-title" }, this.root);
    const { underlay, overlay, camera } = this.graph;
    const [trails, halos, dice, tokens] = [underlay, overlay, overlay, overlay].map((on) => svg("g", {}, on));
    this.#cast = new Cast(this.graph, reel.policies, halos, tokens);
    this.#wake = new Wake(this.#cast, reel, trails, dice);
    this.#callouts = new Callouts(this.graph);
    this.#projector = host.closest(".projector") !== null;
    camera.smallestFit = 0.62;
    camera.largestFit = this.#projector ? 2.2 : 1.6;
    camera.margin = this.#projector ? 30 : 24;
    camera.onMove = () => this.#made.scale !== camera.scale && this.#redo();
    this.graph.onDraw = () => this.#redo();
  }

  /** @param {PlayerData} reel @param {Move[][]} round @param {Beat[]} beats */
  load(reel, round, beats) {
    this.#beats = [];
    if (this.graph.scene !== reel.scene) this.graph.draw(reel.scene);
    [this.round, this.#beats] = [round, beats];
    this.#moment = { beat: 0, progress: 1 };
    this.#clear();
  }

  /** @param {number | null} policy */
  trace(policy) {
    this.#cast.traced = policy;
    this.#redo();
  }

  /** The policy whose token is under a pointer. @param {number} clientX @param {number} clientY */
  policyAt(clientX, clientY) {
    return this.#cast.policyAt(this.graph.camera.toWorld(clientX, clientY), this.#moment.progress);
  }

  /** @param {number} beat @param {number} progress From 0 to 1 within the beat. */
  show(beat, progress) {
    this.#moment = { beat, progress };
    const settled = progress >= 1;
    if (beat !== this.#made.beat || settled !== this.#made.settled) {
      this.#light(this.#beats[beat], settled);
      this.#cast.stage(this.round, this.#beats[beat], settled);
    }
    this.#made = { ...this.#made, beat, settled };
    this.#wake.show(beat, progress);
    const height = this.#cast.move(progress);
    const { kind, layer } = this.#beats[beat];
    const [from, to] = STRIDES[kind];
    const { camera } = this.graph;
    if (!camera.held) camera.follow({ x: (layer + from + (to - from) * progress) * LAYER_GAP, y: height });
  }

  #clear() {
    const { scale } = this.graph.camera;
    // Pieces keep a readable size however far the view is zoomed out.
    this.#cast.boost = clamp((this.#projector ? 1.3 : 1) / scale, 0.92, 2) ** 0.8;
    this.#made = { beat: -1, settled: false, scale };
    this.#wake.reset(this.round, this.#beats);
  }

  #redo() {
    if (!this.#beats.length || this.root.hidden) return;
    this.#clear();
    this.show(this.#moment.beat, this.#moment.progress);
  }

  /** Fade what this round has left idle. A line gives way to its trail once that is whole.
   * @param {Beat} beat @param {boolean} settled */
  #light(beat, settled) {
    const { kind, layer } = beat;
    const { marks, shapes } = this.graph;
    const drawn = drawnBy(this.round, beat).length;
    const pending = kind === "draw" || (kind === "move" && !settled);
    /** @type {Map<unknown, string>} */
    const looks = new Map();
    for (const [depth, moves] of this.round.slice(0, layer + 1).entries()) {
      for (const move of moves) {
        const { state, action, arrow } = this.#cast.shapesOf(move);
        looks.set(state, "open");
        if (kind === "start") continue;
        looks.set(action, depth === layer && kind === "act" && !settled ? "open" : "taken");
        if (depth === layer && kind !== "done")
          for (const other of action?.arrows ?? []) looks.set(other, looks.get(other) ?? "open");
        if (depth < drawn)
          looks.set(arrow, depth === layer && pending ? "drawn" : "taken").set(arrow?.target, "open");
      }
    }
    const called = this.#callOut(beat);
    const busy = shapes.arrows.length > BUSY_ARROWS;
    this.root.classList.toggle("busy", busy);
    const passed = kind === "start" ? -1 : kind === "done" ? Infinity : layer;
    for (const [shape, mark] of marks) {
      const state = "state" in shape ? shape : "action" in shape ? shape.from : shape.from.from;
      const look = looks.get(shape) ?? (busy || state.state.layer <= passed ? "idle" : "open");
      if (mark.dataset.look !== look) mark.dataset.look = look;
      if (!("curve" in shape)) mark.classList.toggle("called", called.has(shape));
    }
  }

  /** Keep the names around the tokens readable. @param {Beat} beat */
  #callOut({ kind, layer }) {
    const moves = this.round[layer] ?? [];
    const shapes = moves.map((move) => this.#cast.shapesOf(move));
    const near = [
      ...(kind === "start" || kind === "act" ? [] : shapes.map(({ arrow }) => arrow?.target)),
      ...shapes.map(({ state }) => state),
      ...(kind === "act" || kind === "draw" ? shapes.map(({ action }) => action) : []),
    ].filter((shape) => shape !== undefined);
    return this.#callouts.write(new Set(near), this.#cast.cover(moves, kind), this.#cast.boost);
  }
}
