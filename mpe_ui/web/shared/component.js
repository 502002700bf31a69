// The life of a Streamlit component, whose function runs again at each change of its data.

/** @type {WeakMap<Node, {destroy: () => void}>} */
const instances = new WeakMap();

/**
 * Show new data in the instance that is mounted at `parentElement`. The result is the component's clean-up.
 * @template {{destroy: () => void}} Instance
 * @param {Node} parentElement
 * @param {(known: Instance | undefined) => Instance} show Updates the known instance, or makes one.
 */
export function mounted(parentElement, show) {
  instances.set(parentElement, show(/** @type {Instance | undefined} */ (instances.get(parentElement))));
  // Streamlit also cleans up when two changes of data come in quick succession. The instance must then
  // keep its focus, view and half-typed text.
  return () => {
    if (parentElement.isConnected) return;
    instances.get(parentElement)?.destroy();
    instances.delete(parentElement);
  };
}
