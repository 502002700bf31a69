// One graph or map with one round played out on it. Any moment can be shown at once, so scrubbing is free.

/** @import { GraphOptions } from "../graph/graph.js" */
/** @import { MapData } from "../map/types.js" */
/** @import { Spot } from "./spots.js" */
/** @import { Beat, Move, PlayerData, Stage, Tracing } from "./types.js" */
import { SIDE } from "../graph/measure.js";
import { boxAround, meet } from "../graph/plane.js";
import { MapGraph } from "../map/map_graph.js";
import { html, svg } from "../shared/svg.js";
import { MapSpots } from "./map_spots.js";
import { MOST_TOKENS, PADDING, roomForPieces } from "./pieces.js";
import { drawnBy } from "./rounds.js";
import { Spots } from "./spots.js";
import { Tokens } from "./tokens.js";
import { Trails } from "./trails.js";

// With more arrows than this, all that the round does not touch is faded from the start.
const BUSY_ARROWS = 140;

export class Lane {
  /** @type {Move[][]} */
  round = [];
  /** @type {Beat[]} */
  #beats = [];
  #moment = { beat: 0, progress: 1 };
  /** What the pieces now on the board were made for. */
  #made = { beat: -1, settled: false, size: 0 };
  /** The policy that the view follows. @type {number | null} */
  #followed = null;
  /** @type {Stage} */
  #stage;
  #trails;
  #tokens;

  /** @param {Element} host @param {PlayerData} data @param {GraphOptions} options */
  constructor(host, { policies }, options) {
    this.root = html("div", { class: "lane" }, host);
    this.graph = new MapGraph(this.root, { ...options, pieces: (form) => roomForPieces(policies, form) });
    this.heading = html("div", { class: "lane-title" });
    this.graph.footer.prepend(this.heading);
    const { underlay, overlay, camera } = this.graph;
    const [trails, sets, dice, tokens] = [underlay, underlay, overlay, overlay].map((on) => svg("g", {}, on));
    trails.setAttribute("class", policies.length > MOST_TOKENS ? "trails ribbons" : "trails");
    dice.setAttribute("class", "dice");
    this.#stage = { spots: new Spots(this.graph, policies), traced: null };
    this.#tokens = new Tokens(this.#stage, sets, tokens);
    this.#trails = new Trails(this.#stage, trails, dice);
    camera.onMove = () => this.#made.size !== camera.scale && this.#redo();
    this.graph.onDraw = () => {
      const { shapes } = this.graph;
      const { set, die } = roomForPieces(policies, shapes);
      // How far an action's name gives way to the pieces on its square.
      for (const [piece, side] of Object.entries({ set: shapes.down ? set.width : set.height, die: die - PADDING })) {
        const far = `${(SIDE - side) / 2}px`;
        this.root.style.setProperty(`--past-${piece}`, shapes.down ? `${far}, 0` : `0, ${far}`);
      }
      this.#redo();
      if (this.#beats.length && !camera.held) this.show(this.#moment.beat, this.#moment.progress);
    };
  }

  /** @param {PlayerData} data @param {Move[][]} round @param {Beat[]} beats @param {MapData | null} map */
  load(data, round, beats, map) {
    this.#beats = [];
    if (this.graph.scene !== data.scene || this.graph.map !== map) {
      this.#stage.spots = map ? new MapSpots(this.graph, map, data.policies) : new Spots(this.graph, data.policies);
      this.graph.show(map, data.scene);
    }
    [this.round, this.#beats] = [round, beats];
    this.#moment = { beat: 0, progress: 1 };
    this.#clear();
  }

  /** @param {Tracing} tracing */
  trace({ pointed, picked }) {
    this.#stage.traced = pointed ?? picked;
    this.#followed = picked;
    this.#redo();
  }

  /** The policy whose token is under a pointer. @param {number} clientX @param {number} clientY */
  policyAt(clientX, clientY) {
    return this.#tokens.policyAt(this.graph.camera.toWorld(clientX, clientY), this.#moment.progress);
  }

  /** Show a moment, and keep its tokens in view. @param {number} beat @param {number} progress From 0 to 1. */
  show(beat, progress) {
    const point = this.#paint(beat, progress);
    if (point && !this.graph.camera.dragging) this.graph.camera.follow(point);
  }

  /** @param {number} beat @param {number} progress */
  #paint(beat, progress) {
    this.#moment = { beat, progress };
    const settled = progress >= 1;
    if (beat !== this.#made.beat || settled !== this.#made.settled) {
      this.#light(this.#beats[beat], settled, this.#tokens.make(this.round, this.#beats[beat], settled));
    }
    this.#made = { ...this.#made, beat, settled };
    this.#trails.show(beat, progress);
    return this.#tokens.move(progress, this.#followed);
  }

  #clear() {
    this.#made = { beat: -1, settled: false, size: this.graph.camera.scale };
    this.#trails.reset(this.round, this.#beats);
  }

  #redo() {
    if (!this.#beats.length || this.root.hidden) return;
    this.#clear();
    this.#paint(this.#moment.beat, this.#moment.progress);
  }

  /** Fade what this round has left idle. A line gives way to its trail once that is whole.
   * @param {Beat} beat @param {boolean} settled @param {Spot[]} spots */
  #light(beat, settled, spots) {
    if (this.#stage.spots instanceof MapSpots) return this.#stage.spots.light(spots);
    const { kind, layer } = beat;
    const { marks, shapes } = this.graph;
    // While a die rolls, no arrow gives its outcome away.
    const drawn = kind === "draw" && !settled ? layer : drawnBy(this.round, beat).length;
    const pending = kind === "draw" || (kind === "move" && !settled);
    /** @type {Map<unknown, string>} */
    const looks = new Map();
    for (const [depth, moves] of this.round.slice(0, layer + 1).entries()) {
      for (const move of moves) {
        const { state, action, arrow } = this.#stage.spots.shapesOf(move);
        looks.set(state, "open");
        if (kind === "start") continue;
        looks.set(action, depth === layer && kind === "act" && !settled ? "open" : "taken");
        if (depth === layer && kind !== "done")
          for (const other of action?.arrows ?? []) looks.set(other, looks.get(other) ?? "open");
        if (depth < drawn)
          looks.set(arrow, depth === layer && pending ? "drawn" : "taken").set(arrow?.target, "open");
      }
    }
    const busy = shapes.arrows.length > BUSY_ARROWS;
    const passed = kind === "start" ? -1 : kind === "done" ? Infinity : layer;
    const boxes = spots.flatMap(({ box, name }) => (name ? [box, name.box] : [box]));
    for (const [shape, mark] of marks) {
      const state = "state" in shape ? shape : "action" in shape ? shape.from : shape.from.from;
      const look = looks.get(shape) ?? (busy || state.state.layer <= passed ? "idle" : "open");
      if (mark.dataset.look !== look) mark.dataset.look = look;
      if ("action" in shape) mark.classList.toggle("in-play", looks.has(shape) && state.state.layer === passed);
      if (!state.squeezed || "curve" in shape) continue;
      // The pieces carry their own names here. The graph's give way to them, and to the dice left behind.
      const covered =
        "state" in shape ? boxes.some((box) => meet(box, shape.name.box)) : state.state.layer <= passed;
      const side = "state" in shape ? 2 * shape.radius : Math.max(shape.side, 5);
      const body = boxAround(shape, side, side);
      mark.classList.toggle("covered", covered);
      mark.classList.toggle(
        "overwritten",
        spots.some(({ name }) => name && meet(name.box, body)),
      );
    }
  }
}
