// The cost counters: this round by layer, and the running mean beside what theory expects.

/** @import { Move, PlayerData } from "./types.js" */
import { counted, html, numeral, svg } from "../shared/svg.js";
import { costOf, headcount } from "./rounds.js";

export const CHART_WIDTH = 300;

/** @param {Element} parent @param {string} kind @param {number} height */
function panel(parent, kind, height) {
  const root = html("div", { class: `panel ${kind}` }, parent);
  const heading = html("div", { class: "panel-heading" }, root);
  const chart = svg("svg", { viewBox: `0 0 ${CHART_WIDTH} ${height}`, role: "img" }, root);
  return { heading, chart };
}

/** @param {Element} heading @param {string} title @param {string} figure @param {string} aside */
function headline(heading, title, figure, aside) {
  heading.replaceChildren();
  html("span", {}, heading, title);
  html("b", {}, heading, figure);
  html("small", {}, heading, aside);
}

export class RoundCounter {
  #panel;

  /** @param {Element} parent */
  constructor(parent) {
    this.#panel = panel(parent, "round-cost", 58);
  }

  /** @param {PlayerData} reel @param {Move[][]} drawn The layers drawn so far. @param {Move[][]} [separate] */
  show(reel, drawn, separate) {
    const { heading, chart } = this.#panel;
    const costs = drawn.map(costOf);
    const draws = reel.unit === "draw";
    const unshared = draws ? (separate ?? drawn).map(headcount) : [];
    const sum = (/** @type {number[]} */ counts) => numeral(counts.reduce((a, b) => a + b, 0));
    const aside =
      draws && costs.length ? `${separate ? "separately" : "without sharing"} ${sum(unshared)}` : "";
    headline(heading, `${draws ? "Draws" : "Episodes"} this round`, sum(costs), aside);
    chart.setAttribute("aria-label", `By layer: ${costs.join(", ") || "none yet"}`);
    chart.replaceChildren();
    const [left, floor] = [36, 43];
    const pitch = (CHART_WIDTH - left) / reel.horizon;
    const width = Math.min(pitch * 0.78, 44);
    const unit = 30 / Math.max(reel.policies.length, ...costs);
    const labelEvery =
      [1, 2, 5, 10, 20, 50, 100].find((every) => every * pitch >= 10 + 6 * `${reel.horizon}`.length) ?? 1;
    svg("text", { x: 0, y: 56, class: "start" }, chart, "layer");
    svg("path", { class: "axis", d: `M${left} ${floor + 0.5}H${CHART_WIDTH}` }, chart);
    for (let layer = 0; layer < reel.horizon; layer++) {
      const x = left + (layer + 0.5) * pitch;
      if ((layer + 1) % labelEvery === 0) svg("text", { x, y: 56 }, chart, `${layer + 1}`);
      for (const [count, kind] of /** @type {const} */ ([
        [unshared[layer], "unshared"],
        [costs[layer], "spent"],
      ])) {
        const height = Math.max(count * unit, 1.5);
        if (count)
          svg(
            "rect",
            { class: kind, x: x - width / 2, y: floor - height, width, height, rx: Math.min(2, width / 4) },
            chart,
          );
      }
      if (costs[layer] && pitch > 4 + 8 * `${Math.max(...costs)}`.length) {
        svg(
          "text",
          { class: "figure", x, y: floor - costs[layer] * unit - 3.5 },
          chart,
          numeral(costs[layer]),
        );
      }
    }
  }
}

export class MeanCounter {
  #panel;

  /** @param {Element} parent */
  constructor(parent) {
    this.#panel = panel(parent, "mean-cost", 92);
  }

  /** @param {PlayerData} reel @param {number} last The last stop that counts, or −1. */
  show(reel, last) {
    const { heading, chart } = this.#panel;
    const { stops, disagreement, separateCost, unit } = reel;
    const mean = last < 0 ? "–" : numeral(stops[last].meanCost);
    headline(heading, "Mean per round", mean, `over ${counted(stops[last]?.number ?? 0, "round")}`);
    const [symbol, longest] =
      unit === "draw" ? ["KH", reel.policies.length * reel.horizon] : ["K", reel.policies.length];
    const bound = `${symbol} = ${numeral(longest)}`;
    const [separate, separateGloss] =
      separateCost > longest - 1e-6
        ? [bound, "if run separately"]
        : [`${numeral(separateCost)} separately`, `(${bound})`];
    const expected = `D ${disagreement.exact ? "=" : "≈"} ${numeral(disagreement.value)}`;
    chart.setAttribute("aria-label", `The mean is ${mean}; ${expected}; ${separate} ${separateGloss}`);
    chart.replaceChildren();

    const [right, top, floor] = [176, 9, 74];
    const values = [disagreement.value, ...stops.map(({ meanCost }) => meanCost)];
    const [least, most] = [Math.min(...values), Math.max(...values)];
    // Far above the rest, the separate cost would flatten the curve, so the axis is broken.
    const broken = separateCost - most > Math.max(most - least, 1e-6);
    const [low, high] = broken
      ? [least, most]
      : [Math.min(least, separateCost), Math.max(most, separateCost)];
    const ceiling = broken ? top + 26 : top;
    const yOf = (/** @type {number} */ value) =>
      high - low < 1e-9
        ? (ceiling + floor) / 2
        : floor - 5 - ((value - low) / (high - low)) * (floor - 5 - ceiling);
    const total = stops[stops.length - 1].number;
    const xOf = (/** @type {number} */ number) =>
      6 + (Math.log(number) / Math.log(Math.max(total, 2))) * (right - 10);
    svg("path", { class: "axis", d: `M0.5 ${top - 6}V${floor + 0.5}H${right}` }, chart);
    if (broken) svg("path", { class: "break", d: `M-3 ${top + 14}l8-3m-8 7l8-3` }, chart);
    for (let number = 1; number <= total; number *= 10) {
      svg("text", { x: xOf(number), y: 88 }, chart, number < 1000 ? `${number}` : `${number / 1000}k`);
    }
    svg("text", { class: "start", x: right + 12, y: 88 }, chart, "rounds");

    const levels = [
      { y: broken ? top : yOf(separateCost), kind: "unshared", name: separate, gloss: separateGloss },
      {
        y: yOf(disagreement.value),
        kind: "spent",
        name: expected,
        gloss: unit === "draw" ? "expected if coupled" : "with a simulator",
      },
    ].sort((a, b) => a.y - b.y);
    let free = 0;
    for (const [index, { y, kind, name, gloss }] of levels.entries()) {
      const at = Math.min(Math.max(y + 2, free), index ? 59 : 31);
      svg("path", { class: `level ${kind}`, d: `M0 ${y}H${right}L${right + 8} ${at - 3}` }, chart);
      svg("text", { class: "start figure", x: right + 12, y: at }, chart, name);
      svg("text", { class: "start", x: right + 12, y: at + 12 }, chart, gloss);
      free = at + 28;
    }
    if (last < 0) return;
    const points = stops.slice(0, last + 1).map(({ number, meanCost }) => [xOf(number), yOf(meanCost)]);
    svg("path", { class: "curve", d: `M${points.join("L")}` }, chart);
    svg("circle", { class: "spent", cx: points[last][0], cy: points[last][1], r: 3.5 }, chart);
  }
}
