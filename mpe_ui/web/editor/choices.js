// A policy's choice at one state, on the graph and in the grid alike.

/** @import { Frame } from "./frame.js" */
/** @import { Edit } from "./edits.js" */
/** @import { ClickMode, CardSpec } from "./types.js" */
import { AWAITED } from "./preview.js";

/** @typedef {[string, string][]} Played The actions that a policy plays, each with its probability. */

/** @param {Played} played @param {string} policy @param {string} state @param {Edit[]} pending @returns {Played} */
export function playedAfter(played, policy, state, pending) {
  for (const edit of pending) {
    if (!("policy" in edit && "state" in edit) || edit.policy !== policy || edit.state !== state) continue;
    if (edit.kind === "SetMix") {
      played = edit.chances.map(([action, text]) => [action, text || AWAITED]);
    } else if (edit.kind === "Choose") {
      const others = edit.mix ? played.map(([action]) => action).filter((action) => action !== edit.action) : [];
      const actions = others.length > 0 && others.length < played.length ? others : [...others, edit.action];
      played = actions.map((action) => [action, actions.length > 1 ? AWAITED : "1"]);
    }
  }
  return played;
}

/** @param {Frame} frame @param {ClickMode} mode @param {{policy: string, state: string, action: string}} choice
 * @param {boolean} shifted */
export function choose(frame, mode, choice, shifted) {
  frame.send({ kind: "Choose", ...choice, ...mode, mix: mode.mix || shifted });
}

/** What a card holds as it opens. An uneven mix was typed once, so it stays, but for an action to take the rest.
 * @param {Played} played @param {number} actions @returns {Map<string, string>} */
export function typedIn(played, actions) {
  const uneven = played.some(([, chance]) => chance !== played[0][1]);
  return new Map(uneven && actions > 2 ? played.slice(0, played.length === actions ? -1 : undefined) : []);
}

/**
 * A probability for each action. The typed ones are kept, and the rest share.
 * @param {Frame} frame @param {ClickMode} mode @param {string} policy @param {string} state
 * @param {string[]} actions @param {Played} played
 * @param {Map<string, string>} typed What the user has typed in this card.
 * @returns {CardSpec}
 */
export function mixCard(frame, mode, policy, state, actions, played, typed) {
  const now = new Map(played);
  /** @param {Played} chances */
  const set = (chances) => frame.send({ kind: "SetMix", policy, state, chances, every_step: mode.every_step });
  const fields = actions.map((action) => ({
    label: action,
    value: typed.get(action) ?? "",
    placeholder: now.get(action) ?? "0",
    numeric: true,
    /** @param {string} text */
    commit(text) {
      typed.set(action, text);
      set(actions.map((other) => [other, typed.get(other) ?? ""]));
    },
  }));
  const even = () => {
    typed.clear();
    set(actions.map((action) => [action, ""]));
  };
  const help = "Type 0.25, 1/4 or 25%. Actions left empty share the rest.";
  return { title: `${policy} at ${state}`, fields, buttons: [{ label: "All equally likely", act: even }], help };
}
