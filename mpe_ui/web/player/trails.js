// What a round leaves behind: a trail along each path, and a die for each sample.

/** @import { Curve } from "../graph/types.js" */
/** @import { Beat, Move, Stage } from "./types.js" */
import { pathOf } from "../graph/plane.js";
import { svg } from "../shared/svg.js";
import { MOST_TOKENS, colourOf, diePiece, trailPiece } from "./pieces.js";
import { setsOf } from "./rounds.js";

/** @typedef {{under: SVGGElement, over: SVGGElement, grow: (progress: number) => void}} Trace What one beat leaves. */

export class Trails {
  /** @type {Move[][]} */
  #round = [];
  /** @type {Beat[]} */
  #beats = [];
  /** @type {Trace[]} */
  #traces = [];
  #stage;
  #under;
  #over;

  /** @param {Stage} stage @param {SVGGElement} under @param {SVGGElement} over For the dice. */
  constructor(stage, under, over) {
    this.#stage = stage;
    this.#under = under;
    this.#over = over;
  }

  /** Clear the board, but for the whole path of a traced policy, dotted.
   * @param {Move[][]} round @param {Beat[]} beats */
  reset(round, beats) {
    this.#round = round;
    this.#beats = beats;
    this.#traces = [];
    this.#over.replaceChildren();
    this.#under.replaceChildren();
    const { spots, traced } = this.#stage;
    if (traced === null) return;
    const curves = round.flat().flatMap((move) => {
      const { action, arrow } = spots.shapesOf(move);
      return action && arrow && move.members.includes(traced) ? [action.stem, arrow.curve] : [];
    });
    const dots = { "stroke-width": 5 * spots.size, "stroke-dasharray": `0 ${9 * spots.size}` };
    const path = svg("path", { class: "ahead", d: curves.map(pathOf).join(""), ...dots }, this.#under);
    path.style.stroke = colourOf([traced], spots.policies);
  }

  /** @param {number} beat @param {number} progress */
  show(beat, progress) {
    const traces = this.#traces;
    for (const { under, over } of traces.splice(beat + 1)) [under, over].forEach((part) => part.remove());
    const unfinished = Math.max(traces.length - 1, 0);
    while (traces.length <= beat) traces.push(this.#leave(this.#beats[traces.length]));
    for (let index = unfinished; index <= beat; index++) traces[index].grow(index < beat ? 1 : progress);
  }

  /** @param {Beat} beat @returns {Trace} */
  #leave({ kind, layer }) {
    const { spots } = this.#stage;
    const [under, over] = [svg("g", {}, this.#under), svg("g", {}, this.#over)];
    const moves = this.#round[layer] ?? [];
    if (kind === "draw" || kind === "finish") return { under, over, grow: this.#roll(over, moves) };
    const groups = kind === "act" ? setsOf(moves) : kind === "move" ? moves : [];
    const size = spots.size * Math.min(10 / groups.length, 1) ** 0.5;
    const trails = groups.flatMap((move) => {
      const { action, arrow } = spots.shapesOf(move);
      const curve = kind === "act" ? !move.ends && action?.stem : arrow?.curve;
      return curve ? this.#trails(under, curve, move.members, size) : [];
    });
    const grow = (/** @type {number} */ progress) => {
      for (const trail of trails)
        trail.style.strokeDasharray = progress < 1 ? `${progress.toFixed(3)} 2` : "";
    };
    return { under, over, grow };
  }

  /** @param {Element} parent @param {Curve} curve @param {number[]} members @param {number} size */
  #trails(parent, curve, members, size) {
    const { spots, traced } = this.#stage;
    const { policies } = spots;
    const width = Math.min(2.8, 13 / policies.length) * size;
    const ribbon = (2 + 8 * Math.sqrt(members.length / policies.length)) * size;
    const trails =
      policies.length <= MOST_TOKENS
        ? members.map((k, i) =>
            trailPiece(parent, curve, (i - (members.length - 1) / 2) * width, width, policies[k].colour),
          )
        : [trailPiece(parent, curve, 0, ribbon, colourOf(members, policies))];
    if (policies.length > MOST_TOKENS) trails[0].classList.add("ribbon");
    if (traced === null) return trails;
    for (const trail of trails) trail.classList.add("dimmed");
    if (members.includes(traced))
      trails.push(trailPiece(parent, curve, 0, 5 * spots.size, colourOf([traced], policies)));
    return trails;
  }

  /** Dice that tumble onto their squares. @param {Element} parent @param {Move[]} moves */
  #roll(parent, moves) {
    const { spots } = this.#stage;
    const dice = spots.playing(moves).flatMap(({ group, die, size }) => {
      if (!die) return [];
      const element = diePiece(parent, group.index, group.cost);
      element.classList.toggle("tiny", spots.tiny(size));
      return { element, ...die, size };
    });
    return (/** @type {number} */ progress) => {
      const turn = (-270 * (1 - progress)).toFixed(1);
      const swell = progress + 0.5 * Math.sin(Math.PI * progress);
      for (const { element, x, y, size } of dice)
        element.setAttribute(
          "transform",
          `translate(${x} ${y}) rotate(${turn}) scale(${(size * swell).toFixed(3)})`,
        );
    };
  }
}
