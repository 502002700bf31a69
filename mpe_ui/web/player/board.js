// The board: the coupled lane, and the lane of separate rollouts when that is shown.

/** @import { Ask, Beat, Move, PlayerData, Show, Tracing } from "./types.js" */
import { addSaveButton } from "../graph/export.js";
import { counted, html, shortened } from "../shared/svg.js";
import { filmed } from "./video.js";
import { Lane } from "./lane.js";
import { costOf, drawnBy, headcount } from "./rounds.js";

const MOST_CROSSES = 30;

export class Board {
  /** What each lane on show plays. @type {Move[][][]} */
  rounds = [];
  #root;
  #data;
  #lanes;
  #compact;
  #ask;
  #resizes = new ResizeObserver(() => this.#arrange());
  /** The first layer of the window on show, or of the one that is on its way. */
  #firstLayer;
  #arrangedFor = "";
  /** @type {number | null} */
  #picked = null;

  /** @param {Element} parent @param {Show} show
   * @param {(policy: number | null) => void} onPoint @param {Ask} [ask] */
  constructor(parent, { data, form }, onPoint, ask) {
    this.#root = html("div", { class: "board" }, parent);
    this.#data = data;
    this.#compact = form === "compact";
    this.#ask = ask;
    this.#firstLayer = data.scene.window.layer;
    const onWindow = ask && ((/** @type {unknown} */ window) => ask("window", window));
    this.#lanes = ["Coupled rollouts", "Separate rollouts"].map((label) => {
      const lane = new Lane(this.#root, data, { label, onWindow });
      lane.root.addEventListener("pointermove", ({ x, y }) => onPoint(lane.policyAt(x, y)));
      lane.root.addEventListener("pointerleave", () => onPoint(null));
      return lane;
    });
    this.coupled = this.#lanes[0];
    this.coupled.root.classList.add("coupled");
    this.#resizes.observe(this.#root);
  }

  /** @param {() => string} sentence
   * @param {(film: (going: () => boolean) => Promise<Blob>) => Promise<Blob>} playRound Plays the round for a camera. */
  offerFiles(sentence, playRound) {
    const name = () => `${this.#data.title || "rollouts"} seed ${this.#data.seed}`;
    for (const { graph } of this.#lanes) {
      addSaveButton(graph, name, sentence)("Video", "of this round, filmed as it plays", (choices) => {
        const lanes = this.#lanes.slice(0, this.rounds.length);
        return playRound((going) => filmed(this.#root, lanes, choices.sentence ? sentence : () => "", going));
      });
    }
  }

  destroy() {
    this.#resizes.disconnect();
    for (const lane of this.#lanes) lane.graph.destroy();
  }

  /** @param {PlayerData} data @param {Move[][][]} rounds @param {Beat[]} beats @param {boolean} onMap */
  load(data, rounds, beats, onMap) {
    const map = onMap ? data.map : null;
    if (map !== this.coupled.graph.map) this.#arrangedFor = "";
    if (data !== this.#data) this.#firstLayer = data.scene.window.layer;
    [this.#data, this.rounds] = [data, rounds];
    this.#lanes[1].root.hidden = rounds.length === 1;
    this.#root.classList.toggle("paired", rounds.length > 1);
    rounds.forEach((round, index) => this.#lanes[index].load(data, round, beats, map));
    this.#arrange();
  }

  /** @param {number} beat @param {number} progress */
  show(beat, progress) {
    this.rounds.forEach((_, index) => this.#lanes[index].show(beat, progress));
  }

  /** @param {Beat} beat */
  caption(beat) {
    this.rounds.forEach((round, index) => {
      const drawn = drawnBy(round, beat);
      const parts = [this.#cost(drawn.flat(), index), this.#misses(round, beat), this.#ending(drawn, beat)];
      this.#lanes[index].heading.textContent = [...parts, index ? "" : this.#step(beat)].filter(Boolean).join(" · ");
    });
  }

  /** @param {Tracing} tracing */
  trace(tracing) {
    this.#picked = tracing.picked;
    for (const lane of this.#lanes) lane.trace(tracing);
  }

  /** A map has no layers to tell the time by. @param {Beat} beat */
  #step({ layer }) {
    const { map } = this.coupled.graph;
    return map ? `Step ${Math.min(layer + 1, map.horizon)} of ${map.horizon}` : "";
  }

  /** @param {Move[]} moves @param {number} lane */
  #cost(moves, lane) {
    const samples = counted(costOf(moves), "sample");
    if (this.rounds.length > 1) return `${lane ? "Separate" : "Coupled"}: ${samples}`;
    return this.#compact && moves.length ? `${samples} this round, in place of ${headcount(moves)}` : "";
  }

  /** A cross for each episode that missed the state of the costliest sample. @param {Move[][]} round @param {Beat} beat */
  #misses(round, { kind, layer }) {
    if (this.#data.unit !== "episode" || (kind !== "draw" && kind !== "finish")) return "";
    const { state, cost, cut } = round[layer].reduce((a, b) => (b.cost > a.cost ? b : a));
    const misses = cost - Number(!cut);
    const marks =
      "✕".repeat(Math.min(Math.max(misses, 0), MOST_CROSSES)) + (misses > MOST_CROSSES ? "…" : "");
    return marks && `Episodes sent to ${shortened(state, 18)}: ${marks}${cut ? "" : "✓"}`;
  }

  /** Where the traced policy has stopped, while others go on. @param {Move[][]} drawn @param {Beat} beat */
  #ending(drawn, { kind, layer }) {
    const picked = this.#picked ?? -1;
    const last = drawn.findIndex((moves) =>
      moves.some(({ to, members }) => to === null && members.includes(picked)),
    );
    const early = last >= 0 && (last < layer || (kind === "done" && last < drawn.length - 1));
    return early ? `${shortened(this.#data.policies[picked].name, 18)} ended in layer ${last + 1}` : "";
  }

  /** Ask for another part of a large scenario, if this layer's moves would leave it. @param {number} layer */
  keepInWindow(layer) {
    if (this.coupled.graph.map) return;
    const { window } = this.#data.scene;
    const last = this.#firstLayer + window.lastLayer - window.layer;
    if (layer >= this.#firstLayer && (layer < last || last >= this.#data.horizon - 1)) return;
    this.#firstLayer = Math.max(layer - 1, 0);
    this.#ask?.("window", { layer: this.#firstLayer, row: window.row });
  }

  /** Two graphs go side by side or one above the other, whichever shows more of them. */
  #arrange() {
    if (this.rounds.length < 2 || !this.#root.clientWidth) return;
    const { clientWidth, clientHeight } = this.#root;
    const { width, height } = this.coupled.graph.needs;
    // The view follows the tokens through the layers, so width is missed less than height.
    const seen = (/** @type {number} */ columns, /** @type {number} */ rows) =>
      Math.min(clientWidth / columns / width, 1) *
      Math.min(clientHeight / rows / (height || Infinity), 1) ** 3;
    const abreast = clientWidth > 600 && (!height || seen(2, 1) > seen(1, 2));
    const key = `${clientWidth} ${clientHeight}`;
    // What a graph needs depends a little on its frame, so each size of the board is decided once.
    if (key !== this.#arrangedFor) this.#root.classList.toggle("abreast", abreast);
    this.#arrangedFor = key;
  }
}
