// Shows the gloss of a term that mpe_ui/glossary.py has marked, when it is pointed at, tapped or tabbed to.

const MARGIN = 8;
const tip = Object.assign(document.createElement("div"), { className: "gloss", popover: "manual", role: "tooltip" });
/** @type {HTMLElement | null} */
let shown = null;

const termAt = (/** @type {Event} */ { target }) =>
  /** @type {HTMLElement | null} */ (target instanceof Element ? target.closest('a[href="#gloss"]') : null);

/** @param {HTMLElement | null} term */
function show(term) {
  shown = term;
  if (!term?.isConnected) return tip.remove();
  // A formula has no name but its title.
  if (term.title && term.querySelector(".katex")) term.ariaLabel = term.title;
  // The browser would show a title too, a moment later.
  if (term.title) [term.ariaDescription, term.title] = [term.title, ""];
  tip.textContent = term.ariaDescription;
  if (!tip.isConnected) document.body.appendChild(tip).showPopover();
  const [{ left, top, bottom }, { width, height }] = [term.getClientRects()[0], tip.getBoundingClientRect()];
  tip.style.left = `${Math.max(Math.min(left, innerWidth - width - MARGIN), MARGIN)}px`;
  tip.style.top = `${bottom + height + MARGIN > innerHeight ? top - height : bottom}px`;
}

export function showGlosses() {
  for (const type of ["pointerover", "focusin"]) addEventListener(type, (event) => event.target === tip || show(termAt(event)));
  addEventListener("scroll", () => shown && show(shown), { capture: true, passive: true });
  addEventListener("keydown", ({ key }) => key === "Shift" || show(null), { capture: true });
  addEventListener("click", (event) => {
    if (termAt(event)) event.preventDefault();
    show(termAt(event));
  });
}
