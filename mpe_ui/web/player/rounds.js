// A round as moves, and as the list of beats that the animation goes through.

/** @import { Beat, Move, PlayerData, Round } from "./types.js" */

/** @param {PlayerData} data @param {Round} round @returns {Move[][]} */
export function movesOf(data, round) {
  return round.map((layer) =>
    layer.map(([outcome, members, cost]) => ({ ...data.outcomes[outcome], members, cost })),
  );
}

/** The beats of rounds that are shown together. @param {Move[][][]} rounds @returns {Beat[]} */
export function beatsOf(rounds) {
  const depth = Math.max(...rounds.map((round) => round.length));
  /** @type {Beat[]} */
  const beats = [{ kind: "start", layer: 0 }];
  for (let layer = 0; layer < depth; layer++) {
    const ending = rounds.every((round) => (round[layer] ?? []).every(({ ends, cut }) => ends && !cut));
    for (const kind of /** @type {Beat["kind"][]} */ (ending ? ["finish"] : ["act", "draw", "move"])) {
      beats.push({ kind, layer });
    }
  }
  return [...beats, { kind: "done", layer: depth - 1 }];
}

/** The layers whose draws have been made by this beat. @param {Move[][]} round @param {Beat} beat */
export function drawnBy(round, { kind, layer }) {
  return round.slice(0, kind === "start" || kind === "act" ? layer : layer + 1);
}

/** @param {Move[]} moves */
export function costOf(moves) {
  return moves.reduce((sum, { cost }) => sum + cost, 0);
}

/** @param {Move[]} moves */
export function headcount(moves) {
  return moves.reduce((sum, { members }) => sum + members.length, 0);
}

/** Moves that agree in `key`, joined into one.
 * @param {Move[]} moves @param {(move: Move) => unknown} key @returns {Move[]} */
export function joined(moves, key) {
  /** @type {Map<string, Move>} */
  const groups = new Map();
  for (const move of moves) {
    const name = JSON.stringify(key(move));
    const { members = [], cost = 0 } = groups.get(name) ?? {};
    groups.set(name, { ...move, members: members.concat(move.members), cost: cost + move.cost });
  }
  for (const { members } of groups.values()) members.sort((a, b) => a - b);
  return [...groups.values()];
}

/** The policies that play the same pair. @param {Move[]} moves */
export function setsOf(moves) {
  return joined(moves, ({ state, action }) => [state, action]);
}
