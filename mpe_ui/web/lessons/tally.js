// Experiments arrive one by one: the latest one's intervals above, and a cell for each so far below.

/** @import { Mount } from "../shared/component_types.js" */
import { mounted } from "../shared/component.js";
import { html } from "../shared/svg.js";

/** @typedef {{ends: [number, number][][], missed: number[][]}} Runs By run: each interval, and those that missed. */

// The first runs come slowly enough to be read. In milliseconds.
const FIRST_PAUSE = 1100;
const LEAST_PAUSE = 50;
const QUICKENING = 0.8;

class Tally {
  #runs;
  #count = 0;
  #timer = 0;
  #bars;
  #cells;
  #verdict;
  #score;
  #button;
  #watcher;

  /** @param {Node} parent @param {Runs} runs */
  constructor(parent, runs) {
    this.#runs = runs;
    this.root = parent.appendChild(html("div", { class: "tally" }));
    this.#verdict = html("p", {}, this.root);
    const label = "One run's intervals, each drawn around its true value";
    const field = html("div", { class: "field", role: "img", "aria-label": label }, this.root);
    html("span", { class: "truth" }, field, "true value");
    this.#bars = runs.ends[0].map(() => html("i", {}, html("div", {}, field)));
    const grid = html("div", { class: "cells", "aria-hidden": "true" }, this.root);
    this.#cells = runs.ends.map((_, run) => {
      const cell = html("span", {}, grid);
      cell.addEventListener("pointerenter", () => !this.#timer && run < this.#count && this.#show(run));
      return cell;
    });
    const row = html("div", { class: "row" }, this.root);
    this.#score = html("p", { class: "score" }, row);
    this.#button = html("button", { type: "button" }, row);
    this.#button.addEventListener("click", () => this.#reach(this.#timer ? runs.ends.length : 1, true));
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#reach(calm ? runs.ends.length : 1, false);
    this.#watcher = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        this.#watcher.disconnect();
        this.#reach(this.#count, true);
      },
      { threshold: 0.5 },
    );
    this.#watcher.observe(this.root);
  }

  destroy() {
    clearTimeout(this.#timer);
    this.#watcher.disconnect();
    this.root.remove();
  }

  /** @param {number} count @param {boolean} going */
  #reach(count, going) {
    const { missed } = this.#runs;
    clearTimeout(this.#timer);
    const pause = Math.max(FIRST_PAUSE * QUICKENING ** (count - 1), LEAST_PAUSE);
    this.#timer = going && count < missed.length ? setTimeout(() => this.#reach(count + 1, true), pause) : 0;
    this.#count = count;
    this.#cells.forEach((cell, run) => {
      cell.className = run >= count ? "" : missed[run].length ? "miss" : "hit";
    });
    const hits = missed.slice(0, count).filter((misses) => !misses.length).length;
    this.#score.textContent = `All held in ${hits} of ${count} run${count > 1 ? "s" : ""}`;
    this.#button.textContent = this.#timer ? "Skip to the end" : "Play";
    this.#show(count - 1);
  }

  /** @param {number} run */
  #show(run) {
    const missed = this.#runs.missed[run];
    this.#runs.ends[run].forEach(([low, high], k) => {
      this.#bars[k].style.insetBlock = `${50 - 50 * high}% ${50 + 50 * low}%`;
      this.#bars[k].className = missed.includes(k) ? "miss" : "";
    });
    this.#cells.forEach((cell, other) => cell.classList.toggle("shown", other === run));
    this.#verdict.textContent = `Run ${run + 1}: ${missed.length ? `${missed.length} missed` : "no miss"}`;
  }
}

/** @param {Mount<Runs>} mount */
export default function show({ parentElement, data }) {
  const madeFor = JSON.stringify(data.ends[0]);
  return mounted(parentElement, (/** @type {Tally & {madeFor: string} | undefined} */ known) => {
    if (known?.madeFor === madeFor) return known;
    known?.destroy();
    return Object.assign(new Tally(parentElement, data), { madeFor });
  });
}
