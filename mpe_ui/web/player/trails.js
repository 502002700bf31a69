// What a round leaves behind: a trail along each path, and a die for each sample.

/** @import { Curve } from "../graph/types.js" */
/** @import { Spots } from "./spots.js" */
/** @import { Beat, Move, Policy } from "./types.js" */
import { pathOf } from "../graph/plane.js";
import { svg } from "../shared/svg.js";
import { MOST_TOKENS, colourOf, diePiece, trailPiece } from "./pieces.js";
import { setsOf } from "./rounds.js";

/** @typedef {{under: SVGGElement, over: SVGGElement, grow: (progress: number) => void}} Trace What one beat leaves. */

export class Trails {
  /** @type {number | null} */
  traced = null;
  /** Smaller dice carry no text. */
  legibleSize = 0;
  /** @type {Move[][]} */
  #round = [];
  /** @type {Beat[]} */
  #beats = [];
  /** @type {Trace[]} */
  #traces = [];
  #spots;
  #policies;
  #under;
  #over;

  /** @param {Spots} spots @param {Policy[]} policies @param {SVGGElement} under @param {SVGGElement} over For the dice. */
  constructor(spots, policies, under, over) {
    this.#spots = spots;
    this.#policies = policies;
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
    const { traced } = this;
    if (traced === null) return;
    const curves = round.flat().flatMap((move) => {
      const { action, arrow } = this.#spots.shapesOf(move);
      return action && arrow && move.members.includes(traced) ? [action.stem, arrow.curve] : [];
    });
    const { size } = this.#spots;
    const dots = {
      d: curves.map(pathOf).join(""),
      "stroke-width": 5 * size,
      "stroke-dasharray": `0 ${9 * size}`,
    };
    svg("path", { class: "ahead", ...dots }, this.#under).style.stroke = colourOf([traced], this.#policies);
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
    const [under, over] = [svg("g", {}, this.#under), svg("g", {}, this.#over)];
    const moves = this.#round[layer] ?? [];
    if (kind === "draw" || kind === "finish") return { under, over, grow: this.#roll(over, moves) };
    const groups = kind === "act" ? setsOf(moves) : kind === "move" ? moves : [];
    const size = this.#spots.size * Math.min(10 / groups.length, 1) ** 0.5;
    const trails = groups.flatMap((move) => {
      const { action, arrow } = this.#spots.shapesOf(move);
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
    const [policies, traced] = [this.#policies, this.traced];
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
      trails.push(trailPiece(parent, curve, 0, 5 * this.#spots.size, colourOf([traced], policies)));
    return trails;
  }

  /** Dice that tumble onto their squares. @param {Element} parent @param {Move[]} moves */
  #roll(parent, moves) {
    const dice = this.#spots.playing(moves).flatMap(({ group, die, size }) => {
      if (!die) return [];
      const element = diePiece(parent, group.index, group.cost);
      element.classList.toggle("tiny", size < this.legibleSize);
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
