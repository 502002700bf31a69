// The sentence that tells each beat.

/** @import { Beat, Moment, Move, PlayerData } from "./types.js" */
import { rewardText } from "../graph/labels.js";
import { counted, html, inFull, shortened } from "../shared/svg.js";
import { costOf, headcount, joined } from "./rounds.js";

/** @typedef {(string | {name: string})[]} Words Names are set in bold. */

/** @param {TemplateStringsArray} plain @param {...(string | number | Words)} inserts @returns {Words} */
function say(plain, ...inserts) {
  return plain.flatMap((text, i) => [
    text,
    ...(typeof inserts[i] === "object" ? inserts[i] : [`${inserts[i] ?? ""}`]),
  ]);
}

/** @param {string} name @returns {Words} */
const named = (name) => [{ name: shortened(name, 24) }];

/** @param {Words[]} items @returns {Words} */
const listed = (items) =>
  items.flatMap((item, i) => [i === 0 ? "" : i === items.length - 1 ? " and " : ", ", ...item]);

/** Clauses hold lists of names, so no bare comma or "and" may part them. @param {Words[]} items @returns {Words} */
const clauses = (items, between = "; ") => items.flatMap((item, i) => [i ? between : "", ...item]);

export class Narration {
  #line;

  /** @param {Element} parent */
  constructor(parent) {
    this.#line = html("p", { class: "narration" }, parent);
  }

  get text() {
    return this.#line.textContent ?? "";
  }

  /** @param {Moment} moment @param {boolean} playing */
  show({ data, index, beat, rounds, steered }, playing) {
    const words = new Narrator(data, rounds[0]).tell(beat, index, steered);
    // A screen reader hears the steps that the user takes, and not a running commentary.
    this.#line.ariaLive = playing ? "off" : "polite";
    this.#line.replaceChildren(
      ...words.map((word) => (typeof word === "string" ? word : html("b", {}, null, word.name))),
    );
  }
}

class Narrator {
  #data;
  #round;

  /** @param {PlayerData} data @param {Move[][]} round The coupled one. */
  constructor(data, round) {
    this.#data = data;
    this.#round = round;
  }

  /** @param {Beat} beat @param {number} index @param {boolean} steered @returns {Words} */
  tell({ kind, layer }, index, steered) {
    if (kind === "start") return this.#start(index);
    if (kind === "done") return this.#done(steered);
    const moves = this.#round[layer];
    if (!moves) return say`The coupled round is over. Some separate episodes go on.`;
    if (kind === "act") return this.#act(moves);
    if (kind === "move") return this.#move(moves);
    return kind === "draw" ? this.#draw(moves) : this.#finish(moves);
  }

  /** The members and a verb that agrees with them. @param {number[]} members @param {string} verb */
  #who(members, verb = "") {
    const { policies } = this.#data;
    const all = members.length === policies.length && members.length > 2;
    const subject =
      all || members.length > 3
        ? say`${all ? "all " : ""}${named(inFull(members.length))} policies`
        : listed(members.map((k) => named(policies[k].name)));
    return verb ? say`${subject} ${verb}${members.length === 1 ? "s" : ""}` : subject;
  }

  /** @param {number} index */
  #start(index) {
    const { kept, policies } = this.#data;
    const unseen = kept[index].number - (kept[index - 1]?.number ?? 0) - 1;
    const lead = unseen ? `After ${counted(unseen, "more round")} out of sight, a new one` : "A new round";
    const everyone = this.#who([...policies.keys()], "start");
    return say`${lead}: ${everyone} ${policies.length > 1 ? "together " : ""}in ${named(this.#round[0][0].state)}.`;
  }

  /** @param {Move[]} moves */
  #act(moves) {
    const states = joined(moves, ({ state }) => state);
    const sets = counted(moves.length, "active set");
    const plays = (/** @type {Move} */ { members, action, ends }) =>
      ends ? this.#who(members, "stop") : say`${this.#who(members, "play")} ${named(action)}`;
    if (moves.length === 1) {
      const [{ state, members }] = moves;
      return say`In ${named(state)}, ${plays(moves[0])}${members.length > 1 ? ": they form one active set" : ""}.`;
    }
    if (states.length === 1) {
      const split =
        moves.length > 3
          ? say`they play ${inFull(moves.length)} different actions`
          : clauses(moves.map(plays), moves.length === 2 ? ", while " : "; ");
      return say`In ${named(moves[0].state)} they disagree: ${split}. That makes ${sets}.`;
    }
    if (moves.length === 2) {
      return say`${clauses(
        moves.map((move) => say`In ${named(move.state)}, ${plays(move)}`),
        ". ",
      )}. That makes ${sets}.`;
    }
    const [policies, places] = [headcount(moves), states.length].map((count) => inFull(count));
    return say`${policies} policies in ${places} states group up by the action that they play there: ${sets}.`;
  }

  /** @param {Move[]} moves */
  #draw(moves) {
    if (this.#data.unit === "episode") return this.#seek(moves);
    const served = headcount(moves);
    const result = (/** @type {Move} */ { to }) => (to === null ? say`the end` : named(to));
    if (moves.length === 1) {
      const { members } = moves[0];
      return say`One sample${served > 1 ? ", shared by" : " for"} ${this.#who(members)}. It leads to ${result(moves[0])}.`;
    }
    const lead =
      served > moves.length
        ? `One sample for each set, so ${inFull(moves.length)} samples serve ${inFull(served)} policies`
        : `${inFull(served)} policies need ${inFull(served)} samples, with nothing shared`;
    if (moves.length > 2) return say`${lead}.`;
    if (moves[0].to === moves[1].to) return say`${lead}. Both lead to ${result(moves[0])}.`;
    return say`${lead}. They lead to ${listed(moves.map(result))}.`;
  }

  /** With episodes only, each sample must first get to its state. @param {Move[]} moves */
  #seek(moves) {
    const worst = moves.find(({ cut }) => cut) ?? moves.reduce((a, b) => (b.cost > a.cost ? b : a));
    const [state, spent] = [named(worst.state), counted(worst.cost, "episode")];
    if (worst.cut) {
      return worst.cost
        ? say`The oracle gives up: ${spent} in a row missed ${state}.`
        : say`The oracle gives up: ${state} is not in G, so it knows no way there.`;
    }
    if (moves.length === 1)
      return say`For a sample in ${state}, the oracle must get there from the start. That took ${spent}.`;
    return say`${moves.length} samples take ${counted(costOf(moves), "episode")}. The costliest, in ${state}, took ${worst.cost} to get there.`;
  }

  /** @param {Move[]} moves */
  #move(moves) {
    const cut = moves.filter((move) => move.cut).flatMap(({ members }) => members);
    if (cut.length)
      return say`The path of ${this.#who(cut)} is cut short. What is left of it is scored twice: at its worst and at its best.`;
    const arrivals = joined(moves, ({ to }) => to);
    const met = arrivals.find(
      ({ to, members }) =>
        to !== null && moves.every((move) => move.to !== to || move.members.length < members.length),
    );
    const paid = joined(
      moves.filter(({ reward }) => reward),
      ({ reward }) => reward,
    );
    const pay =
      paid.length === 1
        ? say` Reward ${rewardText(paid[0].reward)} goes to ${this.#who(paid[0].members)}.`
        : [];
    if (met?.to) return say`Paths cross: ${this.#who(met.members)} meet in ${named(met.to)}.${pay}`;
    const goes = (/** @type {Move} */ { members, to }) =>
      to === null
        ? say`${this.#who(members, "come")} to the end`
        : say`${this.#who(members, "move")} to ${named(to)}`;
    if (arrivals.length <= 2) return say`So ${clauses(arrivals.map(goes), ", while ")}.${pay}`;
    const ended = arrivals.find(({ to }) => to === null);
    return say`Every policy follows the sample of its set${ended ? say`, and ${goes(ended)}` : ""}.${pay}`;
  }

  /** @param {Move[]} moves */
  #finish(moves) {
    const gains = joined(moves, ({ reward }) => reward);
    const gets = (/** @type {Move} */ { members, reward }) =>
      say`${this.#who(members, "get")} ${reward ? rewardText(reward) : "nothing"}`;
    const last =
      moves.length === 1 ? "One last sample ends" : `${moves.length} last samples, one in each state, end`;
    const burnt = this.#data.unit === "episode" ? ` (${counted(costOf(moves), "episode")} to get there)` : "";
    return say`${last} the round${burnt}${gains.length <= 2 ? say`: ${clauses(gains.map(gets), ", while ")}` : ""}.`;
  }

  /** @param {boolean} steered */
  #done(steered) {
    const { unit, policies } = this.#data;
    const moves = this.#round.flat();
    const [spent, alone] = [costOf(moves), unit === "sample" ? headcount(moves) : policies.length];
    const lead = say`This ${steered ? "hand-chosen " : ""}round took ${named(counted(spent, unit))}`;
    if (unit === "episode") return say`${lead}. Running each policy once takes ${inFull(alone)}.`;
    if (spent === alone) return say`${lead}, and none was shared.`;
    return say`${lead}. Without sharing, the same paths would have taken ${named(inFull(alone))}.`;
  }
}
