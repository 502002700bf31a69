// The browser's Back button returns to the address that was left, and to the place on its page.

import { running, scroller } from "../shared/streamlit.js";

const POLL_MS = 100;
// Pictures take their height a moment after the page's script has ended.
// Polls are counted and not time, since a busy browser can spend seconds between two.
const SETTLING_POLLS = 20;

/** How far each address was scrolled. @type {Map<string, number>} */
const places = new Map();
let restoring = 0;
/** Whether the server has changed the address's query since the user last did anything. */
let queryChanged = false;

const here = () => location.pathname + location.search;

function stopRestoring() {
  clearInterval(restoring);
  restoring = 0;
}

export function keepPlaces() {
  // `st.switch_page` makes two entries: the old page with the new query, then the new page. Back would stop at the first.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const samePage = new URL(address ?? "", location.href).pathname === location.pathname;
    if (queryChanged && !samePage) history.replaceState(state, title, address);
    else push(state, title, address);
    queryChanged = samePage;
  };
  for (const type of ["pointerdown", "keydown", "wheel"]) {
    const acted = () => {
      queryChanged = false;
      stopRestoring();
    };
    addEventListener(type, acted, { capture: true, passive: true });
  }

  // The page scrolls inside an element, whose place the browser does not keep.
  const note = (/** @type {Event} */ { target }) => target === scroller() && !restoring && places.set(here(), scroller()?.scrollTop ?? 0);
  addEventListener("scroll", note, { capture: true, passive: true });
  addEventListener("popstate", () => {
    stopRestoring();
    queryChanged = false;
    const [address, top] = [here(), places.get(here())];
    let [quiet, height] = [0, 0];
    if (!top) return;
    restoring = setInterval(() => {
      const now = scroller()?.scrollHeight ?? 0;
      [quiet, height] = [running() || now !== height ? 0 : quiet + 1, now];
      if (quiet > SETTLING_POLLS || here() !== address) stopRestoring();
      else scroller()?.scrollTo({ top, behavior: "instant" });
    }, POLL_MS);
  });
}
