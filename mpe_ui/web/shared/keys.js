// Whose key is it: the page's, which steps a player or a lecture, or that of the control with the focus?

export const FIELDS = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])";
const TYPED_IN = `${FIELDS}, [contenteditable], [role=dialog], [popover]`;
const SLIDERS = "input[type=range], [role=slider]";
const CHOICES = "input[type=radio], [role=radio], [role=tab], [role=menuitem]";
const PRESSED = "button, a, summary, input, select";

/** The element with the focus, also inside a component. */
export function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element instanceof HTMLElement ? element : null;
}

/** @param {Event} event */
export function clickedControl(event) {
  const [target] = event.composedPath();
  const controls = "button, a[href], summary, label:has([type=radio], [type=checkbox])";
  return /** @type {HTMLElement | null} */ (target instanceof Element ? target.closest(controls) : null);
}

/** A control that was clicked has the focus by accident, and gives it up. One that was tabbed to keeps it,
 * and so does a menu or a form, to close at Escape. @param {Element | null} control */
function release(control) {
  const keeps = () => control?.closest("[aria-haspopup], [role=dialog], [role=combobox]");
  const leave = () => {
    removeEventListener("keydown", leave, true);
    if (control?.contains(focused()) && !keeps()) focused()?.blur();
  };
  setTimeout(leave);
  // On a busy page, a key can overtake the timer.
  addEventListener("keydown", leave, true);
}

// Each component has its own copy of this module, and the page needs one pair of listeners.
const { dataset } = document.documentElement;
if (!dataset.releasesFocus) {
  dataset.releasesFocus = "true";
  addEventListener("click", (event) => event.detail > 0 && release(clickedControl(event)), true);
  addEventListener("pointerdown", (event) => {
    const [list] = event.composedPath();
    if (list instanceof HTMLSelectElement) list.addEventListener("change", () => release(list), { once: true });
  }, true);
}

/** Whether a key belongs to the browser, or to the control that has the focus. @param {KeyboardEvent} event */
export function meantForControl(event) {
  const [[target], { key }] = [event.composedPath(), event];
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return true;
  // A clicker must work wherever the focus is, unless text is being typed.
  if (key.startsWith("Page")) return !target.matches("[type=number]") && Boolean(target.closest(TYPED_IN));
  const moves = /^(Arrow|Home|End)/.test(key);
  if (target.closest(TYPED_IN) || (moves && target.closest(SLIDERS))) return true;
  // A menu has ↑ and ↓ to itself, and so can spare ← and →.
  if (target.matches("select")) return key !== "ArrowLeft" && key !== "ArrowRight";
  return Boolean(key === " " ? target.closest(PRESSED) : moves && target.closest(CHOICES));
}

/** Keep a key from the control that has the focus. Listen in the capture phase. @param {KeyboardEvent} event */
export function takeKey(event) {
  event.preventDefault();
  event.stopPropagation();
  // Firefox presses a button when Space comes up again.
  if (event.key === " ") focused()?.blur();
}
