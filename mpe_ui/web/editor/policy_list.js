// The list of policies: pick, add, copy, rename and remove.

/** @import { Frame } from "./frame.js" */
/** @import { Listed, PolicyData } from "./types.js" */
import { textButton } from "./card.js";
import { AWAITED, freshName, isFree } from "./preview.js";
import { html } from "../shared/svg.js";

export class PolicyList {
  /** With the pending edits. @type {Listed[]} */
  policies = [];
  /** @type {Listed | undefined} */
  picked;
  #frame;
  #list;
  #count;
  #needingOne;

  /** @param {Frame} frame */
  constructor(frame) {
    this.#frame = frame;
    const root = html("div", { class: "policy-list" }, frame.body);
    const heading = html("div", { class: "policy-heading" }, root);
    this.#count = html("span", {}, heading);
    html("span", { title: "The mean total reward of an episode" }, heading, "True value");
    this.#list = html("div", { class: "policy-rows", role: "listbox", "aria-label": "Policies", tabindex: 0 }, root);
    this.#list.addEventListener("click", ({ target }) => {
      const row = target instanceof Element && target.closest("[role=option]");
      if (row) this.#pick([...this.#list.children].indexOf(row));
    });
    this.#list.addEventListener("dblclick", () => this.#rename());
    this.#list.addEventListener("keydown", (event) => this.#key(event));
    const row = html("div", { class: "buttons" }, root);
    textButton(row, "+ Add", () => this.#add(undefined));
    this.#needingOne = [
      textButton(row, "Copy", () => this.#add(this.picked?.name)),
      textButton(row, "Rename", () => this.#rename()),
      textButton(row, "Remove", () => this.#remove()),
    ];
  }

  /** @param {PolicyData} data */
  show(data) {
    let [policies, picked] = [data.policies, data.picked];
    for (const edit of this.#frame.pending) {
      const colour = data.colours[policies.length % data.colours.length];
      if (edit.kind === "Pick") picked = edit.policy;
      else if (edit.kind === "AddPolicy") policies = [...policies, { name: edit.name, colour, value: AWAITED }];
      else if (edit.kind === "RemovePolicy") policies = policies.filter(({ name }) => name !== edit.policy);
      else if (edit.kind === "RenamePolicy" && isFree(edit.name, policies)) {
        policies = policies.map((other) => (other.name === edit.policy ? { ...other, name: edit.name } : other));
      }
    }
    const before = this.picked?.name;
    this.policies = policies;
    this.#count.textContent = policies.length === 1 ? "1 policy" : `${policies.length.toLocaleString("en")} policies`;
    this.picked = policies.find(({ name }) => name === picked) ?? policies[0];
    for (const button of this.#needingOne) button.disabled = !this.picked;
    // Rows are reused, so that a click survives an answer from Python between press and release.
    const rows = this.#list.children;
    while (rows.length > policies.length) this.#list.lastChild?.remove();
    policies.forEach((policy, place) => fill(rows[place] ?? this.#newRow(place), policy, policy === this.picked));
    const row = this.picked && rows[policies.indexOf(this.picked)];
    if (!(row instanceof HTMLElement) || before === this.picked?.name) return;
    this.#list.setAttribute("aria-activedescendant", row.id);
    const least = row.offsetTop + row.offsetHeight - this.#list.clientHeight;
    this.#list.scrollTop = Math.min(Math.max(this.#list.scrollTop, least), row.offsetTop);
  }

  /** @param {number} place */
  #newRow(place) {
    const row = html("div", { role: "option", id: `policy-${place}` }, this.#list);
    row.append(html("i"), html("span", { class: "policy-name" }), html("span", { class: "policy-value" }));
    return row;
  }

  /** @param {number} place */
  #pick(place) {
    const policy = this.policies[place];
    if (policy && policy !== this.picked) this.#frame.send({ kind: "Pick", policy: policy.name });
  }

  /** @param {string | undefined} like */
  #add(like) {
    const name = freshName("π", this.policies.length + 1, this.policies.map((policy) => policy.name));
    this.#frame.send({ kind: "AddPolicy", name, like });
    this.#frame.send({ kind: "Pick", policy: name });
  }

  #remove() {
    if (!this.picked) return;
    const place = this.policies.indexOf(this.picked);
    this.#frame.send({ kind: "RemovePolicy", policy: this.picked.name });
    this.#pick(Math.min(place, this.policies.length - 1));
  }

  #rename() {
    const [frame, { picked }] = [this.#frame, this];
    if (!picked) return;
    /** @param {string} name */
    const commit = (name) => {
      const accepted = isFree(name, this.policies);
      frame.send({ kind: "RenamePolicy", policy: picked.name, name });
      if (accepted) frame.send({ kind: "Pick", policy: name });
      frame.card.hide();
    };
    const row = this.#list.children[this.policies.indexOf(picked)];
    frame.openCard({ title: "Policy", fields: [{ label: "Name", value: picked.name, commit }], buttons: [] }, this.#list, row);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const place = this.picked ? this.policies.indexOf(this.picked) : 0;
    if (event.key === "ArrowDown") this.#pick(place + 1);
    else if (event.key === "ArrowUp") this.#pick(place - 1);
    else if (event.key === "Enter" || event.key === "F2") this.#rename();
    else if (event.key === "Delete") this.#remove();
    else return;
    event.preventDefault();
  }
}

/** @param {Element} row @param {Listed} policy @param {boolean} picked */
function fill(row, { name, colour, value }, picked) {
  const shown = JSON.stringify([name, colour, value, picked]);
  if (!(row instanceof HTMLElement) || row.dataset.shown === shown) return;
  row.dataset.shown = shown;
  row.style.setProperty("--tint", colour);
  row.ariaSelected = String(picked);
  row.title = row.children[1].textContent = name;
  row.children[2].textContent = value;
}
