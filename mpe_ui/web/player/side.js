// The panels beside the board.

/** @import { Moment, Show } from "./types.js" */
import { html } from "../shared/svg.js";
import { Pseudocode } from "./code.js";
import { MeanCounter, RoundCounter } from "./counters.js";
import { Estimates } from "./estimates.js";
import { drawnBy } from "./rounds.js";

export class Side {
  #code;
  #round;
  #mean;
  #estimates;
  #countedFor = "";

  /** @param {Element} parent @param {Show} show
   * @param {(policy: number | null) => void} onPoint @param {(policy: number | null) => void} onPick */
  constructor(parent, { reel, form }, onPoint, onPick) {
    const root = html("div", { class: "side" }, parent);
    this.#code = form === "pseudocode" ? new Pseudocode(root) : null;
    this.#round = new RoundCounter(root);
    this.#mean = form === "full" ? new MeanCounter(root) : null;
    this.#estimates = form === "full" ? new Estimates(root, reel, onPoint, onPick) : null;
  }

  destroy() {
    this.#estimates?.destroy();
  }

  /** @param {Moment} moment */
  show({ reel, stop, beat, rounds, steered }) {
    const [coupled, separate] = rounds.map((round) => drawnBy(round, beat));
    this.#code?.show(beat);
    this.#round.show(reel, coupled, separate);
    const last = beat.kind === "done" && !steered ? stop : stop - 1;
    const countedFor = `${last} ${rounds.length}`;
    if (countedFor === this.#countedFor) return;
    this.#countedFor = countedFor;
    this.#mean?.show(reel, last);
    this.#estimates?.show(last, rounds.length > 1);
  }

  /** @param {number | null} policy */
  trace(policy) {
    this.#estimates?.trace(policy);
  }
}
