// The graph as something to work on: a selection that keys can move, its card, and marks on problems.

/** @import { Frame } from "./frame.js" */
/** @import { CardSpec, EditedScene, Problem } from "./types.js" */
/** @import { GraphOptions } from "../graph/graph.js" */
/** @import { Address, Hit } from "../graph/types.js" */
import { drawFlags } from "./flags.js";
import { neighbour } from "./arrow_keys.js";
import { Graph } from "../graph/graph.js";
import { changed, html, svg } from "../shared/svg.js";

// With fewer states than this, the eye finds one sooner.
const FINDING_FROM = 25;
// How far a finger may miss a square, in pixels.
const FINGER = 22;

export class Surface {
  /** @type {Address | null} */
  selected = null;
  /** As drawn. @type {EditedScene | null} */
  scene = null;
  /** Called once a scene is drawn, before the view is fitted to it. @type {() => void} */
  onDraw = () => {};
  /** The card for what is selected. @type {(address: Address) => CardSpec | null} */
  cardFor = () => null;
  /** Whether a key begins a number for what is selected, and so does not zoom. @type {(key: string) => boolean} */
  takesTyping = () => false;
  /** @type {() => void} */
  onMove = () => {};
  /** @type {Problem[]} */
  #problems = [];
  /** @type {Element[]} */
  #toned = [];
  #carded = false;
  /** @type {string | undefined} */
  #sought;
  #finder;
  #frame;
  #flags;

  /** @param {Frame} frame @param {GraphOptions} options */
  constructor(frame, options) {
    this.#frame = frame;
    this.graph = new Graph(html("div", { class: "surface" }, frame.body), {
      ...options,
      onWindow: (window) => frame.send({ kind: "Look", ...window }),
    });
    const label = "Find a state";
    this.#finder = html("input", { enterkeyhint: "search", class: "finder", placeholder: label, "aria-label": label });
    this.#finder.addEventListener("keydown", ({ key }) => {
      const text = this.#finder.value.trim();
      if (key === "Enter" && text) frame.send({ kind: "Find", text });
    });
    frame.tools.prepend(this.#finder);
    this.#flags = svg("g", {}, this.graph.overlay);
    const { root, camera } = this.graph;
    frame.adopt(this.graph, options.label ?? "");
    frame.onClose = () => this.closeCard();
    root.addEventListener("pointerdown", () => frame.card.flush(), { capture: true });
    root.addEventListener("keydown", (event) => event.target === root && this.#key(event));
    camera.onMove = () => {
      this.#placeCard();
      this.onMove();
    };
  }

  /** @param {EditedScene} scene @param {Problem[]} problems */
  show(scene, problems) {
    const { drawing } = this.#frame.data;
    if (changed(this, drawing)) this.select(null);
    if (changed(this.graph, [scene, problems, drawing])) this.#draw(scene, problems);
    this.#seek();
  }

  /** @param {EditedScene} scene @param {Problem[]} problems */
  #draw(scene, problems) {
    const { camera } = this.graph;
    if (changed(camera, [this.#frame.data.drawing, scene.window.layer, scene.window.row])) camera.held = false;
    this.scene = scene;
    this.#problems = problems;
    this.#finder.hidden = scene.window.whole && scene.states.length < FINDING_FROM;
    this.graph.draw(this.scene);
    this.onDraw();
    if (!camera.held) camera.fit();
    drawFlags(this.graph, problems, this.#flags);
    if (this.selected && !this.find(this.selected)) [this.selected, this.#carded] = [null, false];
    this.#mark();
  }

  /** The next drawing is framed as if it had just been opened. */
  reframe() {
    changed(this.graph.camera, null);
  }

  /** Requests made before this component appeared are over. */
  #seek() {
    const { sought, drawing } = this.#frame.data;
    const request = sought ? `${drawing} ${sought.number}` : "";
    const point = sought && (this.#sought ?? request) !== request && this.graph.locate(sought);
    this.#sought = request;
    if (!sought || !point) return;
    if (!this.#finder.hidden) this.graph.camera.centreOn(point);
    this.graph.camera.reveal(point);
    this.select(sought, { card: true });
    this.graph.root.focus();
  }

  /** @param {Address | null} address */
  select(address, { card = false } = {}) {
    this.#frame.card.hide();
    this.selected = address && { state: address.state, action: address.action, index: address.index };
    this.#carded = card && address !== null;
    this.#mark();
    const mark = address && this.graph.element(address);
    this.#frame.spoken.textContent = mark?.querySelector("title")?.textContent ?? "";
  }

  /** Where the keys start. @returns {Address | null} */
  get first() {
    const state = this.scene?.states[0];
    return state ? { state: state.name } : null;
  }

  closeCard() {
    this.select(this.selected);
    this.graph.root.focus({ preventScroll: true });
  }

  /** The parts of the scene at an address, if they are all there. @param {Address} address */
  find(address) {
    const state = this.scene?.states.find(({ name }) => name === address.state);
    const action = state?.actions.find(({ name }) => name === address.action);
    const outcome = action?.outcomes.find(({ index }) => index === address.index);
    const missing = (address.action !== undefined && !action) || (address.index !== undefined && !outcome);
    return state && !missing ? { state, action, outcome } : null;
  }

  /** What a pointer is on. A problem's flag stands for the thing that has the problem.
   * @param {PointerEvent} event @returns {Hit} */
  hit(event) {
    const hit = this.graph.hit(event.clientX, event.clientY);
    const flag = event.target instanceof Element && event.target.closest(".flag");
    const problem = flag && this.#problems[Number(flag.getAttribute("data-problem"))];
    if (!problem) return event.pointerType === "touch" && !hit.part ? this.#underFinger(hit) : hit;
    const { state, action } = problem;
    return { ...hit, kind: action === undefined ? "state" : "action", state, action, index: undefined, part: undefined };
  }

  /** A square is smaller than a fingertip. @param {Hit} hit @returns {Hit} */
  #underFinger(hit) {
    const away = (/** @type {{x: number, y: number}} */ { x, y }) => Math.hypot(x - hit.x, y - hit.y);
    const { shapes, camera } = this.graph;
    const [near] = shapes.actions.filter((shape) => !shape.from.ends && away(shape) < FINGER / camera.scale).sort((a, b) => away(a) - away(b));
    if (!near || hit.kind === "state") return hit;
    return { ...hit, kind: "action", state: near.from.state.name, action: near.action.name, index: undefined };
  }

  #mark() {
    for (const mark of this.#toned) mark.classList.remove("selected", "problem");
    /** @param {Address} address @param {string} tone */
    const toned = (address, tone) => {
      const mark = this.graph.element(address);
      mark?.classList.add(tone);
      return mark ?? [];
    };
    const { selected } = this;
    this.#toned = this.#problems.flatMap((problem) => toned(problem, "problem"));
    if (selected) this.#toned = this.#toned.concat(toned(selected, "selected"));
    if (!selected || !this.#carded) {
      if (this.#frame.card.owner === "surface") this.#frame.card.hide();
      return;
    }
    const spec = this.cardFor(selected);
    if (!spec) return;
    const problems = this.#problems.filter(({ state, action }) => state === selected.state && action === selected.action);
    this.#frame.card.show({ ...spec, problems }, "surface");
    this.#placeCard();
  }

  #placeCard() {
    const point = this.#carded && this.selected && this.graph.locate(this.selected);
    if (!point) return;
    const { left, top } = this.graph.root.getBoundingClientRect();
    const { x, y } = this.graph.camera.toHost(point);
    this.#frame.card.moveTo(this.#frame.inside(left + x, top + y), 12 + 20 * this.graph.camera.scale);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { camera } = this.graph;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (this.takesTyping(event.key)) return;
    if (event.key === "Escape") this.select(this.#carded ? this.selected : null);
    else if (event.key === "+" || event.key === "=") camera.zoomBy(1.3);
    else if (event.key === "_" || event.key === "-") camera.zoomBy(1 / 1.3);
    else if (event.key === "Home") camera.fit(true);
    else if (event.key.startsWith("Arrow") && !event.shiftKey) {
      const next = neighbour(this, event.key);
      const point = next && this.graph.locate(next);
      if (next) this.select(next);
      if (point) camera.reveal(point);
    } else return;
    event.preventDefault();
  }
}

/** @param {Hit} hit @returns {Address | null} */
export function addressOf({ state, action, index }) {
  return state === undefined ? null : { state, action, index };
}

/** Whether an event began on a button or a field, and so is no gesture. @param {Event} event */
export function onControl({ target }) {
  return target instanceof Element && target.closest("button, input, select") !== null;
}
