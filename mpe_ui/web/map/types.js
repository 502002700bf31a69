// What the map is given, by mpe_ui/graph/map_data.py. Cells are numbered row by row, and the directions
// are left, down, right and up, from 0.

/**
 * @typedef {object} MapData
 * @property {string} tiles A letter for each cell.
 * @property {number} width
 * @property {number} height
 * @property {number} horizon
 * @property {number | string} slip
 * @property {number} step The reward of an ordinary move.
 * @property {number} goal
 * @property {number} fall
 * @property {string[]} actions By direction.
 * @property {MapOutcome[][][]} outcomes By cell and by direction, in the document's order.
 *
 * @typedef {{p: string, ways: [direction: number, to: number][]}} MapOutcome
 *   It has several ways where an import has added up outcomes that are alike.
 */

export {};
