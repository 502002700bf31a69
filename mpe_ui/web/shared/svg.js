// Making elements. Text goes in through textContent only, so that a name can never become markup.

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {Element | null} [parent]
 * @param {string} [text]
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, parent = null, text = undefined) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, parent, text);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {Element | null} [parent]
 * @param {string} [text]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, parent = null, text = undefined) {
  return furnish(document.createElement(tag), attributes, parent, text);
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Record<string, string | number>} attributes
 * @param {Element | null} parent
 * @param {string | undefined} text
 */
function furnish(element, attributes, parent, text) {
  for (const name in attributes) element.setAttribute(name, String(attributes[name]));
  if (text !== undefined) element.textContent = text;
  parent?.append(element);
  return element;
}

/**
 * A button that shows an outline on a 24 by 24 grid.
 * @param {Element} parent
 * @param {string} label
 * @param {string} outline
 * @param {() => void} onClick
 */
export function iconButton(parent, label, outline, onClick) {
  const attributes = { type: "button", class: "icon-button", "aria-label": label, title: label };
  const button = html("button", attributes, parent);
  svg("path", { d: outline }, svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, button));
  button.addEventListener("click", onClick);
  return button;
}

/** @param {Element} parent @param {string} label @param {(event: MouseEvent) => void} onClick */
export function textButton(parent, label, onClick) {
  const button = html("button", { type: "button", class: "text-button" }, parent, label);
  button.addEventListener("click", onClick);
  return button;
}

/** @type {WeakMap<object, string>} */
const shown = new WeakMap();

/** Whether an element needs drawing: `content` differs from the last that was asked of it.
 * @param {object} element @param {unknown} content */
export function changed(element, content) {
  const [before, now] = [shown.get(element), JSON.stringify(content)];
  shown.set(element, now);
  return now !== before;
}

/** @param {string} text @param {number} most */
export function shortened(text, most) {
  const letters = [...text.slice(0, 2 * most + 2)];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** Making a format takes far longer than using one. */
const WHOLE = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });
/** @type {Intl.NumberFormat[]} */
const rounders = [];
const SCALES = /** @type {const} */ ([
  [1e12, "trillion"],
  [1e9, "billion"],
  [1e6, "million"],
]);

/** To a few significant digits, as `mpe_core.lab.numerals.numeral` writes it. @param {number} value */
export function numeral(value, digits = 3) {
  const options = { maximumSignificantDigits: digits, roundingMode: "halfEven", notation: "scientific" };
  const rounded = Number(
    (rounders[digits] ??= new Intl.NumberFormat("en", /** @type {{}} */ (options))).format(value),
  );
  const size = Math.abs(rounded);
  if (size && (size < 1e-4 || size >= 1e15)) return rounded.toExponential().replaceAll("-", "−");
  const [scale, name] = SCALES.find(([least]) => size >= least) ?? [1];
  return inFull(rounded / scale) + (name ? ` ${name}` : "");
}

/** Every digit, with a real minus sign. @param {number} value */
export function inFull(value) {
  return WHOLE.format(value + 0).replace("-", "−");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun, plural = `${noun}s`) {
  return `${inFull(count)} ${count === 1 ? noun : plural}`;
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
