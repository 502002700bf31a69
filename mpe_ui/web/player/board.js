// The board: the coupled lane, and the lane of separate rollouts when that is shown.

/** @import { Ask, Beat, Move, PlayerData, Show } from "./types.js" */
import { addSaveButton } from "../graph/export.js";
import { LAYER_GAP } from "../graph/geometry.js";
import { counted, html } from "../shared/svg.js";
import { Lane } from "./lane.js";
import { costOf, drawnBy, headcount } from "./rounds.js";

export class Board {
  /** What each lane on show plays. @type {Move[][][]} */
  rounds = [];
  #root;
  #reel;
  #lanes;
  #compact;
  #ask;
  #resizes = new ResizeObserver(() => this.#arrange());
  /** The first layer of the window on show, or of the one that is on its way. */
  #firstLayer;

  /** @param {Element} parent @param {Show} show
   * @param {(policy: number | null) => void} onPoint @param {Ask} [ask] */
  constructor(parent, { reel, form }, onPoint, ask) {
    this.#root = html("div", { class: "board" }, parent);
    this.#reel = reel;
    this.#compact = form === "compact";
    this.#ask = ask;
    this.#firstLayer = reel.scene.window.layer;
    const onWindow = ask && ((/** @type {unknown} */ window) => ask("window", window));
    this.#lanes = ["Coupled rollouts", "Separate rollouts"].map((label) => {
      const lane = new Lane(this.#root, reel, { label, onWindow });
      if (form === "full") addSaveButton(lane.graph, () => reel.title);
      lane.root.addEventListener("pointermove", ({ x, y }) => onPoint(lane.policyAt(x, y)));
      lane.root.addEventListener("pointerleave", () => onPoint(null));
      return lane;
    });
    this.coupled = this.#lanes[0];
    this.coupled.root.classList.add("coupled");
    this.#resizes.observe(this.#root);
  }

  destroy() {
    this.#resizes.disconnect();
    for (const lane of this.#lanes) lane.graph.destroy();
  }

  /** @param {PlayerData} reel @param {Move[][][]} rounds @param {Beat[]} beats */
  load(reel, rounds, beats) {
    if (reel !== this.#reel) this.#firstLayer = reel.scene.window.layer;
    [this.#reel, this.rounds] = [reel, rounds];
    this.#lanes[1].root.hidden = rounds.length === 1;
    this.#root.classList.toggle("paired", rounds.length > 1);
    this.#arrange();
    rounds.forEach((round, index) => this.#lanes[index].load(reel, round, beats));
  }

  /** @param {number} beat @param {number} progress */
  show(beat, progress) {
    this.rounds.forEach((_, index) => this.#lanes[index].show(beat, progress));
  }

  /** @param {Beat} beat */
  caption(beat) {
    const [coupled, separate] = this.rounds.map((round) => drawnBy(round, beat).flat());
    const draws = counted(costOf(coupled), "draw");
    const alone =
      this.#compact && coupled.length ? `${draws} this round, in place of ${headcount(coupled)}` : "";
    this.coupled.heading.textContent = separate ? `Coupled: ${draws}` : alone;
    if (separate) this.#lanes[1].heading.textContent = `Separate: ${counted(costOf(separate), "draw")}`;
  }

  /** @param {number | null} policy */
  trace(policy) {
    for (const lane of this.#lanes) lane.trace(policy);
  }

  /** Ask for another part of a large scenario, if this layer's moves would leave it. @param {number} layer */
  keepInWindow(layer) {
    const { window } = this.#reel.scene;
    const last = this.#firstLayer + window.lastLayer - window.layer;
    if (layer >= this.#firstLayer && (layer < last || last >= this.#reel.horizon - 1)) return;
    this.#firstLayer = Math.max(layer - 1, 0);
    this.#ask?.("window", { layer: this.#firstLayer, row: window.row });
  }

  /** Two graphs go side by side or one above the other, whichever shows them larger. */
  #arrange() {
    if (this.rounds.length < 2) return;
    const { states, window } = this.#reel.scene;
    const reach = Math.max(
      ...states.map(({ y, actions, gap = 0 }) => Math.abs(y) + (actions.length * gap) / 2),
    );
    const { clientWidth, clientHeight } = this.#root;
    const across = Math.max(clientWidth / ((window.lastLayer - window.layer + 0.6) * LAYER_GAP), 0.7);
    const down = clientHeight / (2 * reach + 110);
    const [abreast, stacked] = [Math.min(Math.max(across / 2, 0.62), down), Math.min(across, down / 2)];
    this.#root.classList.toggle("abreast", clientWidth > 600 && abreast > 1.15 * stacked);
  }
}
