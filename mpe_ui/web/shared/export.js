// Saving a graph or a chart for slides and papers: a small menu, and the files that it makes.

import { html, iconButton, svg } from "./svg.js";

/**
 * @typedef {{white: boolean, sentence: boolean}} Choices
 * @typedef {object} Figure
 * @property {string} noun What the button saves: "graph" or "chart".
 * @property {() => string} name Of the file, without a suffix.
 * @property {() => string} sentence What the figure shows.
 * @property {() => SVGSVGElement | Promise<SVGSVGElement>} picture With a width and a height, in colours for
 *   white paper, with no background, and needing no style sheet.
 */

export const FILE_FONT = "Helvetica, Arial, sans-serif";
const [SENTENCE_SIZE, LINE, MARGIN, NARROWEST] = [17, 22, 12, 420];
// A PNG has this many pixels to each of the picture's, unless browsers could not make it.
const [SHARPNESS, MOST_PIXELS, LONGEST_SIDE] = [3, 16e6, 16_000];

/** A button that opens the menu. Returns a function that adds another kind of file to it.
 * @param {Element} parent @param {Figure} figure */
export function exportMenu(parent, figure) {
  const label = `Save the ${figure.noun}`;
  const opener = iconButton(parent, label, "M12 4v11M7 11l5 5 5-5M5 20h14", () => {
    menu.showPopover();
    const { right, top, bottom } = opener.getBoundingClientRect();
    menu.style.left = `${Math.max(right - menu.offsetWidth, 8)}px`;
    menu.style.top = `${bottom + menu.offsetHeight < innerHeight ? bottom : Math.max(top - menu.offsetHeight, 0)}px`;
    menu.querySelector("input")?.focus({ preventScroll: true });
  });
  opener.toggleAttribute("data-download");
  const menu = html(
    "div",
    { class: "export-menu", popover: "", role: "dialog", "aria-label": label },
    parent,
  );
  // The menu may lie in a graph, whose gestures must not see these.
  for (const type of ["pointerdown", "pointermove", "pointerup", "click"])
    menu.addEventListener(type, (event) => event.stopPropagation());
  const [white, sentence] = ["White background (or else clear)", "With its sentence"].map((text) => {
    const row = html("label", {}, menu);
    const box = html("input", { type: "checkbox", checked: "" }, row);
    row.append(text);
    return box;
  });
  /** @param {string} format @param {string} use @param {(choices: Choices) => Promise<Blob | void>} make */
  const offer = (format, use, make) => {
    const button = html("button", { type: "button" }, menu);
    html("b", {}, button, format);
    html("span", {}, button, ` ${use}`);
    button.addEventListener("click", async () => {
      menu.hidePopover();
      const file = await make({ white: white.checked, sentence: sentence.checked });
      if (file) download(file, figure.name() || figure.noun);
    });
  };
  const made = async (/** @type {Choices} */ choices) =>
    framed(await figure.picture(), choices.sentence ? figure.sentence() : "", choices.white);
  offer("PDF", "for LaTeX: choose “Save as PDF”", async (choices) =>
    print(await made(choices), figure.name()),
  );
  offer("SVG", "for the web, or to edit", async (choices) => fileOf(await made(choices)));
  offer("PNG", "for slides", async (choices) => {
    const image = await imageOf(await made(choices));
    const { width, height } = image;
    const scale = Math.min(
      SHARPNESS,
      Math.sqrt(MOST_PIXELS / width / height),
      LONGEST_SIDE / Math.max(width, height),
    );
    const canvas = new OffscreenCanvas(scale * width, scale * height);
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.convertToBlob();
  });
  return offer;
}

/** The picture under its sentence. @param {SVGSVGElement} picture @param {string} sentence @param {boolean} white
 * @param {number} [fewestLines] Room that is kept for the sentence. */
export function framed(picture, sentence, white, fewestLines = 0) {
  const [inner, height] = ["width", "height"].map((side) => parseFloat(picture.getAttribute(side) ?? ""));
  const width = sentence ? Math.max(inner, NARROWEST) : inner;
  const lines = wrapped(sentence, width - 2 * MARGIN);
  const top = lines.length && MARGIN + LINE * Math.max(lines.length, fewestLines);
  const file = svg("svg", { viewBox: `0 0 ${width} ${top + height}`, width, height: top + height });
  if (white) svg("rect", { width, height: top + height, fill: "#fff" }, file);
  const type = { "font-family": FILE_FONT, "font-size": SENTENCE_SIZE, "font-weight": 700, fill: "#1f2333" };
  lines.forEach((line, row) =>
    svg("text", { x: MARGIN, y: MARGIN + LINE * (row + 0.7), ...type }, file, line),
  );
  svg("g", { transform: `translate(${(width - inner) / 2} ${top})` }, file).append(picture);
  return file;
}

/** @param {string} text @param {number} width */
function wrapped(text, width) {
  const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  ruler.font = `700 ${SENTENCE_SIZE}px ${FILE_FONT}`;
  /** @type {string[]} */
  const lines = [];
  for (const word of text.match(/\S+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && ruler.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** @param {SVGSVGElement} picture */
function fileOf(picture) {
  // XML has no way to write these characters, and a name may hold them.
  const text = new XMLSerializer()
    .serializeToString(picture)
    .replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd");
  return new Blob([text], { type: "image/svg+xml" });
}

/** @param {SVGSVGElement} picture */
export async function imageOf(picture) {
  const image = new Image();
  image.src = URL.createObjectURL(fileOf(picture));
  await image.decode();
  URL.revokeObjectURL(image.src);
  return image;
}

/** The browser's own PDF writer keeps lines and text as vectors, and embeds the fonts of any script.
 * @param {SVGSVGElement} picture @param {string} name */
function print(picture, name) {
  document.querySelector("iframe.printed-figure")?.remove();
  const frame = html("iframe", { class: "printed-figure", title: name, hidden: "" }, document.body);
  const page = /** @type {Window} */ (frame.contentWindow);
  const [width, height] = ["width", "height"].map((side) => Math.ceil(Number(picture.getAttribute(side))));
  const css = `@page { size: ${width}px ${height}px; margin: 0 } body { margin: 0 } body > svg { position: fixed }`;
  page.document.title = name;
  html("style", {}, page.document.head, css);
  page.document.body.append(picture);
  page.print();
}

/** @param {Blob} file @param {string} name */
function download(file, name) {
  const stem =
    name
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 80) || "figure";
  const link = html("a", {
    href: URL.createObjectURL(file),
    download: `${stem}.${/\/(\w+)/.exec(file.type)?.[1]}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
