// Experiments arrive one by one: the latest one's intervals above, and a cell for each so far below.

/** @import { Mount } from "../shared/component_types.js" */
import { mounted } from "../shared/component.js";
import { changed, counted, html, textButton } from "../shared/svg.js";

/** @typedef {{ends: [number, number][][], missed: number[][]}} Runs By run: each interval, and those that missed. */

// The first runs come slowly enough to be read. In milliseconds.
const FIRST_PAUSE = 1100;
const LEAST_PAUSE = 50;
const QUICKENING = 0.8;

/** @param {Node} parent @param {Runs} runs */
function tally(parent, { ends, missed }) {
  let [count, timer] = [0, 0];
  const root = parent.appendChild(html("div", { class: "tally" }));
  const verdict = html("p", {}, root);
  const label = "One run's intervals, each drawn around its true value";
  const field = html("div", { class: "field", role: "img", "aria-label": label }, root);
  html("span", { class: "truth" }, field, "true value");
  const bars = ends[0].map(() => html("i", {}, html("div", {}, field)));
  const grid = html("div", { class: "cells", "aria-hidden": "true" }, root);
  const cells = ends.map(() => html("span", {}, grid));
  cells.forEach((cell, run) => cell.addEventListener("pointerenter", () => !timer && run < count && showRun(run)));
  const row = html("div", { class: "row" }, root);
  const score = html("p", { class: "score" }, row);
  const button = textButton(row, "", () => reach(timer ? ends.length : 1, true));

  /** @param {number} runs @param {boolean} going */
  function reach(runs, going) {
    count = runs;
    clearTimeout(timer);
    const pause = Math.max(FIRST_PAUSE * QUICKENING ** (count - 1), LEAST_PAUSE);
    timer = going && count < missed.length ? setTimeout(() => reach(count + 1, true), pause) : 0;
    cells.forEach((cell, run) => (cell.className = run >= count ? "" : missed[run].length ? "miss" : "hit"));
    const hits = missed.slice(0, count).filter((misses) => !misses.length).length;
    score.textContent = `All held in ${hits} of ${counted(count, "run")}`;
    button.textContent = timer ? "Skip to the end" : "Play";
    showRun(count - 1);
  }

  /** @param {number} run */
  function showRun(run) {
    ends[run].forEach(([low, high], k) => {
      bars[k].style.insetBlock = `${50 - 50 * high}% ${50 + 50 * low}%`;
      bars[k].className = missed[run].includes(k) ? "miss" : "";
    });
    cells.forEach((cell, other) => cell.classList.toggle("shown", other === run));
    verdict.textContent = `Run ${run + 1}: ${missed[run].length ? `${missed[run].length} missed` : "no miss"}`;
  }

  /** @param {IntersectionObserverEntry[]} entries */
  function startInSight(entries) {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    reach(count, true);
  }

  reach(matchMedia("(prefers-reduced-motion: reduce)").matches ? ends.length : 1, false);
  const watcher = new IntersectionObserver(startInSight, { threshold: 0.5 });
  watcher.observe(root);
  return {
    destroy() {
      clearTimeout(timer);
      watcher.disconnect();
      root.remove();
    },
  };
}

/** @param {Mount<Runs>} mount */
export default function show({ parentElement, data }) {
  return mounted(parentElement, (/** @type {ReturnType<typeof tally> | undefined} */ known) => {
    if (!changed(parentElement, data.ends[0]) && known) return known;
    known?.destroy();
    return tally(parentElement, data);
  });
}
