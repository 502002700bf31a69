// The component behind mpe_ui.shell.graph_view.show_graph.

/** @import { Mount } from "../shared/component_types.js" */
/** @import { Scene } from "./types.js" */
import { onRemoval } from "../shared/component_end.js";
import { Graph } from "./graph.js";
import { addSaveButton } from "./export.js";
import { html } from "../shared/svg.js";

/** @typedef {{scene: Scene, colour: string | null, height: string, label: string, title: string,
 *   focus: string | null, projector: boolean}} Still */

/** @type {WeakMap<Node, {host: HTMLElement, graph: Graph, data?: Still}>} */
const stills = new WeakMap();

/** @param {Pick<Mount<Still>, "parentElement" | "data"> & Partial<Mount<Still>>} mount */
export default function show({ parentElement, data, setStateValue }) {
  let still = stills.get(parentElement);
  if (!still) {
    const host = html("div");
    parentElement.append(host);
    const graph = new Graph(host, {
      label: data.label,
      stretch: true,
      onWindow: setStateValue && ((window) => setStateValue("window", window)),
    });
    addSaveButton(graph, () => stills.get(parentElement)?.data?.title ?? "");
    stills.set(parentElement, (still = { host, graph }));
  }
  const { host, graph } = still;
  if (still.data?.title !== data.title) graph.camera.held = false;
  still.data = data;
  host.className = data.projector ? "projector" : "";
  host.style.height = data.height;
  host.style.setProperty("--tint", data.colour ?? null);
  graph.camera.largestFit = data.projector ? 2 : 1.3;
  graph.draw(data.scene);
  const focus = data.focus ? graph.locate({ state: data.focus }) : null;
  if (focus && !graph.camera.held) graph.camera.follow(focus);
  return onRemoval(parentElement, () => {
    stills.delete(parentElement);
    graph.destroy();
    host.remove();
  });
}
