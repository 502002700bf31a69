// The component behind mpe_ui.shell.graph_view.show_graph.

/** @import { Mount } from "../shared/component_types.js" */
/** @import { Scene } from "./types.js" */
import { mounted } from "../shared/component.js";
import { Graph } from "./graph.js";
import { addSaveButton } from "./export.js";
import { html } from "../shared/svg.js";

/** @typedef {{scene: Scene, height: string, label: string, title: string, colour?: string | null,
 *   focus?: string | null, projector?: boolean}} Still */

class StillGraph {
  #title = "";
  #sentence = "";
  #host;
  #graph;

  /** @param {Node} parent @param {Mount<Still>["setStateValue"]} [setStateValue] */
  constructor(parent, setStateValue) {
    this.#host = parent.appendChild(html("div"));
    const onWindow = setStateValue && ((/** @type {unknown} */ window) => setStateValue("window", window));
    this.#graph = new Graph(this.#host, { suitFrame: true, onWindow });
    this.#graph.offerFullScreen(this.#host);
    addSaveButton(
      this.#graph,
      () => this.#title,
      () => this.#sentence,
    );
  }

  /** @param {Still} data */
  show({ scene, height, title, label, colour, focus, projector }) {
    const [host, graph] = [this.#host, this.#graph];
    if (title !== this.#title) graph.camera.held = false;
    [this.#title, this.#sentence] = [title, label || title];
    graph.drawing.ownerSVGElement?.setAttribute("aria-label", label || "The MDP");
    host.className = projector ? "still projector" : "still";
    host.style.height = height;
    host.style.setProperty("--tint", colour ?? null);
    graph.onDraw = () => {
      const point = graph.locate({ state: focus ?? scene.states[0]?.name });
      if (point && !graph.camera.held) graph.camera.follow(point);
    };
    graph.draw(scene);
    return this;
  }

  destroy() {
    this.#graph.destroy();
    this.#host.remove();
  }
}

/** @param {Pick<Mount<Still>, "parentElement" | "data"> & Partial<Mount<Still>>} mount */
export default function show({ parentElement, data, setStateValue }) {
  return mounted(parentElement, (/** @type {StillGraph | undefined} */ known) =>
    (known ?? new StillGraph(parentElement, setStateValue)).show(data),
  );
}
