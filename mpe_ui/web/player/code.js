// Algorithm 2 of Dann, Ghavamzadeh and Marinov in our own words, with the running lines lit.

/** @import { Beat } from "./types.js" */
import { html } from "../shared/svg.js";

/** @type {[indent: number, text: string, during: Beat["kind"][]][]} */
const LINES = [
  [0, "every policy starts in the start state", ["start"]],
  [0, "for each layer h:", []],
  [1, "each policy, in its state s, picks its action a and joins the active set of (s, a)", ["act"]],
  [1, "for each active set that is not empty:", []],
  [2, "sample a reward and a next state, once", ["draw", "finish"]],
  [2, "every member takes that reward and moves to that state", ["move", "finish"]],
  [0, "return each policy's path", ["done"]],
];

export class Pseudocode {
  #lines;
  #layer;

  /** @param {Element} parent */
  constructor(parent) {
    const root = html("div", { class: "panel code" }, parent);
    html("span", {}, html("div", { class: "panel-heading" }, root), "Algorithm 2: one coupled round");
    const list = html("ol", {}, root);
    this.#lines = LINES.map(([indent, text]) => {
      const line = html("li", {}, list, text);
      line.style.setProperty("--indent", `${indent}`);
      return line;
    });
    this.#layer = html("b", {}, this.#lines[1]);
  }

  /** @param {Beat} beat */
  show({ kind, layer }) {
    this.#layer.textContent = kind === "start" || kind === "done" ? "" : ` h = ${layer + 1}`;
    this.#lines.forEach((line, index) => {
      line.ariaCurrent = LINES[index][2].includes(kind) ? "step" : null;
    });
  }
}
