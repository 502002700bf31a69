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

/** @param {string} text @param {number} most */
export function shortened(text, most) {
  const letters = [...text.slice(0, 2 * most + 2)];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** Making a format takes far longer than using one. @type {Intl.NumberFormat[]} */
const formats = [];

/** A number to a few significant digits, with a real minus sign. @param {number} value */
export function numeral(value, digits = 3) {
  const size = Math.abs(value);
  const shown = Math.max(digits, size.toFixed().length);
  const text =
    size >= 1e7 || (size > 0 && size < 1e-4)
      ? Number(value.toPrecision(2)).toExponential()
      : (formats[shown] ??= new Intl.NumberFormat("en", { maximumSignificantDigits: shown })).format(value);
  return text.replaceAll("-", "−");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun, plural = `${noun}s`) {
  return `${numeral(count)} ${count === 1 ? noun : plural}`;
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
