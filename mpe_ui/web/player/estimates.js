// Each policy's interval closing in on its true value. The rows are also the legend.

/** @import { Intervals, PlayerData, Statistics, Tracing } from "./types.js" */
import { widthInEms } from "../graph/labels.js";
import { clamp, html, numeral, shortened, svg } from "../shared/svg.js";
import { CHART_WIDTH } from "./counters.js";
import { tokenPiece } from "./pieces.js";

// A row is this high if there is room. A lower one loses its token, and then its name.
const FULL_PITCH = 23;
const TOKEN_PITCH = 18;
const NAME_PITCH = 11;
const MOST_ROWS_HEIGHT = 290;
const AXIS_HEIGHT = 24;
const RIGHT = CHART_WIDTH - 42;

export class Estimates {
  #data;
  #box;
  #chart;
  #key;
  #resizes = new ResizeObserver(([{ contentRect }]) => this.#fit(contentRect));
  /** The distinct policies from top to bottom, each with its place among the intervals. @type {number[][]} */
  #rows = [];
  #pitch = FULL_PITCH;
  #left = 0;
  /** @type {Statistics | undefined} */
  #statistics;
  #picker;
  #separate = false;
  /** @type {number | null} */
  #traced = null;
  /** How many policies equal each distinct one, itself included. @type {Map<number, number>} */
  #equals = new Map();

  /** @param {Element} parent @param {PlayerData} data
   * @param {(policy: number | null) => void} onPoint @param {(policy: number | null) => void} onPick */
  constructor(parent, data, onPoint, onPick) {
    const { distinct, policies, delta } = (this.#data = data);
    for (const { twin } of policies) this.#equals.set(twin, (this.#equals.get(twin) ?? 0) + 1);
    const root = html("div", { class: "panel estimates" }, parent);
    const heading = html("div", { class: "panel-heading" }, root);
    html("span", {}, heading, `Estimates, ${numeral(100 * (1 - delta))}% sure`).title =
      "Hoeffding intervals. At any one number of rounds, all of them hold together with this probability.";
    const picker = (this.#picker = html("select", { "aria-label": "Trace a policy's path" }, heading));
    html("option", { value: "" }, picker, "Trace…");
    policies.forEach(({ name }, k) => html("option", { value: k }, picker, shortened(name, 30)));
    const pick = () => onPick(picker.value ? Number(picker.value) : null);
    picker.addEventListener("change", pick);

    const box = (this.#box = html("div", { class: "rows" }, root));
    const height = Math.min(FULL_PITCH * distinct.length, MOST_ROWS_HEIGHT) + AXIS_HEIGHT;
    box.style.aspectRatio = `${CHART_WIDTH} / ${height}`;
    this.#chart = svg("svg", { role: "img" }, box);
    this.#key = html("div", { class: "key" }, root);
    box.addEventListener("pointermove", (event) => onPoint(this.#policyAt(event)));
    box.addEventListener("pointerleave", () => onPoint(null));
    box.addEventListener("click", (event) => {
      const policy = `${this.#policyAt(event) ?? ""}`;
      picker.value = policy === picker.value ? "" : policy;
      pick();
    });
    this.#fit({ width: CHART_WIDTH, height });
    this.#resizes.observe(box);
  }

  destroy() {
    this.#resizes.disconnect();
  }

  /** @param {Statistics | undefined} statistics @param {boolean} separate */
  show(statistics, separate) {
    [this.#statistics, this.#separate] = [statistics, separate];
    this.#draw();
    const roomy = this.#pitch >= TOKEN_PITCH;
    this.#key.replaceChildren();
    if (this.#pitch >= NAME_PITCH) html("span", { class: "estimate" }, this.#key, "estimate");
    html("span", { class: "truth" }, this.#key, "true value");
    if (roomy && separate) html("span", { class: "separate" }, this.#key, "separate, same cost");
    else if (this.#pitch < NAME_PITCH) html("span", {}, this.#key, "a row for each policy, best first");
    else if (this.#equals.size < this.#data.policies.length)
      html("span", {}, this.#key, "+n: equal policies");
  }

  /** @param {Tracing} tracing */
  trace({ pointed, picked }) {
    const policy = pointed ?? picked;
    this.#picker.value = `${picked ?? ""}`;
    this.#traced = policy === null ? null : this.#data.policies[policy].twin;
    this.#draw();
  }

  /** @param {{width: number, height: number}} room */
  #fit({ width, height }) {
    if (!width) return;
    const { distinct, policies } = this.#data;
    const units = (height * CHART_WIDTH) / width;
    this.#chart.setAttribute("viewBox", `0 0 ${CHART_WIDTH} ${units}`);
    this.#pitch = Math.min(FULL_PITCH, (units - AXIS_HEIGHT) / distinct.length);
    this.#rows = [...distinct.entries()];
    // Rows without names are easier to read in the order of their true values.
    if (this.#pitch < NAME_PITCH) this.#rows.sort(([, a], [, b]) => policies[b].value - policies[a].value);
    const family = getComputedStyle(this.#box).fontFamily || "sans-serif";
    const longest = Math.max(...distinct.map((k) => widthInEms(this.#label(k), family)));
    this.#left = this.#pitch >= TOKEN_PITCH ? 30 + 12 * longest : 6 + 12 * longest;
    this.show(this.#statistics, this.#separate);
  }

  /** @param {MouseEvent} event */
  #policyAt({ clientY }) {
    const { top, width } = this.#box.getBoundingClientRect();
    return this.#rows[Math.floor((((clientY - top) * CHART_WIDTH) / width - 3) / this.#pitch)]?.[1] ?? null;
  }

  /** @param {number} k */
  #label(k) {
    const [{ name }, others] = [this.#data.policies[k], (this.#equals.get(k) ?? 1) - 1];
    // Names in a series differ at their ends.
    const [, stem, number] = /^(.*?)(\d{0,4})$/s.exec(name) ?? [];
    const short = shortened(stem, (others ? 8 : 12) - number.length) + number;
    return others ? `${short} +${others}` : short;
  }

  /** @param {number} value */
  #xOf(value) {
    const [least, most] = this.#data.range;
    return (
      this.#left + (RIGHT - this.#left) * (most > least ? clamp((value - least) / (most - least), 0, 1) : 0.5)
    );
  }

  #draw() {
    const chart = this.#chart;
    const floor = this.#pitch * this.#rows.length + 6;
    chart.replaceChildren();
    svg("path", { class: "axis", d: `M${this.#left} ${floor - 3}v3H${RIGHT}v-3` }, chart);
    for (const value of new Set(this.#data.range))
      svg("text", { x: this.#xOf(value), y: floor + 14 }, chart, numeral(value));
    this.#rows.forEach(([row, k], place) => this.#drawRow(row, k, 3 + (place + 0.5) * this.#pitch));
    const told = [...chart.querySelectorAll("title")].map(({ textContent }) => textContent);
    chart.ariaLabel = told.join("; ") || `The intervals of ${this.#rows.length} policies`;
  }

  /** @param {number} row @param {number} k @param {number} y */
  #drawRow(row, k, y) {
    const { policies, range } = this.#data;
    const { name, colour, value } = policies[k];
    const { intervals, separateIntervals } = this.#statistics ?? {};
    const pitch = this.#pitch;
    const [roomy, named] = [pitch >= TOKEN_PITCH, pitch >= NAME_PITCH || this.#traced === k];
    const dimmed = this.#traced !== null && this.#traced !== k;
    const group = svg("g", { class: dimmed ? "row dimmed" : "row" }, this.#chart);
    /** @param {Intervals} ends @param {number} at @param {number} height @param {string} kind */
    const bar = ([, low, high], at, height, kind) => {
      const x = this.#xOf(low[row]);
      const width = Math.max(this.#xOf(high[row]) - x, 1);
      return svg("rect", { class: kind, x, y: at - height / 2, width, height, rx: height / 2 }, group);
    };
    if (roomy && this.#separate && separateIntervals) bar(separateIntervals, y + 7, 3, "separate");
    if (intervals) {
      const thickness = named ? clamp(0.7 * pitch, 3, 8) : pitch;
      bar(intervals, y, thickness, "interval").style.fill = named ? colour : "var(--accent)";
      const dot = { class: "estimate", cx: this.#xOf(intervals[0][row]), cy: y, r: clamp(pitch / 3, 3, 4.2) };
      const slack = (range[1] - range[0]) / 1000;
      const onAxis = intervals[0][row] >= range[0] - slack && intervals[0][row] <= range[1] + slack;
      if (named && onAxis) svg("circle", dot, group).style.fill = colour;
    }
    const reach = clamp(pitch / 2, 0.6, 7);
    svg("path", { class: "truth", d: `M${this.#xOf(value)} ${y - reach}v${2 * reach}` }, group);
    if (!named) return;
    const estimate = intervals ? numeral(intervals[0][row]) : "";
    const line = Math.max(y + 4, 10);
    if (roomy) tokenPiece(group, [k], policies).setAttribute("transform", `translate(9 ${y})`);
    svg("text", { class: "start policy", x: roomy ? 24 : 0, y: line }, group, this.#label(k));
    svg("text", { class: "end figure", x: CHART_WIDTH, y: line }, group, estimate);
    svg("title", {}, group, `${name}: ${estimate || "no estimate yet"}, true value ${numeral(value, 4)}`);
  }
}
