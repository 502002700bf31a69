// The Policies page's component: the list of policies, beside the map, the graph or the grid.

/** @import { Mount } from "../shared/component_types.js" */
/** @import { Played } from "./choices.js" */
/** @import { ClickMode, EditedState, Listed, PolicyData } from "./types.js" */
/** @import { Address } from "../graph/types.js" */
import { ArrowField, fieldHint } from "./arrow_field.js";
import { textButton } from "./card.js";
import { choose, mixCard, playedAfter, typedIn } from "./choices.js";
import { component, Frame } from "./frame.js";
import { GridView } from "./grid.js";
import { PolicyList } from "./policy_list.js";
import { addressOf, onControl, Surface } from "./surface.js";
import { shortened, svg } from "../shared/svg.js";

class GraphView {
  /** @type {string | undefined} */
  #policy;
  /** What was typed in the open card. @type {Map<string, string>} */
  #typed = new Map();
  #drawn = "";
  #frame;
  #mode;
  #surface;
  #chances;

  /** @param {Frame} frame @param {ClickMode} mode */
  constructor(frame, mode) {
    this.#frame = frame;
    this.#mode = mode;
    const surface = (this.#surface = new Surface(frame, {
      label: "The picked policy. Arrow keys select, Enter plays an action, Shift+Enter mixes it in.",
    }));
    const { root, camera, overlay } = surface.graph;
    this.#chances = svg("g", { class: "chances" }, overlay);
    frame.onClose = () => surface.closeCard();
    surface.cardFor = (address) => {
      const state = surface.find(address)?.state;
      if (!state || this.#policy === undefined) return null;
      const actions = state.actions.map(({ name }) => name);
      return mixCard(frame, mode, this.#policy, state.name, actions, playedAt(state), this.#typed);
    };
    root.addEventListener("pointerup", (event) => {
      if (event.button > 0 || camera.dragged || onControl(event)) return;
      this.#act(addressOf(surface.hit(event)), event.shiftKey);
    });
    root.addEventListener("pointermove", (event) => {
      if (!event.buttons) root.style.cursor = surface.hit(event).kind === "layer" ? "" : "pointer";
    });
    root.addEventListener("keydown", (event) => {
      if (event.target !== root || (event.key !== "Enter" && event.key !== " ")) return;
      event.preventDefault();
      this.#act(surface.selected, event.shiftKey, true);
    });
  }

  destroy() {
    this.#surface.graph.destroy();
  }

  /** @param {PolicyData} data @param {Listed[]} _ @param {Listed | undefined} picked */
  show(data, _, picked) {
    if (!data.scene) return;
    const { graph } = this.#surface;
    if (this.#policy !== picked?.name) this.#surface.select(null);
    this.#policy = picked?.name;
    const { pending } = this.#frame;
    // Until Python answers a pick, the scene still describes the policy before.
    const known = picked?.name === data.picked;
    const states = data.scene.states.map((state) => {
      const chances = new Map(playedAfter(known ? playedAt(state) : [], picked?.name ?? "", state.name, pending));
      const actions = state.actions.map((action) => {
        const chance = chances.get(action.name);
        const tone = chance !== undefined && state.actions.length > 1 ? "chosen" : "";
        return { ...action, chance, tone, heat: known ? action.heat : undefined };
      });
      return { ...state, actions };
    });
    graph.root.style.setProperty("--tint", picked?.colour ?? null);
    graph.camera.largestFit = data.projector ? 1.7 : 1.2;
    const problems = known ? data.problems : [];
    const drawn = JSON.stringify([states, data.scene.window, problems, data.drawing]);
    if (drawn !== this.#drawn) {
      this.#drawn = drawn;
      this.#surface.show({ ...data.scene, states }, problems, data.drawing);
      this.#labelChances();
    }
    this.#surface.seek(data);
  }

  #labelChances() {
    const { graph, scene } = this.#surface;
    this.#chances.replaceChildren();
    for (const state of scene?.states ?? []) {
      for (const { name, chance } of state.actions) {
        const at = chance && chance !== "1" && graph.locate({ state: state.name, action: name });
        if (at) svg("text", { x: at.x - 10, y: at.y + 18, "font-size": 15 }, this.#chances, shortened(chance, 7));
      }
    }
  }

  /** An action or its arrow is played. A state opens its probabilities. @param {Address | null} address @param {boolean} mix */
  #act(address, mix, byKey = false) {
    const [frame, surface, policy] = [this.#frame, this.#surface, this.#policy];
    const state = address && surface.find(address)?.state;
    if (!byKey) surface.select(null);
    if (!address || !state) return;
    if (policy === undefined) frame.say("Add a policy first.");
    else if (state.actions.length < 2) frame.say(`There is nothing to choose at “${state.name}”.`, false);
    else if (address.action !== undefined) {
      choose(frame, this.#mode, { policy, state: state.name, action: address.action }, mix);
    } else {
      frame.card.hide();
      this.#typed = typedIn(playedAt(state), state.actions.length);
      surface.select(address, { card: true });
      if (byKey) frame.card.focus();
    }
  }
}

/** @param {EditedState} state @returns {Played} */
function playedAt({ actions }) {
  return actions.flatMap(({ name, chance }) => (chance === undefined ? [] : [[name, chance]]));
}

/** @param {Mount<PolicyData>} mount */
function create({ parentElement, data: first }) {
  const frame = new Frame(parentElement);
  frame.root.classList.add("policy-board");
  const list = new PolicyList(frame);
  const mode = { mix: false, every_step: false };
  const view = new (first.field ? ArrowField : first.grid ? GridView : GraphView)(frame, mode);
  let data = first;
  const render = () => {
    list.show(data);
    view.show(data, list.policies, list.picked);
    frame.refresh(hintFor(data, list.picked, mode.mix));
    everyStep.hidden = !data.unrolled || Boolean(data.field);
  };
  /** @param {keyof ClickMode} part @param {string} label @param {string} title */
  const toggle = (part, label, title) => {
    const button = textButton(frame.tools, label, () => {
      button.ariaPressed = String((mode[part] = !mode[part]));
      render();
    });
    return Object.assign(button, { ariaPressed: "false", title });
  };
  toggle("mix", "Mix actions", "Clicks add actions to a random mix, as Shift+click does").hidden = Boolean(first.field);
  const everyStep = toggle("every_step", "Every step", "A choice at 5@3 also holds at 5@1, 5@2 and so on");
  frame.onSend = render;
  return {
    /** @param {PolicyData} latest */
    receive(latest) {
      frame.receive((data = latest));
      render();
    },
    destroy() {
      view.destroy();
      frame.destroy();
    },
  };
}

/** @param {PolicyData} data @param {Listed | undefined} picked @param {boolean} mixing */
function hintFor({ grid, field, decides }, picked, mixing) {
  if (!picked) return "Add a policy, then click the actions that it plays.";
  if (!decides) return "No state has two actions yet, so all policies are alike. Draw a second action first.";
  if (field) return fieldHint(picked);
  if (mixing) return "Click actions to add them to an even mix, or to take them out.";
  if (grid) return "Click the action that each policy plays. Shift+click mixes actions, and % takes probabilities.";
  return `Click a square to make ${shortened(picked.name, 20)} play that action. Click a circle to type probabilities.`;
}

export default component(create);
