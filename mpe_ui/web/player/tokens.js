// The policies' tokens: where each group stands in a beat, and how it gets there.

/** @import { Box, Curve, Point } from "../graph/types.js" */
/** @import { Graph } from "../graph/graph.js" */
/** @import { Beat, Move, Policy } from "./types.js" */
import { boxAround, pointOn } from "../graph/plane.js";
import { svg } from "../shared/svg.js";
import { Huddle, MOST_TOKENS, radiusOf, tokenPiece } from "./pieces.js";
import { joined, setsOf } from "./rounds.js";

/**
 * @typedef {{element: SVGGElement, members: number[], size: number, path: Curve}} Token
 * @typedef {Point & {huddle: Huddle, size: number}} Stand Where a group stands.
 * @typedef {[group: Move, stand: Stand | undefined][]} Formation
 */

// More groups than this in one layer get smaller pieces.
const ROOMY_GROUPS = 10;
// Between a group's tokens and the edge of its active set, and from there to the far side of its die.
const HALO = 5;
const DIE_ROOM = 28;
// The beats in which the active sets are lit.
const LIT = ["act", "draw", "finish"];

export class Cast {
  /** Pieces are this much larger than the drawing, so that they stay readable when it is small. */
  boost = 1;
  /** @type {number | null} */
  traced = null;
  /** @type {Token[]} */
  #tokens = [];
  #graph;
  #policies;
  #halos;
  #sheet;

  /** @param {Graph} graph @param {Policy[]} policies @param {SVGGElement} halos @param {SVGGElement} sheet */
  constructor(graph, policies, halos, sheet) {
    this.#graph = graph;
    this.#policies = policies;
    this.#halos = halos;
    this.#sheet = sheet;
  }

  /** Each may be missing, when it lies outside the window. @param {Move} move */
  shapesOf({ state: name, action: played, index }) {
    const state = this.#graph.shapes.states.get(name);
    const action = state?.actions.find((shape) => shape.action.name === played);
    return { state, action, arrow: action?.arrows.find(({ outcome }) => outcome.index === index) };
  }

  /** The size at which a layer's groups all stay in view. @param {Move[]} groups */
  sizeFor(groups) {
    const { height, scale } = this.#graph.camera;
    const tall = groups.reduce((sum, group) => sum + this.#huddle(group, true).height + 2 * HALO, 0);
    const stacked = (0.85 * height) / scale / tall;
    return Math.min(this.boost * Math.min(ROOMY_GROUPS / groups.length, 1) ** 0.8, Math.max(stacked, 0.02));
  }

  /** The height of each set: its square's, unless that would put two sets on top of each other.
   * @param {Move[]} sets */
  heightsOf(sets) {
    const size = this.sizeFor(sets);
    const rows = sets.flatMap((set) => {
      const { action } = this.shapesOf(set);
      return action ? { set, y: action.y, room: (this.#huddle(set, true).height + 2 * HALO) * size } : [];
    });
    rows.sort((a, b) => a.y - b.y);
    const [down, up] = [rows.map(({ y }) => y), rows.map(({ y }) => y)];
    const apart = (/** @type {number} */ i) => (rows[i - 1].room + rows[i].room) / 2;
    for (let i = 1; i < rows.length; i++) down[i] = Math.max(down[i], down[i - 1] + apart(i));
    for (let i = rows.length - 1; i > 0; i--) up[i - 1] = Math.min(up[i - 1], up[i] - apart(i));
    const heights = rows.map((_, i) => (down[i] + up[i]) / 2);
    // A stack that sticks out at one end of the drawing is pushed back in.
    const { top, bottom } = this.#graph.camera.bounds;
    const shift = Math.max(top - (heights[0] ?? top), 0) + Math.min(bottom - (heights.at(-1) ?? bottom), 0);
    return new Map(rows.map(({ set }, i) => [set, heights[i] + shift]));
  }

  /** Make the tokens of a beat. Groups merge only once they have `settled`.
   * @param {Move[][]} round @param {Beat} beat @param {boolean} settled */
  stage(round, { kind, layer }, settled) {
    this.#sheet.replaceChildren();
    this.#halos.replaceChildren();
    this.#tokens = [];
    for (const earlier of round.slice(0, layer).filter((moves) => moves.some(({ to }) => to === null))) {
      for (const [group, stand] of this.#arrived(earlier))
        if (group.to === null) this.#add(group, stand, stand);
    }
    for (const token of this.#tokens) {
      token.element.classList.add("resting");
      token.size *= 0.8;
    }
    const moves = round[layer] ?? [];
    if (kind === "act" && !settled) {
      const [standing, playing] = [this.#standing(moves), this.#playing(moves)];
      for (const [set, to] of playing)
        this.#add(set, standOf(standing, set), to, this.shapesOf(set).action?.stem);
    } else if (kind === "move" && !settled) {
      const [playing, arrived] = [this.#playing(moves), this.#arrived(moves)];
      for (const move of moves)
        this.#add(move, standOf(playing, move), standOf(arrived, move), this.shapesOf(move).arrow?.curve);
    } else {
      for (const [group, stand] of this.#settled(moves, kind)) {
        this.#add(group, stand, stand);
        if (stand && LIT.includes(kind)) this.#lightSet(group, stand);
      }
    }
  }

  /** What the pieces will cover once a beat has settled. @param {Move[]} moves @param {Beat["kind"]} kind */
  cover(moves, kind) {
    return this.#settled(moves, kind).flatMap(([group, stand]) => {
      if (!stand) return [];
      const { huddle, size } = stand;
      const lit = LIT.includes(kind);
      return lit ? this.#haloOf(group, stand) : boxAround(stand, huddle.width * size, huddle.height * size);
    });
  }

  /** Put the tokens part of the way, and return the mean height of those still going. @param {number} progress */
  move(progress) {
    let [sum, going] = [0, 0];
    for (const { element, path, size } of this.#tokens) {
      const { x, y } = pointOn(path, progress);
      element.setAttribute(
        "transform",
        `translate(${x.toFixed(1)} ${y.toFixed(1)}) scale(${size.toFixed(3)})`,
      );
      if (!element.classList.contains("resting")) [sum, going] = [sum + y, going + 1];
    }
    return going ? sum / going : 0;
  }

  /** @param {Point} pointer @param {number} progress */
  policyAt(pointer, progress) {
    const under = this.#tokens.findLast(({ path, members, size }) => {
      const { x, y } = pointOn(path, progress);
      return Math.hypot(x - pointer.x, y - pointer.y) <= radiusOf(members.length) * size;
    });
    return under?.members[0] ?? null;
  }

  /** @param {Move} group @param {boolean} flat */
  #huddle({ members }, flat) {
    return new Huddle(members, this.#policies.length <= MOST_TOKENS, flat);
  }

  /** @param {Move} group @param {Point | undefined} at @param {number} size
   * @param {number} side −1 for left of the point, 1 for right of it. @returns {Formation[number]} */
  #stand(group, at, size, side = 0) {
    const huddle = this.#huddle(group, side !== 0);
    const shift = side * (huddle.width / 2 + (side < 0 ? 16 : 4)) * size;
    return [group, at && { x: at.x + shift, y: at.y, huddle, size }];
  }

  /** @param {Move[]} moves @param {Beat["kind"]} kind */
  #settled(moves, kind) {
    if (LIT.includes(kind)) return this.#playing(moves);
    return kind === "start" ? this.#standing(moves) : this.#arrived(moves);
  }

  /** @param {Move[]} moves @returns {Formation} */
  #standing(moves) {
    const groups = joined(moves, ({ state }) => state);
    return groups.map((group) => this.#stand(group, this.shapesOf(group).state, this.sizeFor(groups)));
  }

  /** @param {Move[]} moves @returns {Formation} */
  #playing(moves) {
    const sets = setsOf(moves);
    const [heights, size] = [this.heightsOf(sets), this.sizeFor(sets)];
    return sets.map((set) => {
      const { state, action } = this.shapesOf(set);
      return set.ends
        ? this.#stand(set, state, size)
        : this.#stand(set, action && { x: action.x, y: heights.get(set) ?? 0 }, size, -1);
    });
  }

  /** @param {Move[]} moves @returns {Formation} */
  #arrived(moves) {
    const groups = joined(moves, ({ to, state, action, index }) => to ?? [state, action, index]);
    const size = this.sizeFor(groups);
    return groups.map((group) => {
      if (group.to !== null) return this.#stand(group, this.#graph.shapes.states.get(group.to), size);
      const { state, arrow } = this.shapesOf(group);
      if (!arrow) return this.#stand(group, group.ends || group.cut ? state : undefined, size);
      return this.#stand(
        group,
        { x: arrow.reward?.box.right ?? arrow.curve[3].x, y: arrow.curve[3].y },
        size,
        1,
      );
    });
  }

  /** An active set holds its tokens and its die, or else its end state.
   * @param {Move} set @param {Stand} stand @returns {Box} */
  #haloOf(set, { x, y, huddle, size }) {
    const ring = set.ends ? 2 * (this.shapesOf(set).state?.radius ?? 0) + 6 : 0;
    const [width, height] = [huddle.width, huddle.height].map((side) =>
      Math.max((side + 2 * HALO) * size, ring),
    );
    const box = boxAround({ x, y }, width, height);
    return set.ends ? box : { ...box, right: box.right + DIE_ROOM * size };
  }

  /** @param {Move} set @param {Stand} stand */
  #lightSet(set, stand) {
    const { left, top, right, bottom } = this.#haloOf(set, stand);
    const box = { x: left, y: top, width: right - left, height: bottom - top };
    const rx = Math.min(box.height / 2, (set.ends ? 22 : 16) * stand.size);
    svg("rect", { class: "active-set", ...box, rx }, this.#halos);
  }

  /** @param {Move} group @param {Stand | undefined} from @param {Stand | undefined} to @param {Curve} [along] */
  #add({ members }, from, to, along) {
    if (!from || !to) return;
    for (const party of from.huddle.apart ? members.map((k) => [k]) : [members]) {
      const [start, end] = [from, to].map(({ x, y, huddle, size }) => {
        const slot = huddle.slot(party[0]);
        return { x: x + slot.x * size, y: y + slot.y * size };
      });
      /** @type {Curve} */
      const path = along
        ? [start, shifted(along[1], start, along[0]), shifted(along[2], end, along[3]), end]
        : [start, start, end, end];
      const element = tokenPiece(this.#sheet, party, this.#policies);
      element.classList.toggle("dimmed", this.traced !== null && !party.includes(this.traced));
      this.#tokens.push({ element, members: party, size: to.size, path });
    }
  }
}

/** Where the group stands that holds all of `part`. @param {Formation} formation @param {Move} part */
function standOf(formation, part) {
  return formation.find(([{ members }]) => members.includes(part.members[0]))?.[1];
}

/** A control point that follows its end of a curve, mostly in height.
 * @param {Point} control @param {Point} end @param {Point} was */
function shifted(control, end, was) {
  return { x: control.x + 0.3 * (end.x - was.x), y: control.y + end.y - was.y };
}
