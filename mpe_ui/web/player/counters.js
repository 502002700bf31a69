// The cost counters: this round by layer, and the running mean beside what theory expects.

/** @import { Move, PlayerData, Statistics } from "./types.js" */
import { total } from "../graph/plane.js";
import { counted, html, inFull, numeral, svg } from "../shared/svg.js";
import { costOf, headcount } from "./rounds.js";

/** The panels are at least 17 rem wide, so type of 12 units has 16 pixels on a projector. */
export const CHART_WIDTH = 255;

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
    this.#panel = panel(parent, "round-cost", 54);
  }

  /** @param {PlayerData} data @param {Move[][]} drawn The layers drawn so far. @param {Move[][]} [separate] */
  show(data, drawn, separate) {
    const { heading, chart } = this.#panel;
    const costs = drawn.map(costOf);
    const draws = data.unit === "sample";
    const unshared = draws ? (separate ?? drawn).map(headcount) : [];
    const sum = (/** @type {number[]} */ counts) => inFull(total(counts));
    const aside =
      draws && costs.length ? `${separate ? "separately" : "without sharing"} ${sum(unshared)}` : "";
    headline(heading, `${draws ? "Samples" : "Episodes"} this round`, sum(costs), aside);
    chart.setAttribute("aria-label", `By layer: ${costs.join(", ") || "none yet"}`);
    chart.replaceChildren();
    const [left, floor] = [36, 39];
    const pitch = (CHART_WIDTH - left - 6) / data.horizon;
    const width = Math.min(pitch * 0.78, 44);
    const unit = 26 / Math.max(data.policies.length, ...costs);
    const labelEvery =
      [1, 2, 5, 10, 20, 50, 100].find((every) => every * pitch >= 10 + 7 * `${data.horizon}`.length) ?? 1;
    svg("text", { x: 0, y: 52, class: "start" }, chart, "layer");
    svg("path", { class: "axis", d: `M${left} ${floor + 0.5}H${CHART_WIDTH}` }, chart);
    for (let layer = 0; layer < data.horizon; layer++) {
      const x = left + (layer + 0.5) * pitch;
      if ((layer + 1) % labelEvery === 0) svg("text", { x, y: 52 }, chart, `${layer + 1}`);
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
          inFull(costs[layer]),
        );
      }
    }
  }
}

export class MeanCounter {
  #panel;

  /** @param {Element} parent */
  constructor(parent) {
    this.#panel = panel(parent, "mean-cost", 82);
  }

  /** @param {PlayerData} data @param {Statistics} [now] Missing before the first round. */
  show(data, now) {
    const { heading, chart } = this.#panel;
    const { kept, disagreement, separateCost, unit } = data;
    const mean = now ? numeral(now.meanCost) : "–";
    headline(heading, "Mean per round", mean, `over ${counted(now?.rounds ?? 0, "round")}`);
    const [symbol, longest] =
      unit === "sample" ? ["KH", data.policies.length * data.horizon] : ["K", data.policies.length];
    const bound = `${symbol} = ${inFull(longest)}`;
    const [separate, separateGloss] =
      separateCost > longest - 1e-6
        ? [bound, "if run separately"]
        : [`${numeral(separateCost)} separately`, `(${bound})`];
    const expected = `D ${disagreement.exact ? "=" : "≈"} ${numeral(disagreement.value)}`;
    chart.setAttribute("aria-label", `The mean is ${mean}; ${expected}; ${separate} ${separateGloss}`);
    chart.replaceChildren();

    const [right, top, floor] = [134, 9, 66];
    const values = [disagreement.value, ...kept.map(({ after }) => after.meanCost)];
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
    const last = kept[kept.length - 1].number;
    const xOf = (/** @type {number} */ number) =>
      6 + (Math.log(number) / Math.log(Math.max(last, 2))) * (right - 10);
    svg("path", { class: "axis", d: `M0.5 ${top - 6}V${floor + 0.5}H${right}` }, chart);
    if (broken) svg("path", { class: "break", d: `M-3 ${top + 14}l8-3m-8 7l8-3` }, chart);
    for (let number = 1; number <= last; number *= 10) {
      svg("text", { x: xOf(number), y: 80 }, chart, number < 1000 ? `${number}` : `${number / 1000}k`);
    }
    svg("text", { class: "start", x: right + 12, y: 80 }, chart, "rounds");

    const levels = [
      { y: broken ? top : yOf(separateCost), kind: "unshared", name: separate, gloss: separateGloss },
      {
        y: yOf(disagreement.value),
        kind: "spent",
        name: expected,
        gloss: unit === "sample" ? "if coupled" : "with a simulator",
      },
    ].sort((a, b) => a.y - b.y);
    let free = 0;
    for (const [index, { y, kind, name, gloss }] of levels.entries()) {
      const at = Math.min(Math.max(y + 2, free), index ? 47 : 20);
      svg("path", { class: `level ${kind}`, d: `M0 ${y}H${right}L${right + 8} ${at - 3}` }, chart);
      svg("text", { class: "start figure", x: right + 12, y: at }, chart, name);
      svg("text", { class: "start", x: right + 12, y: at + 13 }, chart, gloss);
      free = at + 27;
    }
    if (!now) return;
    const earlier = kept.map(({ after }) => after).filter(({ rounds }) => rounds < now.rounds);
    const points = [now, ...earlier.reverse()].map(({ rounds, meanCost }) => [xOf(rounds), yOf(meanCost)]);
    svg("path", { class: "curve", d: `M${points.join("L")}` }, chart);
    svg("circle", { class: "spent", cx: points[0][0], cy: points[0][1], r: 3.5 }, chart);
  }
}
