// The state-by-policy grid. Each cell offers its state's actions.

/** @import { Played } from "./choices.js" */
/** @import { Frame } from "./frame.js" */
/** @import { ClickMode, Grid, GridRow, PolicyData, PolicyView } from "./types.js" */
import { choose, mixCard, playedAfter, typedIn } from "./choices.js";
import { changed, html, shortened, textButton } from "../shared/svg.js";

// A state with more actions gets a list in place of a button for each.
const MOST_BUTTONS = 5;

/** @param {Frame<PolicyData>} frame @param {ClickMode} mode @returns {PolicyView} */
export function policyGrid(frame, mode) {
  const root = html("div", { class: "grid" }, frame.body);
  /** Each brings one cell up to date. @type {((played: Played) => void)[][]} */
  let updates = [];

  /** @param {Grid} grid @param {string[]} colours */
  function build({ policies, rows }, colours) {
    root.replaceChildren();
    const table = html("table", {}, root);
    const head = html("tr", {}, html("thead", {}, table));
    const tint = (/** @type {number} */ column) => ({ style: `--tint: ${colours[column]}` });
    html("th", { scope: "col" }, head, "State");
    policies.forEach((policy, column) => html("th", { scope: "col", title: policy, ...tint(column) }, head, shortened(policy, 24)));
    const body = html("tbody", {}, table);
    updates = rows.map((row) => {
      const line = html("tr", {}, body);
      html("th", { scope: "row", title: row.name }, line, shortened(row.name, 24));
      return policies.map((policy, column) => fillCell(html("td", tint(column), line), policy, row));
    });
  }

  /** @param {HTMLElement} cell @param {string} policy @param {GridRow} row */
  function fillCell(cell, policy, { name: state, actions }) {
    const group = html("div", { role: "group", "aria-label": `${policy} at ${state}` }, cell);
    /** @type {Play} */
    const play = (action, mix) => choose(frame, mode, { policy, state, action }, mix);
    const show = (actions.length > MOST_BUTTONS ? actionList : actionButtons)(group, actions, play);
    /** @type {Played} */
    let now = [];
    const mixer = textButton(group, "%", () => {
      frame.openCard(mixCard(frame, mode, policy, state, actions, now, typedIn(now, actions.length)), mixer);
    });
    mixer.title = mixer.ariaLabel = "Type probabilities";
    mixer.classList.add("mixer");
    return (/** @type {Played} */ played) => changed(cell, played) && show((now = played));
  }

  return (_, listed) => {
    const [grid, { pending }] = [/** @type {Grid} */ (frame.data.grid), frame];
    const colours = grid.policies.map((name) => listed.find((policy) => policy.name === name)?.colour ?? "");
    if (changed(root, [grid.policies, colours, grid.rows.map(({ name, actions }) => [name, actions])])) build(grid, colours);
    grid.rows.forEach(({ name, cells }, row) =>
      cells.forEach((played, column) => updates[row][column](playedAfter(played, grid.policies[column], name, pending))),
    );
  };
}

/** @typedef {(action: string, mix: boolean) => void} Play */

/** @param {string} action @param {string | undefined} chance */
function caption(action, chance) {
  return shortened(action, 14) + (chance && chance !== "1" ? ` ${shortened(chance, 7)}` : "");
}

/** @param {HTMLElement} group @param {string[]} actions @param {Play} play */
function actionButtons(group, actions, play) {
  const buttons = actions.map((action) => textButton(group, "", (event) => play(action, event.shiftKey)));
  return (/** @type {Played} */ played) => {
    const chances = new Map(played);
    buttons.forEach((button, place) => {
      button.title = actions[place];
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
