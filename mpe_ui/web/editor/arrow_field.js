// The picked policy as an arrow in each cell of the map. A click turns one.

/** @import { Frame } from "./frame.js" */
/** @import { ArrowData, PolicyData, PolicyView } from "./types.js" */
import { most, total } from "../graph/plane.js";
import { CELL, DIRECTIONS, TILE_NAMES, arrowMark, cellMark, centreOf, toward } from "../map/tiles.js";
import { html } from "../shared/svg.js";
import { mapSurface } from "./map_surface.js";

/** @param {Frame<PolicyData>} frame @returns {PolicyView} */
export function arrowField(frame) {
  /** @type {string | undefined} */
  let policy;
  const field = () => /** @type {ArrowData} */ (frame.data.field);
  const { graph, show, cellUnder } = mapSurface(frame, {
    label: "The picked policy on the map. Arrow keys choose a cell, and Enter turns its arrow.",
    onEnter: turn,
    describe: (cell) => DIRECTIONS.filter((_, way) => at(cell).chances[way]).join(" or ") || whyEmpty(cell),
  });
  // Its place in the list is the step on show, and 0 stands for all of them.
  const stepList = html("select", { "aria-label": "Steps on show" }, frame.tools);
  stepList.addEventListener("change", frame.redraw);
  graph.root.addEventListener("pointerup", (event) => {
    const cell = cellUnder(event);
    if (cell !== undefined && !event.button && !graph.camera.dragged) turn(cell);
  });

  /** What the policy does in a cell, over the steps on show and with the clicks that are on their way.
   * @param {number} cell */
  function at(cell) {
    const [known, shown] = [policy === frame.data.picked, stepList.selectedIndex];
    const steps = field().cells[cell].filter(([step]) => !shown || step === shown);
    const clicks = frame.pending.flatMap((edit) =>
      edit.kind === "Choose" && edit.policy === policy && parseInt(edit.state) === cell ? edit : [],
    );
    const choices = steps.map(([step, choice]) => {
      const click = clicks.findLast(({ state, every_step }) => every_step || state === `${cell}@${step}`);
      if (click) return field().map.actions.map((action) => Number(action === click.action));
      return known ? field().choices[choice] : [0, 0, 0, 0];
    });
    return {
      state: steps.length ? `${cell}@${steps[0][0]}` : null,
      chances: DIRECTIONS.map((_, way) => total(choices.map((choice) => choice[way])) / (steps.length || 1)),
      varies: new Set(choices.map(String)).size > 1,
      visits: known ? total(steps.map(([, , visits]) => visits)) : 0,
    };
  }

  /** @param {number} cell */
  function whyEmpty(cell) {
    const [tile, step] = [field().map.tiles[cell], stepList.selectedIndex];
    if (!"SF".includes(tile)) return `Nobody chooses a move from a ${TILE_NAMES[tile]}.`;
    return `Nobody can be in cell ${cell} ${step ? `at step ${step}` : "before the last step is over"}.`;
  }

  /** A quarter turn clockwise from the likeliest direction. @param {number} cell */
  function turn(cell) {
    const { state, chances } = at(cell);
    const action = field().map.actions[(chances.indexOf(most(chances)) + 3) % 4];
    if (policy === undefined) frame.say("Add a policy first.");
    else if (state === null) frame.say(whyEmpty(cell), false);
    else frame.send({ kind: "Choose", policy, state, action, every_step: !stepList.selectedIndex });
  }

  return (picked) => {
    const [{ map }, { ground, marking }] = [field(), graph];
    policy = picked?.name;
    stepList.length = Math.min(stepList.length, map.horizon + 1);
    for (let step = stepList.length; step <= map.horizon; step++)
      html("option", {}, stepList, step ? `Step ${step} only` : "Every step");
    show(map);
    graph.root.style.setProperty("--tint", picked?.colour ?? null);
    for (const part of [ground, marking]) part.replaceChildren();
    const cells = [...map.tiles].map((_, cell) => at(cell));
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
  };
}
