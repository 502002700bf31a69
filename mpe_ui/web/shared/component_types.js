/**
 * What Streamlit hands to a component's default export, at mounting and at each change of its data.
 * @template Data
 * @typedef {object} Mount
 * @property {Data} data
 * @property {string} key
 * @property {HTMLElement | ShadowRoot} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

export {};
