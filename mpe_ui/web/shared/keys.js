// Whose key is it: the page's, which steps a player or a lecture, or that of the control with the focus?

const TYPED_IN =
  "input:not([type=range], [type=checkbox], [type=radio]), textarea, [contenteditable], [role=dialog], [popover]";
const SLIDERS = "input[type=range], [role=slider]";
const CHOICES = "input[type=radio], [role=radio], [role=tab], [role=menuitem]";
const PRESSED = "button, a, summary, input, select";

// A control that was clicked has the focus by accident. One that was tabbed to is meant to take keys.
// The mark is on the document, because a component may be mounted after the click.
const { dataset } = document.documentElement;
if (!dataset.focusBy) {
  dataset.focusBy = "keyboard";
  addEventListener("pointerdown", () => (dataset.focusBy = "pointer"), true);
  addEventListener("keydown", ({ key }) => key === "Tab" && (dataset.focusBy = "keyboard"), true);
}

/** Whether a key belongs to the browser, or to the control that has the focus. @param {KeyboardEvent} event */
export function meantForControl(event) {
  const [[target], { key }] = [event.composedPath(), event];
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return true;
  // A clicker must work wherever the focus is, unless text is being typed.
  if (key.startsWith("Page")) return !target.matches("[type=number]") && Boolean(target.closest(TYPED_IN));
  const moves = /^(Arrow|Home|End)/.test(key);
  if (target.closest(TYPED_IN) || (moves && target.closest(SLIDERS))) return true;
  if (dataset.focusBy === "pointer") return false;
  // A menu has ↑ and ↓ to itself, and so can spare ← and →.
  if (target.matches("select")) return key !== "ArrowLeft" && key !== "ArrowRight";
  return Boolean(key === " " ? target.closest(PRESSED) : moves && target.closest(CHOICES));
}

/** Keep a key from the control that has the focus. Listen in the capture phase. @param {KeyboardEvent} event */
export function takeKey(event) {
  event.preventDefault();
  event.stopPropagation();
  const [target] = event.composedPath();
  // Firefox presses a button when Space comes up again.
  if (event.key === " " && target instanceof HTMLElement) target.blur();
}
