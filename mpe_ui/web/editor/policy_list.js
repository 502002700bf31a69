// The list of policies: pick, add, copy, rename and remove.

/** @import { Frame } from "./frame.js" */
/** @import { Listed, PolicyData } from "./types.js" */
import { AWAITED, freshName, isFree } from "./preview.js";
import { changed, counted, html, textButton } from "../shared/svg.js";

/** Returns what draws the list, and gives its policies with the pending edits. @param {Frame<PolicyData>} frame */
export function policyList(frame) {
  /** @type {Listed[]} */
  let policies = [];
  /** The picked policy's place among them. */
  let place = 0;
  const root = html("div", { class: "policy-list" }, frame.body);
  const heading = html("div", { class: "policy-heading" }, root);
  const count = html("span", {}, heading);
  html("span", { title: "The mean total reward of an episode" }, heading, "True value");
  const list = html("div", { class: "policy-rows", role: "listbox", "aria-label": "Policies", tabindex: 0 }, root);
  const rows = /** @type {HTMLCollectionOf<HTMLElement>} */ (list.children);
  const buttons = html("div", { class: "buttons" }, root);
  textButton(buttons, "+ Add", () => add(undefined));
  const needingOne = [
    textButton(buttons, "Copy", () => add(policies[place].name)),
    textButton(buttons, "Rename", rename),
    textButton(buttons, "Remove", remove),
  ];
  list.addEventListener("dblclick", rename);
  list.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown") pick(place + 1);
    else if (event.key === "ArrowUp") pick(place - 1);
    else if (event.key === "Enter" || event.key === "F2") rename();
    else if (event.key === "Delete") remove();
    else return;
    event.preventDefault();
  });

  /** @param {number} other */
  function pick(other) {
    if (policies[other] && other !== place) frame.send({ kind: "Pick", policy: policies[other].name });
  }

  /** @param {string | undefined} like */
  function add(like) {
    const name = freshName("π", policies.length + 1, policies);
    frame.send({ kind: "AddPolicy", name, like });
    frame.send({ kind: "Pick", policy: name });
  }

  function remove() {
    const gone = place;
    if (!policies[gone]) return;
    frame.send({ kind: "RemovePolicy", policy: policies[gone].name });
    pick(Math.min(gone, policies.length - 1));
  }

  function rename() {
    if (!policies[place]) return;
    const policy = policies[place].name;
    /** @param {string} name */
    const commit = (name) => {
      const accepted = isFree(name, policies);
      frame.send({ kind: "RenamePolicy", policy, name });
      if (accepted) frame.send({ kind: "Pick", policy: name });
      frame.card.hide();
    };
    frame.openCard({ title: "Policy", fields: [{ label: "Name", value: policy, commit }], buttons: [] }, list, rows[place]);
  }

  /** Rows are reused, so that a click survives an answer from Python between press and release.
   * @param {Listed} policy @param {number} own */
  function showRow({ name, colour, value }, own) {
    if (!rows[own]) {
      const row = html("div", { role: "option", id: `policy-${own}` }, list);
      row.append(html("i"), html("span", { class: "policy-name" }), html("span", { class: "policy-value" }));
      row.addEventListener("click", () => pick(own));
    }
    const row = rows[own];
    if (!changed(row, [name, colour, value, own === place])) return;
    row.style.setProperty("--tint", colour);
    row.ariaSelected = String(own === place);
    row.title = row.children[1].textContent = name;
    row.children[2].textContent = value;
  }

  return () => {
    const { colours } = frame.data;
    let { picked } = frame.data;
    policies = frame.data.policies;
    for (const edit of frame.pending) {
      const colour = colours[policies.length % colours.length];
      if (edit.kind === "Pick") picked = edit.policy;
      else if (edit.kind === "AddPolicy") policies = [...policies, { name: edit.name, colour, value: AWAITED }];
      else if (edit.kind === "RemovePolicy") policies = policies.filter(({ name }) => name !== edit.policy);
      else if (edit.kind === "RenamePolicy" && isFree(edit.name, policies)) {
        policies = policies.map((other) => (other.name === edit.policy ? { ...other, name: edit.name } : other));
      }
    }
    place = Math.max(policies.findIndex(({ name }) => name === picked), 0);
    count.textContent = counted(policies.length, "policy", "policies");
    for (const button of needingOne) button.disabled = !policies.length;
    while (rows.length > policies.length) list.lastChild?.remove();
    policies.forEach(showRow);
    if (changed(list, [place, policies[place]?.name]) && rows[place]) {
      const { id, offsetTop, offsetHeight } = rows[place];
      list.setAttribute("aria-activedescendant", id);
      list.scrollTop = Math.min(Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight), offsetTop);
    }
    return { policies, picked: policies.at(place) };
  };
}
