// The field that the user is typing in.

export const TYPED_IN = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])";

/** The element with the focus, also inside a component. */
export function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element instanceof HTMLElement ? element : null;
}
