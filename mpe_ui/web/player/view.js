// The component behind mpe_ui.rollouts.player.show_player. An exported file calls it too, with no Python to ask.

/** @import { Mount } from "../shared/component_types.js" */
/** @import { Show } from "./types.js" */
import { onRemoval } from "../shared/component_end.js";
import { Player } from "./player.js";

/** @type {WeakMap<Node, {player: Player, madeFor: string}>} */
const players = new WeakMap();

/** @param {Pick<Mount<string>, "parentElement" | "data"> & Partial<Mount<string>>} mount */
export default function show({ parentElement, data: text, setStateValue }) {
  /** @type {Show} */
  const data = JSON.parse(text);
  const madeFor = JSON.stringify([data.reel.id, data.form, data.projector, data.independent, data.keys]);
  const known = players.get(parentElement);
  if (known?.madeFor === madeFor) known.player.update(data);
  else {
    const player = new Player(parentElement, data, setStateValue);
    if (known) player.takeOver(known.player);
    known?.player.destroy();
    players.set(parentElement, { player, madeFor });
  }
  return onRemoval(parentElement, () => {
    players.get(parentElement)?.player.destroy();
    players.delete(parentElement);
  });
}
