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
 * @property {string} [tone] Its arrows have it too.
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
 * @typedef {{width: number, height: number}} Extent
 * @typedef {Point[]} Curve Cubic Bézier curves, end to end: a point, and three more for each curve.
 * @typedef {Extent & {text: string, size: number}} Lettering A label that has no place yet.
 * @typedef {Point & {text: string, size: number, box: Box}} Label Centred on its point.
 * @typedef {{group: Extent, set: Extent, die: number}} Pieces The room that the player's pieces need: tokens
 *   on a state, an active set with its die on a stem, and a die alone.
 * @typedef {{family: string, down?: boolean, short?: boolean, pieces?: Pieces}} Form The font, whether the
 *   layers run down the page, and whether they are made short at the cost of breadth. Then tokens stand in two
 *   rows or, where there are no pieces, actions' names head their rows.
 * @typedef {{state: string, action?: string, index?: number}} Address Of a state, an action or an outcome.
 * @typedef {Point & Partial<Address> & {kind: "state" | "action" | "outcome" | "layer", layer: number,
 *   part?: "name" | "p" | "reward"}} Hit
 *
 * @typedef {Point & {state: SceneState, size: number, radius: number, ends: boolean, squeezed: boolean,
 *   head?: number, actions: ActionShape[], name: Label, reward?: Label, note?: Label}} StateShape
 *   `head` is the length of the arrowhead, if an arrow comes in.
 * @typedef {Point & {action: SceneAction, from: StateShape, size: number, side: number, stem: Curve,
 *   arrows: ArrowShape[], name?: Label, more?: Label}} ActionShape
 * @typedef {{outcome: SceneOutcome, from: ActionShape, target?: StateShape, curve: Curve,
 *   kind: "inner" | "end" | "onward" | "dangling", p?: Label, reward?: Label}} ArrowShape
 * @typedef {{states: Map<string, StateShape>, actions: ActionShape[], arrows: ArrowShape[],
 *   bounds: Box, down: boolean, short?: boolean}} Shapes
 */

export {};
