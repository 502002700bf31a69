// The picked policy on the layered graph. A click plays an action, or opens a state's probabilities.

/** @import { Played } from "./choices.js" */
/** @import { Frame } from "./frame.js" */
/** @import { ClickMode, EditedScene, EditedState, PolicyData, PolicyView } from "./types.js" */
/** @import { Address } from "../graph/types.js" */
import { choose, mixCard, playedAfter, typedIn } from "./choices.js";
import { addressOf, onControl, Surface } from "./surface.js";
import { shortened, svg } from "../shared/svg.js";

/** @param {Frame<PolicyData>} frame @param {ClickMode} mode @returns {PolicyView} */
export function policyGraph(frame, mode) {
  /** @type {string | undefined} */
  let policy;
  /** What was typed in the open card. @type {Map<string, string>} */
  let typed = new Map();
  const label = "The picked policy. Arrow keys select, Enter plays an action, Shift+Enter mixes it in.";
  const surface = new Surface(frame, { label });
  const { root, camera, overlay } = surface.graph;
  const labels = svg("g", { class: "chances" }, overlay);
  surface.cardFor = (address) => {
    const state = surface.find(address)?.state;
    if (!state || policy === undefined) return null;
    const actions = state.actions.map(({ name }) => name);
    return mixCard(frame, mode, policy, state.name, actions, playedAt(state), typed);
  };
  surface.onDraw = () => {
    labels.replaceChildren();
    for (const state of surface.scene?.states ?? []) {
      for (const [action, chance] of playedAt(state)) {
        const at = chance !== "1" && surface.graph.locate({ state: state.name, action });
        if (at) svg("text", { x: at.x - 10, y: at.y + 18, "font-size": 15 }, labels, shortened(chance, 7));
      }
    }
  };
  root.addEventListener("pointerup", (event) => {
    if (event.button > 0 || camera.dragged || onControl(event)) return;
    act(addressOf(surface.hit(event)), event.shiftKey);
  });
  root.addEventListener("pointermove", (event) => {
    if (!event.buttons) root.style.cursor = surface.hit(event).kind === "layer" ? "" : "pointer";
  });
  root.addEventListener("keydown", (event) => {
    if (event.target !== root || (event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    act(surface.selected, event.shiftKey, true);
  });

  /** An action or its arrow is played. A state opens its probabilities. @param {Address | null} address @param {boolean} mix */
  function act(address, mix, byKey = false) {
    const state = address && surface.find(address)?.state;
    if (!byKey) surface.select(null);
    if (!address || !state) return;
    if (policy === undefined) frame.say("Add a policy first.");
    else if (state.actions.length < 2) frame.say(`There is nothing to choose at “${state.name}”.`, false);
    else if (address.action !== undefined) choose(frame, mode, { policy, state: state.name, action: address.action }, mix);
    else {
      frame.card.hide();
      typed = typedIn(playedAt(state), state.actions.length);
      surface.select(address, { card: true });
      if (byKey) frame.card.focus();
    }
  }

  return (picked) => {
    const { data, pending } = frame;
    const scene = /** @type {EditedScene} */ (data.scene);
    if (policy !== picked?.name) surface.select(null);
    policy = picked?.name;
    // Until Python answers a pick, the scene still describes the policy before.
    const known = policy === data.picked;
    const states = scene.states.map((state) => {
      const chances = new Map(playedAfter(known ? playedAt(state) : [], policy ?? "", state.name, pending));
      const actions = state.actions.map((action) => {
        const chance = chances.get(action.name);
        const tone = chance !== undefined && state.actions.length > 1 ? "chosen" : "";
        return { ...action, chance, tone, heat: known ? action.heat : undefined };
      });
      return { ...state, actions };
    });
    root.style.setProperty("--tint", picked?.colour ?? null);
    camera.largestFit = data.projector ? 1.7 : 1.2;
    surface.show({ ...scene, states }, known ? data.problems : []);
  };
}

/** @param {EditedState} state @returns {Played} */
function playedAt({ actions }) {
  return actions.flatMap(({ name, chance }) => (chance === undefined ? [] : [[name, chance]]));
}
