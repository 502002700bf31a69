// The transport bar and the keys. They know nothing of rollouts: they call the player.

/** @import { Player } from "./player.js" */
import { meantForControl, takeKey } from "../shared/keys.js";
import { html, iconButton, inFull } from "../shared/svg.js";

const SPEEDS = [0.5, 1, 2, 4, 16];
const PLAY_ICON = "M8 5.5v13l11-6.5z";
const PAUSE_ICON = "M7.5 6h2v12h-2zM14.5 6h2v12h-2z";

export class Controls {
  #player;
  #play;
  #step;
  #round;
  #roundText;
  #speed;

  /** @param {Element} parent @param {Player} player @param {boolean} compact */
  constructor(parent, player, compact) {
    this.#player = player;
    this.root = html("div", { class: "transport" }, parent);
    const buttons = html("div", { class: "buttons" }, this.root);
    if (!compact) iconButton(buttons, "Step back (←)", "M14.5 6l-6 6 6 6", () => player.step(-1));
    this.#play = iconButton(buttons, "Play", PLAY_ICON, () => player.toggle());
    this.#play.classList.add("play");
    if (compact) return;
    iconButton(buttons, "Step forward (→)", "M9.5 6l6 6-6 6", () => player.step(1));
    iconButton(buttons, "Next round (N)", "M6 6l6 6-6 6M17 6v12", () => player.skip(1));
    this.#step = this.#slider("Step", "step", (beat) => player.scrub(beat));
    this.#round = this.#slider("Round", "round", (index) => player.seek(index));
    this.#roundText = html("output", { "aria-live": "off" }, this.#round.parentElement);
    const speed = (this.#speed = html("select", { "aria-label": "Speed", title: "Speed" }, this.root));
    for (const factor of SPEEDS) html("option", { value: factor }, speed, `${factor}×`);
    speed.addEventListener("change", () => {
      player.speed = Number(speed.value);
    });
  }

  /** @param {string} text @param {string} kind @param {(value: number) => void} onInput */
  #slider(text, kind, onInput) {
    const label = html("label", { class: kind }, this.root);
    html("span", {}, label, text);
    const slider = html("input", { type: "range", "aria-label": text, value: 0 }, label);
    slider.addEventListener("input", () => onInput(slider.valueAsNumber));
    return slider;
  }

  refresh() {
    const { playing, beats, beat, index, data } = this.#player;
    this.#play.title = this.#play.ariaLabel = playing ? "Pause" : "Play";
    this.#play.querySelector("path")?.setAttribute("d", playing ? PAUSE_ICON : PLAY_ICON);
    if (!this.#step || !this.#round || !this.#roundText || !this.#speed) return;
    if (this.#speed.value !== `${this.#player.speed}`) this.#speed.value = `${this.#player.speed}`;
    Object.assign(this.#step, { max: beats.length - 1, value: beat });
    Object.assign(this.#round, { max: data.kept.length - 1, value: index });
    for (const slider of [this.#step, this.#round])
      slider.style.setProperty("--filled", `${(100 * slider.valueAsNumber) / (Number(slider.max) || 1)}%`);
    this.#roundText.value = this.#round.ariaValueText = inFull(data.kept[index].number);
  }
}

/** @param {Element} parent @param {Player} player @param {"paired" | "onMap"} setting @param {string} text */
export function addSwitch(parent, player, setting, text) {
  const label = html("label", { class: "switch" }, parent);
  const box = html("input", { type: "checkbox", role: "switch" }, label);
  html("span", {}, label, text);
  box.checked = player[setting];
  box.addEventListener("change", () => {
    player[setting] = box.checked;
    player.reopen();
  });
  return box;
}

/** The rare rounds and samples are the instructive ones, so buttons go straight to them.
 * @param {Element} parent @param {Player} player */
export function addFinders(parent, player) {
  const { kept, outcomes, unit } = player.data;
  const button = (/** @type {string} */ text, /** @type {() => void} */ find) => {
    const made = html("button", { type: "button", class: "find" }, parent, text);
    made.addEventListener("click", find);
    return made;
  };
  if (unit === "sample") {
    const costs = kept.map(({ coupled }) => coupled.flat().length);
    button("Costliest round", () => player.seek(costs.indexOf(Math.max(...costs))));
    return;
  }
  const draws = kept.flatMap(({ coupled }, index) =>
    coupled.flatMap((moves, layer) =>
      moves.map(([outcome, , cost]) => ({ index, layer, cost, cut: outcomes[outcome].cut })),
    ),
  );
  const costliest = draws.reduce((a, b) => (b.cost > a.cost ? b : a));
  const cuts = draws.filter(({ cut }) => cut);
  button("Costliest sample", () => player.visit(costliest.index, costliest.layer));
  button(cuts.length ? "Next path cut short" : "No path on show is cut short", () => {
    const { index, layer } = cuts.find((cut) => cut.index > player.index) ?? cuts[0];
    player.visit(index, layer);
  }).disabled = !cuts.length;
}

/** @param {KeyboardEvent} event @param {Player} player */
export function obeyKey(event, player) {
  if (event.defaultPrevented || meantForControl(event)) return;
  /** @type {Record<string, () => void>} */
  const actions = {
    PageDown: () => player.step(1),
    ArrowRight: () => player.step(1),
    PageUp: () => player.step(-1),
    ArrowLeft: () => player.step(-1),
    " ": () => player.toggle(),
    n: () => player.skip(1),
    p: () => player.skip(-1),
    Home: () => player.restart(),
    End: () => player.seek(player.data.kept.length - 1),
  };
  const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action) return;
  takeKey(event);
  action();
}
