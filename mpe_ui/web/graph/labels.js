// The text of labels, and the room that it takes.

/** @import { Label, Lettering, Point } from "./types.js" */
import { boxAround } from "./plane.js";
import { inFull, numeral, shortened } from "../shared/svg.js";

/** The size of the smallest type in a drawing at full size. */
export const TYPE_SIZE = 12;
const LINE_HEIGHT = 1.25;
const MOST_LETTERS = 18;
// Each kind's face, its size, and its padding at either end. graph.css sets the same faces, or lighter ones.
const KINDS = {
  state: { face: "600", size: 13, padding: 3 },
  action: { face: "italic 400", size: TYPE_SIZE, padding: 2 },
  chance: { face: "600", size: TYPE_SIZE, padding: 2.5 },
  reward: { face: "700", size: TYPE_SIZE, padding: 4.5 },
  note: { face: "600", size: TYPE_SIZE, padding: 2.5 },
};

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
/** @type {Map<string, number>} */
const widths = new Map();
document.fonts.addEventListener("loadingdone", () => widths.clear());

/** A canvas measures text without laying out the page. @param {string} text @param {string} family */
export function widthInEms(text, family, face = "400") {
  const font = `${face} 100px ${family}`;
  let width = widths.get(font + text);
  if (width === undefined) {
    ruler.font = font;
    widths.set(font + text, (width = ruler.measureText(text).width / 100));
  }
  return width;
}

/** @param {keyof KINDS} kind @param {string} text @param {string} family @returns {Lettering} */
export function lettering(kind, text, family) {
  const { face, size, padding } = KINDS[kind];
  // An action that is named by a number would pass for a probability.
  text = shortened(kind === "action" && /^[\d./]+$/.test(text) ? `a=${text}` : text, MOST_LETTERS);
  return {
    text,
    size,
    width: widthInEms(text, family, face) * size + 2 * padding,
    height: LINE_HEIGHT * size,
  };
}

/** @param {Lettering} lettering @param {Point} centre @param {number} scale @returns {Label} */
export function labelAt({ text, size, width, height }, { x, y }, scale) {
  return { text, x, y, size: size * scale, box: boxAround({ x, y }, width * scale, height * scale) };
}

/** @param {number} reward */
export function rewardText(reward) {
  return (
    (reward > 0 ? "+" : "") +
    (Number.isInteger(reward) && Math.abs(reward) < 1e9 ? inFull(reward) : numeral(reward, 4))
  );
}

/** A long decimal is rounded; the tooltip has it in full. @param {string} chance */
export function chanceText(chance) {
  const long = (chance.length > 6 || chance.includes("e")) && Number.isFinite(Number(chance));
  // Enough digits that what is not certain is not written as 1.
  const digits = Math.min(Math.max(3, 1 - Math.floor(Math.log10(Math.abs(1 - Number(chance))))), 15);
  return long ? numeral(Number(chance), digits) : chance;
}
