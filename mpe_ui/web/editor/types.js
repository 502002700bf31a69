// What mpe_ui/editor/ sends to the Draw and Policies components, and what they send back.

/** @import { Edit } from "./edits.js" */
/** @import { Address, Scene, SceneAction, SceneOutcome, SceneState } from "../graph/types.js" */
/** @import { MapData } from "../map/types.js" */

/**
 * @typedef {SceneOutcome & {shares?: boolean}} EditedOutcome It shares if the user has not set its probability.
 * @typedef {Omit<SceneAction, "outcomes"> & {outcomes: EditedOutcome[], chance?: string}} EditedAction
 *   `chance` is the probability that the picked policy plays it, if it does.
 * @typedef {Omit<SceneState, "actions"> & {actions: EditedAction[]}} EditedState
 * @typedef {Omit<Scene, "states"> & {states: EditedState[]}} EditedScene
 *
 * @typedef {Address & {brief: string, message: string, remedies: {label: string, edit: Edit}[]}} Problem
 *
 * @typedef {object} Common
 * @property {number} ack The last edit that the data includes.
 * @property {string} drawing Changes when another scenario is opened.
 * @property {{number: number, text: string, refused: boolean}} notice
 * @property {Address & {number: number} | null} sought What to select and bring into view, once.
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {boolean} projector
 * @property {Problem[]} problems
 *
 * @typedef {Common & {scene: EditedScene, nextState: number, title: string}} DrawData
 * @typedef {Common & {scene: EditedScene, refusals: [number, string][]}} TableData
 * @typedef {Common & {map: MapData}} PaintData
 * @typedef {Common & {text: string, fault: string, line: number | null}} SourceData
 *
 * @typedef {{name: string, colour: string, value: string}} Listed
 * @typedef {{name: string, actions: string[], cells: [string, string][][]}} GridRow
 *   A cell lists the actions that its policy plays, each with its probability.
 * @typedef {{policies: string[], rows: GridRow[]}} Grid
 * @typedef {{map: MapData, choices: number[][], cells: [step: number, choice: number, visits: number][][]}} ArrowData
 *   A choice is a probability for each direction. A cell lists the steps at which it can be reached.
 * @typedef {Common & {policies: Listed[], picked: string | null, colours: string[], decides: boolean,
 *   unrolled: boolean, scene: EditedScene | null, grid: Grid | null, field: ArrowData | null}} PolicyData
 *
 * @typedef {(picked: Listed | undefined, policies: Listed[]) => void} PolicyView Draws the map, the graph or the grid.
 * @typedef {{mix: boolean, every_step: boolean}} ClickMode How a click on an action is taken.
 *
 * @typedef {object} Field
 * @property {string} label
 * @property {string} value
 * @property {string} [placeholder]
 * @property {boolean} [numeric]
 * @property {string[]} [options] Makes it a list; `value` is then the chosen option's position.
 * @property {string} [confirm] The label of a button that commits it.
 * @property {(value: string) => void} commit
 *
 * @typedef {{label: string, act: () => void, danger?: boolean}} Button
 * @typedef {{title: string, fields: Field[], buttons: Button[], help?: string, problems?: Problem[]}} CardSpec
 */

export {};
