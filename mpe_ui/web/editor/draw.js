// The canvas of the Draw page.

/** @import { Frame } from "./frame.js" */
/** @import { EditedScene, DrawData } from "./types.js" */
import { cardFor, layerCard } from "./forms.js";
import { editor } from "./frame.js";
import { drags, takeGestures } from "./gestures.js";
import { previewed } from "./preview.js";
import { LEAST_GAP, CanvasEdits } from "./canvas_edits.js";
import { Surface } from "./surface.js";
import { addSaveButton } from "../graph/export.js";
import { LAYER_GAP } from "../graph/arrange.js";
import { changed, html, svg, textButton } from "../shared/svg.js";

// A small drawing starts at the left of a view this wide, so that it can grow without anything moving.
const ROOMY_LAYERS = 3.3;
const ROOMY_FROM = 700;
const MANY_STATES = 60;

export default editor((/** @type {Frame<DrawData>} */ frame) => {
  /** @type {Surface} */
  const surface = new Surface(frame, {
    bands: true,
    spareLayers: 1,
    label: "The drawing. Arrow keys select, Enter edits, A adds an arrow, N adds a state, Delete deletes.",
    canPan: (event) => !drags(surface.hit(event)),
  });
  const edits = new CanvasEdits(frame, surface);
  const { graph } = surface;
  const { root, camera, overlay } = graph;
  takeGestures(edits);
  const headings = html("div", { class: "headings" }, root);
  const invitation = svg("g", { class: "ghost" }, overlay);
  const firstLayer = () => surface.scene?.window.layer ?? 0;

  surface.cardFor = (address) => cardFor(address, edits);
  surface.takesTyping = (key) => {
    const fields = (surface.selected && surface.cardFor(surface.selected)?.fields) || [];
    return /^[\d.,+−-]$/.test(key) && fields.some((field) => field.numeric);
  };
  surface.onDraw = () => {
    const { bounds, width } = camera;
    if (width > ROOMY_FROM) bounds.right = Math.max(bounds.right, (firstLayer() + ROOMY_LAYERS) * graph.layerGap);
  };
  surface.onMove = () => {
    const [first, step] = [camera.toHost({ x: firstLayer() * graph.layerGap, y: 0 }).x, graph.layerGap * camera.scale];
    Object.assign(headings.style, { left: `${first - step / 2}px`, gridAutoColumns: `${step}px` });
    headings.dataset.room = step > 110 ? "wide" : step > 44 ? "narrow" : "none";
  };
  frame.root.classList.add("drawing-canvas");
  frame.onSend = () => camera.hold();
  textButton(frame.tools, "Tidy", () => {
    frame.send({ kind: "Tidy" });
    surface.reframe();
  }).title = "Arrange the states with few crossings";
  addSaveButton(graph, () => frame.data.title);
  root.addEventListener("keydown", (event) => event.target === root && obeyKey(event, edits));

  /** Keeps the place for the next layer in sight, if it has only just left. @param {EditedScene} scene */
  function revealSpareLayer({ layers }) {
    const next = { x: layers * graph.layerGap, y: (camera.height / 2 - camera.y) / camera.scale };
    const beyond = camera.toHost(next).x - camera.width;
    if (beyond > 0 && beyond < 1.5 * graph.layerGap * camera.scale) camera.reveal(next);
  }

  /** @param {EditedScene} scene */
  function drawHeadings({ window, layers }) {
    if (!changed(headings, [window.layer, window.lastLayer, layers])) return;
    headings.replaceChildren();
    for (let layer = window.layer; layer <= window.lastLayer; layer++) {
      const heading = textButton(headings, "", () => frame.openCard(layerCard(layer, edits), heading));
      heading.append(html("span", {}, null, "Layer "), `${layer + 1} ⋯`);
      heading.ariaLabel = `Layer ${layer + 1}`;
    }
    if (window.lastLayer === layers - 1) {
      const adder = textButton(headings, "+", () => frame.send({ kind: "InsertLayer", layer: layers }));
      html("span", {}, adder, " Layer");
      adder.ariaLabel = "Add a layer";
    }
    surface.onMove();
  }

  /** A blank drawing shows its first gesture. @param {EditedScene} scene */
  function invite({ states }) {
    invitation.replaceChildren();
    if (states.length !== 1 || !states[0].ends) return;
    const [{ y }, tip] = [states[0], LAYER_GAP - 28];
    svg("path", { d: `M56 ${y}H${tip}` }, invitation);
    svg("path", { class: "plus", d: `M${tip - 8} ${y - 7}l8 7-8 7` }, invitation);
    svg("text", { x: LAYER_GAP / 2 + 6, y: y - 12 }, invitation, "drag from the circle");
  }

  return (data) => {
    const [before, scene] = [surface.scene, previewed(data.scene, frame.pending)];
    const states = scene.states.map((state) => (state.ends ? { ...state, tag: "end" } : state));
    camera.largestFit = data.projector ? 1.6 : 1.15;
    surface.show({ ...scene, states }, data.problems);
    if (before && scene.layers > before.layers) revealSpareLayer(scene);
    drawHeadings(scene);
    invite(scene);
    return hintFor(scene);
  };
});

/** @param {KeyboardEvent} event @param {CanvasEdits} edits */
function obeyKey(event, edits) {
  const { surface, frame } = edits;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  const key = event.key.toLowerCase();
  if (!surface.selected && ["a", "n", "enter"].includes(key)) surface.select(surface.first);
  const address = surface.selected;
  const state = address && surface.find(address)?.state;
  if (!address || !state) return;
  if (surface.takesTyping(key) || /^\d$/.test(key)) {
    // The key goes on into the field.
    surface.select(address, { card: true });
    frame.card.focus((field) => Boolean(field.numeric));
    return;
  }
  if (key === "enter" || key === "f2") {
    surface.select(address, { card: true });
    frame.card.focus();
  } else if (key === "delete" || key === "backspace") edits.remove(address);
  else if (key === "a") edits.extend({ state: address.state, action: address.action });
  else if (key === "n") edits.addState(state.layer || 1, edits.roomyHeight(state.layer || 1, state.y));
  else if (key === "arrowup") edits.move(state.name, state.y - LEAST_GAP);
  else if (key === "arrowdown") edits.move(state.name, state.y + LEAST_GAP);
  else return;
  event.preventDefault();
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
