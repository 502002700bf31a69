// What a round leaves behind: a trail along each path, and a die for each draw.

/** @import { Curve } from "../graph/types.js" */
/** @import { Cast } from "./tokens.js" */
/** @import { Beat, Move, PlayerData } from "./types.js" */
import { pathOf } from "../graph/plane.js";
import { counted, svg } from "../shared/svg.js";
import { MOST_TOKENS, colourOf, dicePiece, trailPiece } from "./pieces.js";
import { setsOf } from "./rounds.js";

/**
 * What one beat leaves. Its age goes from 0 to 1 during that beat, and on to 2 during the next.
 * @typedef {{under: SVGGElement, over: SVGGElement, grow: (age: number) => void}} Residue
 */

// With more sets than this in a layer, there is no room to write each one's cost.
const MOST_NOTES = 6;
// A die that has been followed shrinks by this share, and so uncovers its action's name.
const SHRINKAGE = 0.22;

export class Wake {
  /** @type {Move[][]} */
  #round = [];
  /** @type {Beat[]} */
  #beats = [];
  /** @type {Residue[]} */
  #residues = [];
  #cast;
  #reel;
  #trailSheet;
  #dice;

  /** @param {Cast} cast @param {PlayerData} reel @param {SVGGElement} trails @param {SVGGElement} dice */
  constructor(cast, reel, trails, dice) {
    this.#cast = cast;
    this.#reel = reel;
    this.#trailSheet = trails;
    this.#dice = dice;
  }

  /** Clear the board, but for the whole path of a traced policy, dotted.
   * @param {Move[][]} round @param {Beat[]} beats */
  reset(round, beats) {
    this.#round = round;
    this.#beats = beats;
    this.#residues = [];
    this.#dice.replaceChildren();
    this.#trailSheet.replaceChildren();
    const { traced, boost } = this.#cast;
    if (traced === null) return;
    const curves = round.flat().flatMap((move) => {
      const { action, arrow } = this.#cast.shapesOf(move);
      return action && arrow && move.members.includes(traced) ? [action.stem, arrow.curve] : [];
    });
    const dots = {
      d: curves.map(pathOf).join(""),
      "stroke-width": 6 * boost,
      "stroke-dasharray": `0 ${10 * boost}`,
    };
    svg("path", { class: "ahead", ...dots }, this.#trailSheet).style.stroke =
      this.#reel.policies[traced].colour;
  }

  /** @param {number} beat @param {number} progress */
  show(beat, progress) {
    const residues = this.#residues;
    for (const { under, over } of residues.splice(beat + 1)) [under, over].forEach((part) => part.remove());
    const young = Math.max(residues.length - 2, 0);
    while (residues.length <= beat) residues.push(this.#leave(this.#beats[residues.length]));
    for (let index = young; index <= beat; index++)
      residues[index].grow(Math.min(beat - index + progress, 2));
  }

  /** @param {Beat} beat @returns {Residue} */
  #leave({ kind, layer }) {
    const [under, over] = [svg("g", {}, this.#trailSheet), svg("g", {}, this.#dice)];
    const moves = this.#round[layer] ?? [];
    const sets = setsOf(moves);
    if (kind === "draw" || kind === "finish") return { under, over, grow: this.#roll(over, sets, moves) };
    const trails = (kind === "act" ? sets : kind === "move" ? moves : []).flatMap((move) => {
      const { action, arrow } = this.#cast.shapesOf(move);
      const curve = kind === "act" ? !move.ends && action?.stem : arrow?.curve;
      return curve ? this.#trails(under, curve, move.members, this.#cast.sizeFor(sets)) : [];
    });
    const grow = (/** @type {number} */ age) => {
      for (const trail of trails) trail.style.strokeDasharray = age < 1 ? `${age.toFixed(3)} 2` : "";
    };
    return { under, over, grow };
  }

  /** @param {Element} parent @param {Curve} curve @param {number[]} members @param {number} size */
  #trails(parent, curve, members, size) {
    const { policies } = this.#reel;
    const traced = this.#cast.traced;
    const width = Math.min(3.4, 17 / policies.length) * size;
    const ribbon = (2.2 + 11 * Math.sqrt(members.length / policies.length)) * size;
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
      trails.push(trailPiece(parent, curve, 0, 6 * this.#cast.boost, policies[traced].colour));
    return trails;
  }

  /** Dice that tumble onto their squares. @param {Element} parent @param {Move[]} sets @param {Move[]} moves */
  #roll(parent, sets, moves) {
    const size = this.#cast.sizeFor(sets);
    const heights = this.#cast.heightsOf(sets);
    // The costliest comes last, so that nothing covers its note.
    const thrown = sets
      .toSorted((a, b) => a.cost - b.cost)
      .flatMap((set, rank) => {
        const { state, action } = this.#cast.shapesOf(set);
        if (!state || !action) return [];
        const own = moves.filter((move) => move.state === set.state && move.action === set.action);
        const episodes = this.#reel.unit === "episode";
        const faces = own.flatMap(({ index, cost }) => Array(episodes ? 1 : Math.min(cost, 4)).fill(index));
        const noted =
          set.cost !== 1 && (episodes ? rank === sets.length - 1 || !set.cost : sets.length <= MOST_NOTES);
        const note = !noted ? "" : set.cost ? counted(set.cost, this.#reel.unit) : "not in G";
        const dice = dicePiece(parent, faces, note, episodes && note ? set.cost - Number(!set.cut) : 0);
        dice.classList.toggle("cut", set.cut);
        const { x, y } = set.ends
          ? { x: state.x + state.radius + 14 * size, y: state.y + 24 * size }
          : { x: action.x, y: heights.get(set) };
        return [{ dice, x, y }];
      });
    return (/** @type {number} */ age) => {
      const rolled = Math.min(age, 1);
      const turn = -270 * (1 - rolled);
      const swell = size * (rolled + 0.8 * Math.sin(Math.PI * rolled) - SHRINKAGE * (age - rolled));
      parent.classList.toggle("spent", age > 1);
      for (const { dice, x, y } of thrown) {
        dice.setAttribute(
          "transform",
          `translate(${x} ${y}) rotate(${turn.toFixed(1)}) scale(${swell.toFixed(3)})`,
        );
      }
    };
  }
}
