// The graph as an SVG picture that any editor can open: every style is written out as a plain attribute.

/** @import { Graph } from "./graph.js" */
/** @import { Box } from "./types.js" */
import { FILE_FONT, exportMenu } from "../shared/export.js";
import { svg } from "../shared/svg.js";
import { widthInEms } from "./labels.js";

const FILLED = ["fill", "fill-opacity"];
const STROKED = [
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "stroke-opacity",
];
const PAINTED = [...FILLED, ...STROKED, "opacity"];
const LETTERED = [...FILLED, "font-size", "font-style", "font-weight", "text-anchor"];
const FILE_MARGIN = 12;

/** @param {Graph} graph @param {() => string} name @param {() => string} sentence */
export function addSaveButton(graph, name, sentence = name) {
  const picture = () => {
    const { left, top, right, bottom } = graph.camera.bounds;
    const box = {
      left: left - FILE_MARGIN,
      top: top - FILE_MARGIN,
      right: right + FILE_MARGIN,
      bottom: bottom + FILE_MARGIN,
    };
    graph.root.classList.add("on-paper");
    // Labels that are hidden only for being small are kept, since a file can be enlarged.
    const sheets = [graph.underlay, graph.drawing, graph.overlay].map((sheet) =>
      flattened(sheet, ".illegible"),
    );
    graph.root.classList.remove("on-paper");
    return pictureOf(sheets, box, Math.max(graph.camera.smallestFit, 1.2));
  };
  return exportMenu(graph.tools, { noun: "graph", name, sentence, picture });
}

/** @param {Element[]} sheets Flattened. @param {Box} box The part that is shown. @param {number} scale */
export function pictureOf(sheets, { left, top, right, bottom }, scale) {
  const [width, height] = [right - left, bottom - top];
  const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  const picture = svg("svg", {
    viewBox: `${left} ${top} ${width} ${height}`,
    ...size,
    "font-family": FILE_FONT,
  });
  for (const sheet of sheets) picture.appendChild(sheet).removeAttribute("transform");
  return picture;
}

/** A copy that needs no style sheet, without what is hidden unless it matches `spared`.
 * @param {Element} element @param {string} spared @returns {Element} */
export function flattened(element, spared = "title") {
  const copy = /** @type {Element} */ (element.cloneNode(element.childElementCount === 0));
  const style = getComputedStyle(element);
  for (const name of copy.getAttributeNames())
    if (/^(class|style|data-)/.test(name)) copy.removeAttribute(name);
  const names = { text: LETTERED, g: ["opacity"], title: [] }[element.localName] ?? PAINTED;
  for (const name of names) {
    copy.setAttribute(name, plainColour(style.getPropertyValue(name)).replace(/^calc\((.*)\)$/, "$1"));
  }
  if (element.localName === "text") {
    if (style.transform !== "none") copy.setAttribute("transform", style.transform);
    // The file cannot have the page's font. Where its own is wider, the text is kept to the room that it had.
    const [own, given] = [FILE_FONT, style.fontFamily].map((family) =>
      widthInEms(copy.textContent ?? "", family, `${style.fontStyle} ${style.fontWeight}`),
    );
    if (own > given) {
      copy.setAttribute("textLength", (given * parseFloat(style.fontSize)).toFixed(1));
      copy.setAttribute("lengthAdjust", "spacingAndGlyphs");
    }
  }
  const kept = (/** @type {Element} */ child) =>
    child.matches(spared) || getComputedStyle(child).display !== "none";
  copy.append(...[...element.children].filter(kept).map((child) => flattened(child, spared)));
  return copy;
}

/** Mixed colours are computed as color(srgb …), which few SVG editors read. @param {string} value */
function plainColour(value) {
  const channels = /^color\(srgb (\S+) (\S+) ([^\s)]+)/.exec(value)?.slice(1);
  return channels ? `rgb(${channels.map((part) => Math.round(255 * Number(part))).join(", ")})` : value;
}
