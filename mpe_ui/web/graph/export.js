// The graph as an SVG file that any editor can open: every style is written out as a plain attribute.

/** @import { Graph } from "./graph.js" */
import { iconButton, svg } from "../shared/svg.js";

const FILLED = ["fill", "fill-opacity"];
const PAINTED = [
  ...FILLED,
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-opacity",
  "opacity",
];
const LETTERED = [...FILLED, "font-family", "font-style", "font-weight", "text-anchor"];
const FILE_MARGIN = 26;

/** @param {Graph} graph @param {() => string} title */
export function addSaveButton(graph, title) {
  iconButton(graph.tools, "Save the graph as SVG", "M12 4v11M7 11l5 5 5-5M5 20h14", () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([svgText(graph, title())], { type: "image/svg+xml" }));
    link.download = `${
      title()
        .replace(/[^\p{L}\p{N}]+/gu, "-")
        .replace(/^-|-$/g, "")
        .slice(0, 60) || "graph"
    }.svg`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }).dataset.download = "";
}

/** @param {Graph} graph @param {string} title */
function svgText(graph, title) {
  const { left, top, right, bottom } = graph.camera.bounds;
  const [x, y] = [left - FILE_MARGIN, top - FILE_MARGIN].map(Math.floor);
  const [width, height] = [right + FILE_MARGIN - x, bottom + FILE_MARGIN - y].map(Math.ceil);
  const file = svg("svg", { viewBox: `${x} ${y} ${width} ${height}`, width, height });
  svg("title", {}, file, title);
  const paper = plainColour(getComputedStyle(graph.tools).backgroundColor);
  svg("rect", { x, y, width, height, fill: paper }, file);
  const underlay = flattened(graph.underlay);
  underlay.removeAttribute("transform");
  file.append(underlay, flattened(graph.drawing), flattened(graph.overlay));
  // XML has no way to write these characters, and a name may hold them.
  return new XMLSerializer()
    .serializeToString(file)
    .replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd");
}

/** @param {Element} element @returns {Element} */
function flattened(element) {
  const copy = /** @type {Element} */ (element.cloneNode(element.childElementCount === 0));
  const style = getComputedStyle(element);
  copy.removeAttribute("class");
  copy.removeAttribute("style");
  const names = { text: LETTERED, g: ["opacity"], title: [] }[element.localName] ?? PAINTED;
  for (const name of names) {
    copy.setAttribute(name, plainColour(style.getPropertyValue(name)).replace(/^calc\((.*)\)$/, "$1"));
  }
  // Labels that are hidden only for being small are kept, since a file can be enlarged.
  const kept = (/** @type {Element} */ child) =>
    child.matches(".label:not(.called .name), title") || getComputedStyle(child).display !== "none";
  copy.append(...[...element.children].filter(kept).map(flattened));
  return copy;
}

/** Mixed colours are computed as color(srgb …), which few SVG editors read. @param {string} value */
function plainColour(value) {
  const channels = /^color\(srgb (\S+) (\S+) ([^\s)]+)/.exec(value)?.slice(1);
  return channels ? `rgb(${channels.map((part) => Math.round(255 * Number(part))).join(", ")})` : value;
}
