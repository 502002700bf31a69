// What the rollout player is given (by mpe_ui/graph/player_data.py) and what it derives.

/** @import { Scene } from "../graph/types.js" */
/** @import { MapData } from "../map/types.js" */
/** @import { Spots } from "./spots.js" */

/**
 * @typedef {object} PlayerData A recording, ready to play.
 * @property {string} id Changes when the recording does.
 * @property {string} title
 * @property {number} seed
 * @property {Scene} scene
 * @property {MapData | null} map
 * @property {Policy[]} policies
 * @property {number[]} distinct The first of each group of equal policies. Intervals are listed for these.
 * @property {number} horizon
 * @property {"sample" | "episode"} unit What a round's cost counts.
 * @property {{value: number, exact: boolean}} disagreement
 * @property {number} separateCost The mean cost of one episode of each policy.
 * @property {number} delta
 * @property {[number, number]} range Of the returns.
 * @property {Outcome[]} outcomes Every outcome that the recording takes.
 * @property {KeptRound[]} kept
 *
 * @typedef {{name: string, tag: string, colour: string, twin: number, value: number}} Policy
 * @typedef {{state: string, action: string, index: number, to: string | null, reward: number, ends: boolean,
 *   cut: boolean}} Outcome `ends` marks a state drawn as an end, and `cut` an oracle that gave up.
 * @typedef {[outcome: number, members: number[], cost: number][][]} Round By layer.
 * @typedef {[estimate: number[], low: number[], high: number[]]} Intervals
 * @typedef {{rounds: number, meanCost: number, intervals: Intervals, separateIntervals: Intervals | null}} Statistics
 * @typedef {{number: number, coupled: Round, separate: Round, before: Statistics | null, after: Statistics}} KeptRound
 *   `before` is given if the round before it was not kept.
 *
 * @typedef {{request: string, index: number, choices: [state: string, action: string, index: number][],
 *   round: Round}} Steered A kept round, run again with outcomes chosen by hand.
 *
 * @typedef {object} Show What the component is given.
 * @property {PlayerData} data
 * @property {"full" | "compact" | "pseudocode"} form
 * @property {boolean} projector
 * @property {boolean} [independent] Whether separate rollouts are shown at first.
 * @property {boolean} keys Whether the player takes the page's arrow and clicker keys.
 * @property {Steered | null} [steered]
 */

/**
 * @typedef {Outcome & {members: number[], cost: number}} Move
 * @typedef {{kind: "start" | "act" | "draw" | "move" | "finish" | "done", layer: number}} Beat
 *   One step of the animation. "finish" stands for a whole layer in which every policy is in an end state.
 * @typedef {{data: PlayerData, index: number, beat: Beat, rounds: Move[][][], steered: boolean}} Moment
 *   `rounds` are the coupled one and, if it is shown, the separate one.
 * @typedef {{pointed: number | null, picked: number | null}} Tracing A policy that is pointed at goes first.
 * @typedef {{spots: Spots, traced: number | null}} Stage What a lane's tokens and trails share.
 * @typedef {(name: "steering" | "window", value: unknown) => void} Ask Passes a request to Python.
 */

export {};
