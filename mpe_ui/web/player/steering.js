// Choosing a sample's outcome by hand. Python plays the round again; this only asks for it.

/** @import { ArrowShape } from "../graph/types.js" */
/** @import { Player } from "./player.js" */
/** @import { Lane } from "./lane.js" */
/** @import { Ask, Move, PlayerData, Steered } from "./types.js" */
import { rewardText } from "../graph/labels.js";
import { movesOf } from "./rounds.js";
import { html, shortened } from "../shared/svg.js";

const MOST_OFFERED = 200;

export class OutcomePicker {
  /** The round on show, if it was chosen by hand. @type {(Steered & {moves: Move[][]}) | null} */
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
  /** Names the choice that Python is to answer next. Any other answer is stale. */
  #request = "";

  /** @param {Element} parent @param {Lane} lane @param {Player} player @param {Ask} ask */
  constructor(parent, lane, player, ask) {
    this.#lane = lane;
    this.#player = player;
    this.#ask = ask;
    this.#menu = html(
      "select",
      { "aria-label": "Choose a sample's outcome by hand", class: "steer" },
      parent,
    );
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

  /** Show the round that Python played with the user's choices. @param {Steered} steered @param {PlayerData} data */
  receive(steered, data) {
    if (steered.request !== this.#request) return;
    this.#request = "";
    this.steered = { ...steered, moves: movesOf(data, steered.round) };
    this.#player.visit(steered.index, this.#chosenLayer);
  }

  withdraw() {
    [this.steered, this.#request] = [null, ""];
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
    html("option", {}, this.#menu, `Choose an outcome${this.#lane.graph.map ? "" : ", or click its arrow"}`);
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
    const { data, index } = this.#player;
    this.#chosenLayer = layer;
    this.#request = `${Math.random()}`;
    const choices = [...kept, [name, played, arrow.outcome.index]];
    this.#ask("steering", { request: this.#request, recording: data.id, index, choices });
  }

  /** The arrows that a sample in this layer could have taken. @param {number} layer */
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
