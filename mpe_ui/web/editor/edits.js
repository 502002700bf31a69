// The edits that the browser sends. A test holds these types equal to the classes of mpe_core.scenario.edits.

/**
 * @typedef {{kind: "AddState", layer: number, name: string, y?: number, row?: number}
 *   | {kind: "MoveState", state: string, y: number}
 *   | {kind: "SetLayer", state: string, text: string}
 *   | {kind: "RenameState", state: string, name: string}
 *   | {kind: "SetEndingReward", state: string, text: string}
 *   | {kind: "DeleteState", state: string}
 *   | {kind: "Tidy"}
 *   | {kind: "AddAction", state: string, action: string, to: string | null, y?: number, row?: number}
 *   | {kind: "RenameAction", state: string, action: string, name: string}
 *   | {kind: "DeleteAction", state: string, action: string}
 *   | {kind: "AddOutcome", state: string, action: string, to: string | null, y?: number, row?: number}
 *   | {kind: "SetChance", state: string, action: string, index: number, to: string | null, text: string}
 *   | {kind: "SetReward", state: string, action: string, index: number, to: string | null, text: string}
 *   | {kind: "Redirect", state: string, action: string, index: number, to: string | null, target: string | null, create?: boolean}
 *   | {kind: "DeleteOutcome", state: string, action: string, index: number, to: string | null}
 *   | {kind: "Rescale", state: string, action: string}
 *   | {kind: "AddRows", rows: string[][]}
 *   | {kind: "InsertLayer", layer: number}
 *   | {kind: "CopyLayer", layer: number}
 *   | {kind: "RemoveLayer", layer: number}
 *   | {kind: "AddPolicy", name: string, like?: string}
 *   | {kind: "RenamePolicy", policy: string, name: string}
 *   | {kind: "RemovePolicy", policy: string}
 *   | {kind: "Choose", policy: string, state: string, action: string, mix?: boolean, every_step?: boolean}
 *   | {kind: "SetMix", policy: string, state: string, chances: [string, string][], every_step?: boolean}
 *   | {kind: "RepairChoice", policy: string, state: string}
 *   | {kind: "CompletePolicies"}
 *   | {kind: "Paint", cells: [number, number][], tile: string}
 *   | {kind: "SetGrid", field: string, text: string}
 * } DocumentEdit
 */

/**
 * What mpe_ui/state/edit_queue.py does itself.
 * @typedef {{kind: "Undo"} | {kind: "Redo"}
 *   | {kind: "ApplyText", text: string} | {kind: "DiscardText"}
 *   | {kind: "Pick", policy: string} | {kind: "Look", layer: number, row: number} | {kind: "Find", text: string}
 * } Command
 *
 * @typedef {DocumentEdit | Command} Edit
 */

export {};
