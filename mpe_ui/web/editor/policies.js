// The Policies page's component: the list of policies, beside the map, the graph or the grid.

/** @import { Frame } from "./frame.js" */
/** @import { ClickMode, Listed, PolicyData } from "./types.js" */
import { arrowField } from "./arrow_field.js";
import { editor } from "./frame.js";
import { policyGrid } from "./policy_grid.js";
import { policyGraph } from "./policy_graph.js";
import { policyList } from "./policy_list.js";
import { shortened, textButton } from "../shared/svg.js";

export default editor((/** @type {Frame<PolicyData>} */ frame) => {
  const { field, grid } = frame.data;
  const mode = { mix: false, every_step: false };
  const showList = policyList(frame);
  const showView = field ? arrowField(frame) : (grid ? policyGrid : policyGraph)(frame, mode);
  /** @param {keyof ClickMode} part @param {string} label @param {string} title */
  const toggle = (part, label, title) => {
    const button = textButton(frame.tools, label, () => {
      button.ariaPressed = String((mode[part] = !mode[part]));
      frame.redraw();
    });
    return Object.assign(button, { ariaPressed: "false", title });
  };
  toggle("mix", "Mix actions", "Clicks add actions to a random mix, as Shift+click does").hidden = Boolean(field);
  const everyStep = toggle("every_step", "Every step", "A choice at 5@3 also holds at 5@1, 5@2 and so on");
  frame.root.classList.add("policy-board");
  return (data) => {
    const { picked, policies } = showList();
    showView(picked, policies);
    everyStep.hidden = !data.unrolled || Boolean(field);
    return hintFor(data, picked, mode.mix);
  };
});

/** @param {PolicyData} data @param {Listed | undefined} picked @param {boolean} mixing */
function hintFor({ grid, field, decides }, picked, mixing) {
  if (!picked) return "Add a policy, then click the actions that it plays.";
  if (!decides) return "No state has two actions yet, so all policies are alike. Draw a second action first.";
  const name = shortened(picked.name, 20);
  if (field) return `Click a cell to turn the arrow of ${name}. Hollow arrows differ from step to step.`;
  if (mixing) return "Click actions to add them to an even mix, or to take them out.";
  if (grid) return "Click the action that each policy plays. Shift+click mixes actions, and % takes probabilities.";
  return `Click a square to make ${name} play that action. Click a circle to type probabilities.`;
}
