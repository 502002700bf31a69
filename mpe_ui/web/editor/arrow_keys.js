// Where an arrow key moves the selection.

/** @import { Surface } from "./surface.js" */
/** @import { Address } from "../graph/types.js" */

/** Right follows an episode from state to action to arrow. Up and down go through the siblings.
 * @param {Surface} surface @param {string} key @returns {Address | undefined} */
export function neighbour(surface, key) {
  const states = surface.scene?.states ?? [];
  const found = surface.selected && surface.find(surface.selected);
  if (!found) return surface.first ?? undefined;
  const { state, action, outcome } = found;
  const here = { state: state.name, action: action?.name };
  /** @param {number} layer */
  const column = (layer) => states.filter((other) => other.layer === layer).sort((a, b) => a.y - b.y);
  /** @param {number} layer */
  const across = (layer) => {
    const [nearest] = column(layer).sort((a, b) => Math.abs(a.y - state.y) - Math.abs(b.y - state.y));
    return nearest && { state: nearest.name };
  };
  if (key === "ArrowLeft") return outcome ? here : action ? { state: state.name } : across(state.layer - 1);
  if (key === "ArrowRight") {
    if (outcome) return outcome.to !== null && surface.find({ state: outcome.to }) ? { state: outcome.to } : undefined;
    if (action) return action.outcomes[0] && { ...here, index: action.outcomes[0].index };
    return state.ends ? across(state.layer + 1) : { ...here, action: state.actions[0]?.name };
  }
  /** @template Item @param {Item[]} items @param {Item} item */
  const beside = (items, item) => items[items.indexOf(item) + (key === "ArrowUp" ? -1 : 1)] ?? item;
  if (action && outcome) return { ...here, index: beside(action.outcomes, outcome).index };
  if (action) return { ...here, action: beside(state.actions, action).name };
  return { state: beside(column(state.layer), state).name };
}
