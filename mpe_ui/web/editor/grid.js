// The state-by-policy grid. Each cell offers its state's actions.

/** @import { Played } from "./choices.js" */
/** @import { Frame } from "./frame.js" */
/** @import { ClickMode, GridRow, Listed, PolicyData } from "./types.js" */
import { textButton } from "./card.js";
import { choose, mixCard, playedAfter, typedIn } from "./choices.js";
import { html, shortened } from "../shared/svg.js";

// A state with more actions gets a list in place of a button for each.
const MOST_BUTTONS = 5;

export class GridView {
  #frame;
  #mode;
  #root;
  #shape = "";
  /** Each brings one cell up to date. @type {((played: Played, colour: string) => void)[][]} */
  #cells = [];

  /** @param {Frame} frame @param {ClickMode} mode */
  constructor(frame, mode) {
    this.#frame = frame;
    this.#mode = mode;
    this.#root = html("div", { class: "grid" }, frame.body);
  }

  destroy() {}

  /** @param {PolicyData} data @param {Listed[]} listed */
  show({ grid }, listed) {
    if (!grid) return;
    const colours = grid.policies.map((name) => listed.find((policy) => policy.name === name)?.colour ?? "");
    const shape = JSON.stringify([grid.policies, colours, grid.rows.map(({ name, actions }) => [name, actions])]);
    if (shape !== this.#shape) this.#build(grid.policies, colours, grid.rows);
    this.#shape = shape;
    const { pending } = this.#frame;
    grid.rows.forEach(({ name, cells }, row) =>
      cells.forEach((played, column) => {
        this.#cells[row][column](playedAfter(played, grid.policies[column], name, pending), colours[column]);
      }),
    );
  }

  /** @param {string[]} policies @param {string[]} colours @param {GridRow[]} rows */
  #build(policies, colours, rows) {
    this.#root.replaceChildren();
    const table = html("table", {}, this.#root);
    const head = html("tr", {}, html("thead", {}, table));
    html("th", { scope: "col" }, head, "State");
    policies.forEach((policy, column) => {
      const cell = html("th", { scope: "col", title: policy }, head, shortened(policy, 24));
      cell.style.setProperty("--tint", colours[column]);
    });
    const body = html("tbody", {}, table);
    this.#cells = rows.map((row) => {
      const line = html("tr", {}, body);
      html("th", { scope: "row", title: row.name }, line, shortened(row.name, 24));
      return policies.map((policy) => this.#cell(html("td", {}, line), policy, row));
    });
  }

  /** @param {HTMLElement} cell @param {string} policy @param {GridRow} row */
  #cell(cell, policy, { name: state, actions }) {
    const frame = this.#frame;
    const group = html("div", { role: "group", "aria-label": `${policy} at ${state}` }, cell);
    /** @param {string} action @param {boolean} mix */
    const play = (action, mix) => choose(frame, this.#mode, { policy, state, action }, mix);
    const fill = (actions.length > MOST_BUTTONS ? actionList : actionButtons)(group, actions, play);
    /** @type {Played} */
    let now = [];
    const mixer = textButton(group, "%", () => {
      frame.openCard(mixCard(frame, this.#mode, policy, state, actions, now, typedIn(now, actions.length)), mixer);
    });
    mixer.title = mixer.ariaLabel = "Type probabilities";
    mixer.classList.add("mixer");
    return (/** @type {Played} */ played, /** @type {string} */ colour) => {
      if (JSON.stringify(played) === cell.dataset.played) return;
      cell.dataset.played = JSON.stringify((now = played));
      cell.style.setProperty("--tint", colour);
      fill(played);
    };
  }
}

/** @typedef {(action: string, mix: boolean) => void} Play */

/** @param {string} action @param {string | undefined} chance */
function caption(action, chance) {
  return shortened(action, 14) + (chance && chance !== "1" ? ` ${shortened(chance, 7)}` : "");
}

/** @param {HTMLElement} group @param {string[]} actions @param {Play} play */
function actionButtons(group, actions, play) {
  const buttons = actions.map((action) => {
    const button = html("button", { type: "button", class: "text-button", title: action }, group);
    button.addEventListener("click", (event) => play(action, event.shiftKey));
    return button;
  });
  return (/** @type {Played} */ played) => {
    const chances = new Map(played);
    buttons.forEach((button, place) => {
      button.ariaPressed = String(chances.has(actions[place]));
      button.textContent = caption(actions[place], chances.get(actions[place]));
    });
  };
}

/** The options are made when they are first needed, as there may be a thousand in each cell.
 * @param {HTMLElement} group @param {string[]} actions @param {Play} play */
function actionList(group, actions, play) {
  const select = html("select", { "aria-label": "Action" }, group);
  const summary = html("option", { disabled: "" }, select);
  const offer = () => {
    if (select.length === 1) for (const action of actions) html("option", {}, select, shortened(action, 40));
  };
  select.addEventListener("focus", offer);
  select.addEventListener("pointerdown", offer);
  select.addEventListener("change", () => play(actions[select.selectedIndex - 1], false));
  return (/** @type {Played} */ played) => {
    summary.textContent = shortened(played.map((one) => caption(...one)).join(", ") || "no choice", 30);
    select.selectedIndex = played.length === 1 && select.length > 1 ? actions.indexOf(played[0][0]) + 1 : 0;
  };
}
