// The policies' tokens in one beat, and their way from one spot to the next.

/** @import { Curve, Point } from "../graph/types.js" */
/** @import { Spot } from "./spots.js" */
/** @import { Beat, Move, Stage } from "./types.js" */
import { labelMark } from "../graph/marks.js";
import { between, pointOn, total } from "../graph/plane.js";
import { svg } from "../shared/svg.js";
import { PADDING, PIECE, colourOf, tokenPiece } from "./pieces.js";

/** @typedef {{element: SVGGElement, members: number[], size: number, resting: boolean,
 *   at: (progress: number) => Point}} Token */

// The beats in which the active sets are lit.
const LIT = ["act", "draw", "finish"];

export class Tokens {
  /** @type {Token[]} */
  #tokens = [];
  #stage;
  #under;
  #over;

  /** @param {Stage} stage @param {SVGGElement} under For the active sets. @param {SVGGElement} over */
  constructor(stage, under, over) {
    this.#stage = stage;
    this.#under = under;
    this.#over = over;
  }

  /** Make the tokens of a beat. Groups merge only once they have `settled`. Returns the spots that are taken.
   * @param {Move[][]} round @param {Beat} beat @param {boolean} settled */
  make(round, { kind, layer }, settled) {
    const { spots } = this.#stage;
    this.#over.replaceChildren();
    this.#under.replaceChildren();
    this.#tokens = [];
    const past = round.slice(0, kind === "done" ? undefined : layer);
    const resting = spots.resting(past.map((moves) => moves.filter(({ to }) => to === null)));
    for (const spot of resting) this.#rest(spot, kind !== "done");
    const moves = kind === "done" ? [] : (round[layer] ?? []);
    if (!settled && (kind === "act" || kind === "move")) {
      const playing = spots.playing(moves);
      const [from, to] = kind === "act" ? [spots.standing(moves), playing] : [playing, spots.arrived(moves)];
      for (const move of kind === "act" ? playing.map(({ group }) => group) : moves) {
        const { action, arrow } = spots.shapesOf(move);
        this.#travel(
          move,
          spotOf(from, move),
          spotOf(to, move),
          kind === "act" ? action?.stem : arrow?.curve,
        );
      }
      return resting;
    }
    const lit = LIT.includes(kind);
    const taken = lit
      ? spots.playing(moves)
      : kind === "start"
        ? spots.standing(moves)
        : spots.arrived(moves);
    for (const spot of taken) {
      this.#rest(spot, false);
      if (lit) outline(this.#under, spot, "active-set");
    }
    return [...resting, ...taken];
  }

  /** Put the tokens part of the way. Returns where `policy` is, or else the middle of those still going.
   * @param {number} progress @param {number | null} policy @returns {Point | undefined} */
  move(progress, policy) {
    const points = this.#tokens.flatMap(({ element, at, size, resting, members }) => {
      const { x, y } = at(progress);
      element.setAttribute(
        "transform",
        `translate(${x.toFixed(1)} ${y.toFixed(1)}) scale(${size.toFixed(3)})`,
      );
      return (policy === null ? !resting : members.includes(policy)) ? { x, y } : [];
    });
    const mean = (/** @type {"x" | "y"} */ axis) => total(points.map((point) => point[axis])) / points.length;
    return points.length ? { x: mean("x"), y: mean("y") } : undefined;
  }

  /** @param {Point} pointer @param {number} progress */
  policyAt(pointer, progress) {
    const under = this.#tokens.findLast(({ at, size }) => {
      const { x, y } = at(progress);
      return Math.hypot(x - pointer.x, y - pointer.y) <= 0.55 * PIECE * size;
    });
    return under?.members[0] ?? null;
  }

  /** @param {Spot} spot @param {boolean} resting Its episode is over, and others go on. */
  #rest(spot, resting) {
    if (spot.swollen) outline(this.#over, spot, "swollen");
    labelMark(this.#over, spot.name, spot.die && !spot.group.ends ? "name of-action" : "name of-state");
    for (const members of spot.cluster.tokens) {
      const point = placeOf(spot, members[0]);
      this.#add({ members, size: spot.size, resting, at: () => point });
    }
  }

  /** @param {Move} move @param {Spot | undefined} from @param {Spot | undefined} to @param {Curve} [curve] */
  #travel(move, from, to, curve) {
    if (!from || !to) return;
    const parties = from.cluster.tokens.map((token) => token.filter((k) => move.members.includes(k)));
    for (const members of parties.filter(({ length }) => length)) {
      const [start, end] = [placeOf(from, members[0]), placeOf(to, members[0])];
      const at = (/** @type {number} */ progress) => {
        const straight = between(start, end, progress);
        if (!curve) return straight;
        // The token strays from the straight line as far as the curve does from its own.
        const [on, chord] = [pointOn(curve, progress), between(curve[0], curve[curve.length - 1], progress)];
        return { x: straight.x + on.x - chord.x, y: straight.y + on.y - chord.y };
      };
      this.#add({ members, size: to.size, resting: false, at });
    }
  }

  /** @param {Omit<Token, "element">} token */
  #add(token) {
    const { spots, traced } = this.#stage;
    const element = tokenPiece(this.#over, token.members, spots.policies);
    if (spots.tiny(token.size)) element.classList.add("tiny");
    if (traced === null) element.classList.toggle("resting", token.resting);
    else if (!token.members.includes(traced)) element.classList.add("dimmed");
    else if (token.members.length > 1) {
      element.classList.add("holds-traced");
      element.style.setProperty("--tint", colourOf([traced], spots.policies));
    }
    this.#tokens.push({ ...token, element });
  }
}

/** @param {Element} parent @param {Spot} spot @param {string} look */
function outline(parent, { box, size }, look) {
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const rx = (PIECE / 2 + PADDING) * size;
  svg("rect", { class: look, x: box.left, y: box.top, width, height, rx }, parent);
}

/** Where the group stands that holds all of `part`. @param {Spot[]} spots @param {Move} part */
function spotOf(spots, part) {
  return spots.find(({ group }) => group.members.includes(part.members[0]));
}

/** @param {Spot} spot @param {number} policy */
function placeOf({ x, y, cluster, size }, policy) {
  const offset = cluster.offset(policy);
  return { x: x + offset.x * size, y: y + offset.y * size };
}
