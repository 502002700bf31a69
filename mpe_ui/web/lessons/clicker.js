// A clicker's keys, for a lecture. Python knows what each position on the route shows.

/** @import { Mount } from "../shared/component_types.js" */
import { mounted } from "../shared/component.js";
import { clamp } from "../shared/svg.js";
import { meantForControl, takeKey } from "../shared/keys.js";

/** @type {Record<string, number | undefined>} */
const STEPS = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 };

/** @typedef {{session: string, count: number, position: number, last: number}} Route `count` presses have been answered. */

let presses = { session: "", count: 0, position: 0 };

/** A player keeps the keys until its round has been stepped through. @param {number} step */
function playerGoesOn(step) {
  const parts = [...document.querySelectorAll("[class*=st-key-player-] *")];
  const player = parts.map((part) => part.shadowRoot?.querySelector(".player")).find(Boolean);
  return player && player.getAttribute("data-beat") !== (step > 0 ? "done" : "start");
}

/** @param {Mount<Route>} mount */
export default function listen({ parentElement, data, setStateValue }) {
  const { session, count, position, last } = data;
  // While presses are on their way, the page shows an older position.
  if (session !== presses.session || count >= presses.count) presses = { session, count, position };
  const press = (/** @type {KeyboardEvent} */ event) => {
    const step = STEPS[event.key];
    if (!step || meantForControl(event) || playerGoesOn(step)) return;
    takeKey(event);
    presses = { session, count: presses.count + 1, position: clamp(presses.position + step, 0, last) };
    setStateValue("presses", presses);
  };
  const destroy = () => {
    removeEventListener("keydown", press, true);
    presses.session = "";
  };
  return mounted(parentElement, (/** @type {{press: typeof press, destroy: typeof destroy} | undefined} */ known) => {
    if (known) removeEventListener("keydown", known.press, true);
    addEventListener("keydown", press, true);
    return { press, destroy };
  });
}
