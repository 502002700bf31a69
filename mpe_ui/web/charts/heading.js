// The sentence above a chart, with buttons that save the chart through Plotly's own export.

/** @import { Mount } from "../shared/component_types.js" */
import { html } from "../shared/svg.js";

/** @typedef {{title: string, marked: string[], file: string, saves: boolean}} Heading `marked` is the title's words, escaped for Plotly. */
/** @typedef {HTMLElement & {data: object[], layout: Record<string, any>}} Plot */
/** @typedef {{Plotly: {downloadImage: (figure: object, options: object) => Promise<string>}}} WithPlotly */

const FILE_WIDTH = 960;
// A generous mean width of a letter, in ems.
const LETTER = 0.55;

/** @param {Mount<Heading>} mount */
export default function show({ parentElement, data }) {
  const row = parentElement.querySelector(".heading") ?? frame(parentElement);
  /** @type {Element} */ (row.querySelector("p")).textContent = data.title;
  for (const button of row.querySelectorAll("button")) {
    button.hidden = !data.saves;
    button.onclick = () => save(/** @type {ShadowRoot} */ (parentElement).host, data, button.value);
  }
}

/** @param {HTMLElement | ShadowRoot} parent */
function frame(parent) {
  const row = html("div", { class: "heading" });
  html("p", {}, row);
  for (const format of ["SVG", "PNG"]) {
    const label = `Save the chart as ${format}`;
    html("button", { type: "button", "data-download": "", value: format.toLowerCase(), "aria-label": label, title: label }, row, format);
  }
  parent.append(row);
  return row;
}

/** @param {Element} host @param {Heading} heading @param {string} format */
function save(host, heading, format) {
  /** @type {Plot | null | undefined} */
  const plot = host.closest("[class*=st-key-chart-]")?.querySelector(".js-plotly-plot");
  if (!plot) return;
  const size = plot.layout.font.size + 3;
  const lines = wrapped(heading.marked, FILE_WIDTH / (LETTER * size));
  const top = 1.3 * size * lines.length + 4 * size;
  const layout = {
    ...plot.layout,
    title: { text: lines.join("<br>"), font: { size }, x: 0.015, y: 1, yanchor: "top", pad: { t: 1.2 * size } },
    margin: { l: 24, r: 24, t: top, b: 24 },
  };
  const options = { format, filename: heading.file, width: FILE_WIDTH, height: plot.clientHeight + top };
  const { Plotly } = /** @type {WithPlotly} */ (/** @type {unknown} */ (window));
  Plotly.downloadImage({ data: plot.data, layout }, { ...options, scale: format === "png" ? 2 : 1 });
}

/** @param {string[]} words @param {number} letters */
function wrapped(words, letters) {
  /** @type {string[]} */
  const lines = [];
  for (const word of words) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < letters) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
