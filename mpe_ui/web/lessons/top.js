// All lessons are one page to Streamlit, so it would open the next one scrolled to its end.

/** @import { Mount } from "../shared/component_types.js" */
import { scroller } from "../shared/streamlit.js";

/** @type {string | null} */
let shown = null;

/** @param {Mount<{lesson: string}>} mount */
export default function startAtTop({ data }) {
  if (shown !== null && shown !== data.lesson) scroller()?.scrollTo(0, 0);
  shown = data.lesson;
}
