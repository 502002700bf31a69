// What the renderer is given (by mpe_ui/graph/scene.py) and what it derives. Names are values, never keys,
// because JavaScript reorders keys that look like integers.

/**
 * @typedef {object} Scene
 * @property {number} layers How many the whole document has.
 * @property {SceneWindow} window
 * @property {SceneState[]} states
 *
 * @typedef {object} SceneWindow The part of the document that the scene holds.
 * @property {number} layer
 * @property {number} lastLayer
 * @property {number} row
 * @property {number} lastRow
 * @property {number} rows In its tallest layer.
 * @property {boolean} whole
 *
 * @typedef {object} SceneState
 * @property {string} name
 * @property {number} layer
 * @property {number} y
 * @property {SceneAction[]} actions
 * @property {number} [size] Of its marks; below 1 in a crowded layer.
 * @property {number} [gap] Between its actions.
 * @property {boolean} [ends] Drawn as an end of the episode, without its action.
 * @property {string} [tone] Extra CSS classes.
 * @property {string} [colour] Its fill, behind its tag.
 * @property {string} [tag]
 * @property {string} [note] Written under it.
 *
 * @typedef {object} SceneAction
 * @property {string} name
 * @property {SceneOutcome[]} outcomes
 * @property {number} [pair] Its number among all the document's state-action pairs.
 * @property {number} [more] How many of its outcomes lie outside the window.
 * @property {number} [heat] From 0 to 1.
 * @property {string} [colour]
 * @property {string} [tone]
 *
 * @typedef {object} SceneOutcome
 * @property {number} index In its action's list in the document.
 * @property {string | null} to
 * @property {string} p
 * @property {number} reward
 * @property {string} [tone]
 */

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 * @typedef {[Point, Point, Point, Point]} Curve A cubic Bézier curve.
 * @typedef {Point & {text: string, size: number, box: Box}} Label Centred on its point.
 * @typedef {{state: string, action?: string, index?: number}} Address Of a state, an action or an outcome.
 * @typedef {Point & Partial<Address> & {kind: "state" | "action" | "outcome" | "layer", layer: number,
 *   part?: "name" | "p" | "reward"}} Hit
 *
 * @typedef {Point & {state: SceneState, size: number, radius: number, ends: boolean, entered: boolean,
 *   actions: ActionShape[], name: Label, reward?: Label, tag?: Label, note?: Label}} StateShape
 * @typedef {Point & {action: SceneAction, from: StateShape, size: number, stem: Curve,
 *   arrows: ArrowShape[], name?: Label}} ActionShape
 * @typedef {{outcome: SceneOutcome, from: ActionShape, target?: StateShape, curve: Curve,
 *   kind: "inner" | "end" | "onward" | "dangling", p?: Label, reward?: Label,
 *   crossedBy?: ArrowShape[]}} ArrowShape
 * @typedef {{states: Map<string, StateShape>, actions: ActionShape[], arrows: ArrowShape[],
 *   bounds: Box}} Shapes
 */

export {};
