/**
 * The clean-up that a component returns. Streamlit also calls it when two changes of data come in quick
 * succession, and the component must then keep its focus, view and half-typed text.
 * @param {Node} parentElement @param {() => void} end
 */
export function onRemoval(parentElement, end) {
  return () => {
    if (!parentElement.isConnected) end();
  };
}
