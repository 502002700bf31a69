// The component behind mpe_ui.rollouts.player.show_player. An exported file calls it too, with no Python to ask.

/** @import { Mount } from "../shared/component_types.js" */
/** @import { Show } from "./types.js" */
import { mounted } from "../shared/component.js";
import { Player } from "./player.js";

/** @param {Pick<Mount<string>, "parentElement" | "data"> & Partial<Mount<string>>} mount */
export default function show({ parentElement, data, setStateValue }) {
  /** @type {Show} */
  const given = JSON.parse(data);
  return mounted(parentElement, (/** @type {Player | undefined} */ known) => {
    if (known?.update(given)) return known;
    const player = new Player(parentElement, given, setStateValue);
    if (known) player.takeOver(known);
    known?.destroy();
    return player;
  });
}
