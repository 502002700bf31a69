// The canvas of the Draw page.

/** @import { Mount } from "../shared/component_types.js" */
/** @import { EditedScene, DrawData } from "./types.js" */
import { textButton } from "./card.js";
import { cardFor, layerCard } from "./forms.js";
import { component, Frame } from "./frame.js";
import { Gestures } from "./gestures.js";
import { previewed } from "./preview.js";
import { LEAST_GAP, ROW, CanvasEdits } from "./canvas_edits.js";
import { Surface } from "./surface.js";
import { addSaveButton } from "../graph/export.js";
import { LAYER_GAP } from "../graph/arrange.js";
import { html, svg } from "../shared/svg.js";

// A small drawing starts at the left of a view this wide, so that it can grow without anything moving.
const ROOMY_LAYERS = 3.3;
const ROOMY_FROM = 700;
const MANY_STATES = 60;

class Canvas {
  /** @type {DrawData | null} */
  #data = null;
  #frame;
  #surface;
  #edits;
  #headings;
  #invitation;
  #drawn = "";

  /** @param {Mount<DrawData>} mount */
  constructor({ parentElement }) {
    const frame = (this.#frame = new Frame(parentElement));
    /** @type {Surface} */
    const surface = (this.#surface = new Surface(frame, {
      bands: true,
      spareLayers: 1,
      label: "The drawing. Arrow keys select, Enter edits, A adds an arrow, N adds a state, Delete deletes.",
      canPan: (event) => !Gestures.drags(surface.hit(event)),
    }));
    const edits = (this.#edits = new CanvasEdits(frame, surface));
    const { graph } = surface;
    new Gestures(frame, surface, edits);
    this.#headings = html("div", { class: "headings" }, graph.root);
    this.#invitation = svg("g", { class: "ghost" }, graph.overlay);
    surface.cardFor = (address) => cardFor(address, frame, surface, edits);
    surface.takesTyping = (key) => {
      const fields = (surface.selected && surface.cardFor(surface.selected)?.fields) || [];
      return /^[\d.,+−-]$/.test(key) && fields.some((field) => field.numeric);
    };
    surface.onDraw = () => this.#leaveRoom();
    surface.onMove = () => this.#placeHeadings();
    frame.root.classList.add("drawing-canvas");
    frame.onClose = () => surface.closeCard();
    frame.onSend = () => {
      graph.camera.hold();
      this.#render();
    };
    textButton(frame.tools, "Tidy", () => {
      frame.send({ kind: "Tidy" });
      surface.reframe();
    }).title = "Arrange the states with few crossings";
    addSaveButton(graph, () => this.#data?.title ?? "");
    graph.root.addEventListener("keydown", (event) => event.target === graph.root && this.#key(event));
  }

  /** @param {DrawData} data */
  receive(data) {
    const { camera } = this.#surface.graph;
    if (this.#data?.drawing !== data.drawing) {
      this.#surface.select(null);
      this.#drawn = "";
    }
    this.#data = data;
    this.#edits.nextState = data.nextState;
    camera.largestFit = data.projector ? 1.6 : 1.15;
    this.#frame.receive(data);
    this.#render();
    this.#surface.seek(data);
  }

  destroy() {
    this.#surface.graph.destroy();
    this.#frame.destroy();
  }

  #render() {
    if (!this.#data) return;
    const { pending } = this.#frame;
    const scene = previewed(this.#data.scene, pending);
    this.#frame.refresh(hintFor(scene));
    const drawn = JSON.stringify([scene, this.#data.problems]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const before = this.#surface.scene;
    const states = scene.states.map((state) => (state.ends ? { ...state, tag: "end" } : state));
    this.#surface.show({ ...scene, states }, this.#data.problems, this.#data.drawing);
    if (before !== null && scene.layers > before.layers) this.#revealSpareLayer(scene);
    this.#drawHeadings(scene);
    this.#invite(scene);
  }

  /** A blank drawing shows its first gesture. @param {EditedScene} scene */
  #invite({ states }) {
    this.#invitation.replaceChildren();
    if (states.length !== 1 || !states[0].ends) return;
    const [{ y }, tip] = [states[0], LAYER_GAP - 28];
    svg("path", { d: `M56 ${y}H${tip}` }, this.#invitation);
    svg("path", { class: "plus", d: `M${tip - 8} ${y - 7}l8 7-8 7` }, this.#invitation);
    svg("text", { x: LAYER_GAP / 2 + 6, y: y - 12 }, this.#invitation, "drag from the circle");
  }

  #leaveRoom() {
    const { camera, layerGap } = this.#surface.graph;
    const { bounds, width } = camera;
    const first = this.#surface.scene?.window.layer ?? 0;
    if (width > ROOMY_FROM) bounds.right = Math.max(bounds.right, (first + ROOMY_LAYERS) * layerGap);
  }

  /** Keeps the place for the next layer in sight, if it has only just left. @param {EditedScene} scene */
  #revealSpareLayer({ layers }) {
    const { camera, layerGap } = this.#surface.graph;
    const next = { x: layers * layerGap, y: (camera.height / 2 - camera.y) / camera.scale };
    const beyond = camera.toHost(next).x - camera.width;
    if (beyond > 0 && beyond < 1.5 * layerGap * camera.scale) camera.reveal(next);
  }

  /** @param {EditedScene} scene */
  #drawHeadings({ window, layers }) {
    const key = `${window.layer} ${window.lastLayer} ${layers}`;
    if (this.#headings.dataset.key === key) return;
    this.#headings.dataset.key = key;
    this.#headings.replaceChildren();
    const frame = this.#frame;
    for (let layer = window.layer; layer <= window.lastLayer; layer++) {
      const heading = textButton(this.#headings, "", () =>
        frame.openCard(layerCard(layer, frame, this.#surface, this.#edits), heading),
      );
      html("span", {}, heading, "Layer ");
      heading.append(`${layer + 1} ⋯`);
      heading.ariaLabel = `Layer ${layer + 1}`;
    }
    if (window.lastLayer === layers - 1) {
      const adder = textButton(this.#headings, "+", () => frame.send({ kind: "InsertLayer", layer: layers }));
      html("span", {}, adder, " Layer");
      adder.ariaLabel = "Add a layer";
    }
    this.#placeHeadings();
  }

  #placeHeadings() {
    const { camera, layerGap } = this.#surface.graph;
    const { style, dataset } = this.#headings;
    const first = camera.toHost({ x: (this.#surface.scene?.window.layer ?? 0) * layerGap, y: 0 }).x;
    const step = layerGap * camera.scale;
    Object.assign(style, { left: `${first - step / 2}px`, gridAutoColumns: `${step}px` });
    dataset.room = step > 110 ? "wide" : step > 44 ? "narrow" : "none";
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [surface, edits, { card }] = [this.#surface, this.#edits, this.#frame];
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    const key = event.key.toLowerCase();
    if (!surface.selected && ["a", "n", "enter"].includes(key)) surface.select(surface.first);
    const address = surface.selected;
    const state = address && surface.find(address)?.state;
    if (!address || !state) return;
    if (surface.takesTyping(key) || /^\d$/.test(key)) {
      // The key goes on into the field.
      surface.select(address, { card: true });
      card.focus((field) => Boolean(field.numeric));
      return;
    }
    if (key === "enter" || key === "f2") {
      surface.select(address, { card: true });
      card.focus();
    } else if (key === "delete" || key === "backspace") edits.remove(address);
    else if (key === "a") edits.extend({ state: address.state, action: address.action });
    else if (key === "n") edits.addState(state.layer || 1, edits.freeHeight(state.layer || 1, state.y, undefined, ROW));
    else if (key === "arrowup") edits.move(state.name, state.y - LEAST_GAP);
    else if (key === "arrowdown") edits.move(state.name, state.y + LEAST_GAP);
    else return;
    event.preventDefault();
  }
}

/** The next thing for a newcomer to try. @param {EditedScene} scene */
function hintFor({ states }) {
  if (states.length > MANY_STATES) return "Drag the background to move about, and Ctrl+wheel or pinch to zoom. Click anything to edit it.";
  const actions = states.flatMap((state) => (state.ends ? [] : state.actions));
  const outcomes = states.flatMap((state) => state.actions.flatMap((action) => action.outcomes));
  if (actions.length === 0) return "Drag from the circle to the right. That makes an action, and the state it leads to.";
  if (actions.every((action) => action.outcomes.length < 2)) {
    return "Drag from a circle for another action, or from a square to give that action another outcome.";
  }
  if (!outcomes.some(({ reward }) => reward)) {
    return "Click a probability to change it. Click a double circle, where the episode ends, to give it a reward.";
  }
  return "Drag from a circle for an action, from a square for an outcome. Click a layer to add a state, or anything to edit it.";
}

export default component((/** @type {Mount<DrawData>} */ mount) => new Canvas(mount));
