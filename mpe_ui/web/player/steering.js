// Choosing a draw's outcome by hand. Python plays the round again; this only asks for it.

/** @import { ArrowShape } from "../graph/types.js" */
/** @import { Player } from "./player.js" */
/** @import { Lane } from "./lane.js" */
/** @import { Ask, Steered } from "./types.js" */
import { rewardText } from "../graph/labels.js";
import { html, shortened } from "../shared/svg.js";

const MOST_OFFERED = 200;

export class Steerer {
  /** The round on show, if it was chosen by hand. @type {Steered | null} */
  steered = null;
  #lane;
  #player;
  #ask;
  #menu;
  #undo;
  /** @type {ArrowShape[]} */
  #offered = [];
  #layer = 0;
  #chosenLayer = 0;

  /** @param {Element} parent @param {Lane} lane @param {Player} player @param {Ask} ask */
  constructor(parent, lane, player, ask) {
    this.#lane = lane;
    this.#player = player;
    this.#ask = ask;
    this.#menu = html("select", { "aria-label": "Choose a draw's outcome by hand", class: "steer" }, parent);
    this.#undo = html(
      "button",
      { type: "button", class: "undo" },
      parent,
      "Hand-chosen, so not counted. Undo",
    );
    this.#undo.addEventListener("click", () => {
      this.withdraw();
      player.reopen();
    });
    this.#menu.addEventListener("focus", () => player.pause());
    this.#menu.addEventListener("change", () => this.#choose(this.#offered[this.#menu.selectedIndex - 1]));
    const { root, camera } = lane.graph;
    root.addEventListener("click", (event) => camera.dragged || this.#choose(this.#arrowAt(event)));
    root.addEventListener("pointermove", (event) => {
      root.style.cursor = !event.buttons && this.#arrowAt(event) ? "pointer" : "";
    });
  }

  /** Show the round that Python played with the user's choices. @param {Steered} steered */
  accept(steered) {
    this.steered = steered;
    this.#player.visit(steered.stop, this.#chosenLayer);
  }

  withdraw() {
    this.steered = null;
    this.#ask("steering", null);
  }

  /** @param {number} layer The latest one that the round has come to. */
  refresh(layer) {
    this.#layer = layer;
    this.#undo.hidden = !this.steered;
    let depth = layer;
    while (depth > 0 && !this.#choices(depth).length) depth--;
    this.#offered = this.#choices(depth).slice(0, MOST_OFFERED);
    this.#menu.replaceChildren();
    this.#menu.disabled = !this.#offered.length;
    html("option", {}, this.#menu, "Choose an outcome, or click its arrow");
    for (const { from, outcome } of this.#offered) {
      const [state, action, to] = [from.from.state.name, from.action.name, outcome.to ?? "the end"].map(
        (name) => shortened(name, 20),
      );
      const pay = outcome.reward ? `, ${rewardText(outcome.reward)}` : "";
      html("option", {}, this.#menu, `${state}, ${action} → ${to}${pay} (${outcome.p})`);
    }
  }

  /** @param {ArrowShape | undefined} arrow */
  #choose(arrow) {
    if (!arrow) return;
    this.#player.pause();
    const [{ name, layer }, played] = [arrow.from.from.state, arrow.from.action.name];
    const { states } = this.#lane.graph.shapes;
    // Choices further on were made on a path that may no longer be taken.
    const kept = (this.steered?.choices ?? []).filter(
      ([state, action]) =>
        (states.get(state)?.state.layer ?? 0) <= layer && (state !== name || action !== played),
    );
    const { reel, stop } = this.#player;
    this.#chosenLayer = layer;
    this.#ask("steering", { reel: reel.id, stop, choices: [...kept, [name, played, arrow.outcome.index]] });
  }

  /** The arrows that a draw in this layer could have taken. @param {number} layer */
  #choices(layer) {
    return (this.#lane.round[layer] ?? []).flatMap(({ state, action }) => {
      const shape = this.#lane.graph.shapeAt({ state, action });
      const arrows = shape && "arrows" in shape ? shape.arrows : [];
      const possible = arrows.filter(({ outcome }) => outcome.tone !== "never");
      return possible.length > 1 ? possible : [];
    });
  }

  /** @param {MouseEvent} event */
  #arrowAt(event) {
    if (event.target instanceof Element && event.target.closest("button, input")) return undefined;
    const { graph } = this.#lane;
    const { kind, layer, state = "", action, index } = graph.hit(event.clientX, event.clientY);
    if (kind !== "outcome" || layer > this.#layer) return undefined;
    const shape = graph.shapeAt({ state, action, index });
    return this.#choices(layer).find((arrow) => arrow === shape);
  }
}
