// The cards of the Draw canvas: for a state, an action, an outcome and a layer.

/** @import { CanvasEdits } from "./canvas_edits.js" */
/** @import { CardSpec, Field } from "./types.js" */
/** @import { Address } from "../graph/types.js" */

const THE_END = "the end of the episode";

/** @param {Address} address @param {CanvasEdits} edits @returns {CardSpec | null} */
export function cardFor(address, edits) {
  const found = edits.surface.find(address);
  if (!found) return null;
  const { state, action, outcome } = found;
  const onward = edits.statesIn(state.layer + 1).map(({ name }) => name);
  const buttons = [{ label: "Delete", danger: true, act: () => edits.remove(address) }];
  /** @param {number} value @param {Field["commit"]} commit @returns {Field} */
  const reward = (value, commit) => ({ label: "Reward", value: String(value || ""), placeholder: "0", numeric: true, commit });

  if (action && outcome) {
    const targets = [...new Set([...onward, outcome.to, null])];
    /** @type {Field[]} */
    const fields = [
      {
        label: "Probability",
        value: outcome.shares ? "" : outcome.p,
        placeholder: outcome.shares ? `${outcome.p} (automatic)` : "automatic",
        numeric: true,
        commit: (text) => edits.reviseOutcome(address, { kind: "SetChance", text }),
      },
      reward(outcome.reward, (text) => edits.reviseOutcome(address, { kind: "SetReward", text })),
      {
        label: "Leads to",
        options: targets.map((target) => target ?? THE_END),
        value: String(targets.indexOf(outcome.to)),
        commit: (place) => edits.reviseOutcome(address, { kind: "Redirect", target: targets[Number(place)] }),
      },
    ];
    const help = "Type 0.25, 1/4 or 25%. Arrows left empty share the rest.";
    return { title: `Outcome of ${action.name}`, fields, buttons, help };
  }

  /** @type {Field[]} */
  const fields = [{ label: "Name", value: (action ?? state).name, commit: (name) => edits.rename(address, name) }];
  if (state.ends) {
    const paid = state.actions[0]?.outcomes[0]?.reward ?? 0;
    fields.push(reward(paid, (text) => edits.frame.send({ kind: "SetEndingReward", state: state.name, text })));
  }
  fields.push({
    label: action ? "Outcome to" : "Action to",
    options: ["a new state", ...onward, THE_END],
    value: "0",
    confirm: "Add",
    commit(place) {
      if (place === "0") edits.extend(address);
      else edits.connect(address, { to: onward[Number(place) - 1] ?? null });
      edits.surface.closeCard();
    },
  });
  const title = action ? `Action at ${state.name}` : state.ends ? "State: the episode ends here" : "State";
  const onlyStart = !action && state.layer === 0 && edits.statesIn(0).length === 1;
  const help = action?.more ? "Some of its outcomes lead to rows outside this window. The Table view has them all." : undefined;
  return { title, fields, buttons: onlyStart ? [] : buttons, help };
}

/** @param {number} layer @param {CanvasEdits} edits @returns {CardSpec} */
export function layerCard(layer, edits) {
  /** @param {string} label @param {() => void} act */
  const button = (label, act, danger = false) => ({
    label,
    danger,
    act() {
      edits.surface.closeCard();
      act();
    },
  });
  const buttons = [
    button("Add a state", () => edits.addState(layer, edits.roomyHeight(layer, 0))),
    button("Copy layer", () => edits.frame.send({ kind: "CopyLayer", layer })),
    button("Insert before", () => edits.frame.send({ kind: "InsertLayer", layer })),
    button("Insert after", () => edits.frame.send({ kind: "InsertLayer", layer: layer + 1 })),
    button("Remove layer", () => edits.frame.send({ kind: "RemoveLayer", layer }), true),
  ];
  return { title: `Layer ${layer + 1}`, fields: [], buttons };
}
