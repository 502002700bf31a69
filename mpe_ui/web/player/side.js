// The panels beside the board.

/** @import { Moment, Show, Tracing } from "./types.js" */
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
  constructor(parent, { data, form }, onPoint, onPick) {
    const root = html("div", { class: "side" }, parent);
    this.#code = form === "pseudocode" ? new Pseudocode(root) : null;
    this.#round = new RoundCounter(root);
    this.#mean = form === "full" ? new MeanCounter(root) : null;
    this.#estimates = form === "full" ? new Estimates(root, data, onPoint, onPick) : null;
  }

  destroy() {
    this.#estimates?.destroy();
  }

  /** @param {Moment} moment */
  show({ data, index, beat, rounds, steered }) {
    const [coupled, separate] = rounds.map((round) => drawnBy(round, beat));
    this.#code?.show(beat);
    this.#round.show(data, coupled, separate);
    const { before, after } = data.kept[index];
    const statistics = beat.kind === "done" && !steered ? after : (before ?? data.kept[index - 1]?.after);
    const countedFor = `${statistics?.rounds} ${rounds.length}`;
    if (countedFor === this.#countedFor) return;
    this.#countedFor = countedFor;
    this.#mean?.show(data, statistics);
    this.#estimates?.show(statistics, rounds.length > 1);
  }

  /** @param {Tracing} tracing */
  trace(tracing) {
    this.#estimates?.trace(tracing);
  }
}
