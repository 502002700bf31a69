// The picked policy as an arrow in each cell of the map. A click turns one.

/** @import { Frame } from "./frame.js" */
/** @import { Listed, PolicyData } from "./types.js" */
import { most, total } from "../graph/plane.js";
import { CELL, DIRECTIONS, TILE_NAMES, arrowMark, cellMark, centreOf, toward } from "../map/tiles.js";
import { html, shortened } from "../shared/svg.js";
import { MapSurface } from "./map_surface.js";

export class ArrowField {
  /** @type {PolicyData | undefined} */
  #data;
  /** @type {string | undefined} */
  #policy;
  #frame;
  #surface;
  /** Its place in the list is the step on show, and 0 stands for all of them. */
  #step = html("select", { "aria-label": "Steps on show" });

  /** @param {Frame} frame */
  constructor(frame) {
    this.#frame = frame;
    const label = "The picked policy on the map. Arrow keys choose a cell, and Enter turns its arrow.";
    const surface = (this.#surface = new MapSurface(frame, label, false));
    frame.tools.append(this.#step);
    this.#step.addEventListener("change", () => frame.onSend());
    surface.onEnter = (cell) => this.#turn(cell);
    surface.describe = (cell) => {
      const { chances } = this.#at(cell);
      return DIRECTIONS.filter((_, way) => chances[way]).join(" or ") || this.#whyEmpty(cell);
    };
    surface.graph.root.addEventListener("pointerup", (event) => {
      const cell = surface.cellAt(event);
      if (cell !== undefined && !event.button && !surface.graph.camera.dragged) this.#turn(cell);
    });
  }

  destroy() {
    this.#surface.graph.destroy();
  }

  /** @param {PolicyData} data @param {Listed[]} _ @param {Listed | undefined} picked */
  show(data, _, picked) {
    if (!data.field) return;
    [this.#data, this.#policy] = [data, picked?.name];
    const { map } = data.field;
    const { root, ground, marking } = this.#surface.graph;
    this.#step.length = Math.min(this.#step.length, map.horizon + 1);
    for (let step = this.#step.length; step <= map.horizon; step++)
      html("option", {}, this.#step, step ? `Step ${step} only` : "Every step");
    this.#surface.show(map);
    root.style.setProperty("--tint", picked?.colour ?? null);
    for (const part of [ground, marking]) part.replaceChildren();
    const cells = [...map.tiles].map((_, cell) => this.#at(cell));
    const hottest = most(cells.map(({ visits }) => visits));
    cells.forEach(({ chances, visits, varies }, cell) => {
      if (visits) cellMark(ground, map, cell, "visited").style.fillOpacity = `${(0.4 * visits) / hottest}`;
      const alone = chances.filter(Boolean).length === 1;
      chances.forEach((chance, way) => {
        if (!chance) return;
        const length = CELL * (alone ? 0.5 : 0.17 + 0.25 * chance);
        const from = toward(centreOf(map, cell), way, alone ? -length / 2 : 2);
        const arrow = arrowMark(marking, from, way, length, alone ? 12 : 5 + 5 * chance);
        arrow.classList.toggle("varies", varies);
        Object.assign(arrow.dataset, { cell, way: DIRECTIONS[way] });
      });
    });
  }

  /** What the policy does in a cell, over the steps on show and with the clicks that are on their way.
   * @param {number} cell */
  #at(cell) {
    const { field, picked } = this.#data ?? {};
    const known = this.#policy === picked;
    const shown = this.#step.selectedIndex;
    const steps = (field?.cells[cell] ?? []).filter(([step]) => !shown || step === shown);
    const clicks = this.#frame.pending.flatMap((edit) =>
      edit.kind === "Choose" && edit.policy === this.#policy && parseInt(edit.state) === cell ? edit : [],
    );
    const choices = steps.map(([step, choice]) => {
      const click = clicks.findLast(({ state, every_step }) => every_step || state === `${cell}@${step}`);
      if (click) return field?.map.actions.map((action) => Number(action === click.action)) ?? [];
      return (known && field?.choices[choice]) || [0, 0, 0, 0];
    });
    return {
      state: steps.length ? `${cell}@${steps[0][0]}` : null,
      chances: DIRECTIONS.map((_, way) => total(choices.map((choice) => choice[way])) / (steps.length || 1)),
      varies: new Set(choices.map(String)).size > 1,
      visits: known ? total(steps.map(([, , visits]) => visits)) : 0,
    };
  }

  /** @param {number} cell */
  #whyEmpty(cell) {
    const tile = this.#surface.graph.map?.tiles[cell] ?? "";
    if (!"SF".includes(tile)) return `Nobody chooses a move from a ${TILE_NAMES[tile]}.`;
    const step = this.#step.selectedIndex;
    return `Nobody can be in cell ${cell} ${step ? `at step ${step}` : "before the last step is over"}.`;
  }

  /** A quarter turn clockwise from the likeliest direction. @param {number} cell */
  #turn(cell) {
    const [frame, policy, { state, chances }] = [this.#frame, this.#policy, this.#at(cell)];
    const action = this.#data?.field?.map.actions[(chances.indexOf(most(chances)) + 3) % 4] ?? "";
    if (policy === undefined) frame.say("Add a policy first.");
    else if (state === null) frame.say(this.#whyEmpty(cell), false);
    else frame.send({ kind: "Choose", policy, state, action, every_step: !this.#step.selectedIndex });
  }
}

/** @param {Listed} picked */
export function fieldHint({ name }) {
  return `Click a cell to turn the arrow of ${shortened(name, 20)}. Hollow arrows differ from step to step.`;
}
