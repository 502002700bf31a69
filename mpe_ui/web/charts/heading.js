// The sentence above a chart, with a menu that saves the chart.

/** @import { Mount } from "../shared/component_types.js" */
import { exportMenu, FILE_FONT } from "../shared/export.js";
import { plotIn, plotly } from "../shared/streamlit.js";
import { html } from "../shared/svg.js";

/** @typedef {{title: string, file: string, ink: string, saves: boolean}} Heading */

// The same on every screen, so that type keeps its size from one slide to the next.
const [FILE_WIDTH, LEAST_HEIGHT] = [760, 360];
/** @type {WeakMap<object, Heading>} */
const latest = new WeakMap();

/** @param {Mount<Heading>} mount */
export default function show({ parentElement, data }) {
  latest.set(parentElement, data);
  const row = parentElement.querySelector(".heading") ?? frame(/** @type {ShadowRoot} */ (parentElement));
  /** @type {Element} */ (row.querySelector("p")).textContent = data.title;
  row.classList.toggle("saves", data.saves);
}

/** @param {ShadowRoot} root */
function frame(root) {
  const row = html("div", { class: "heading" });
  const heading = () => /** @type {Heading} */ (latest.get(root));
  html("p", {}, row);
  exportMenu(row, {
    noun: "chart",
    name: () => heading().file,
    sentence: () => heading().title,
    picture: () => forPaper(root.host, heading().ink),
  });
  root.append(row);
  return row;
}

/** The chart below the heading, drawn again without the page's theme.
 * @param {Element} host @param {string} ink */
async function forPaper(host, ink) {
  const plot = plotIn(host.closest("[class*=st-key-chart-]"));
  const themed = JSON.stringify(plot.layout.font.color);
  const text = JSON.stringify({ data: plot.data, layout: { ...plot.layout, template: {} } });
  const figure = JSON.parse(text.replaceAll(`olor":${themed}`, `olor":"${ink}"`));
  Object.assign(figure.layout, { paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)" });
  figure.layout.font.family = FILE_FONT;
  figure.layout.margin = { l: 16, r: 16, t: 16, b: 16 };
  const size = { width: FILE_WIDTH, height: Math.max(plot.clientHeight, LEAST_HEIGHT) };
  const drawn = await plotly().toImage(figure, { format: "svg", imageDataOnly: true, ...size });
  return /** @type {SVGSVGElement} */ (new DOMParser().parseFromString(drawn, "image/svg+xml").firstChild);
}
