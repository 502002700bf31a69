// A large drawing is shown in part, at a size that can be read and worked on.

/** @import { Draft } from "./types.js" */
/** @import { Camera } from "../graph/camera.js" */
/** @import { Point } from "../graph/types.js" */

// A drawing that would fit only below the first zoom opens at the second, where names can be read.
const [ILLEGIBLE, LEGIBLE] = [0.5, 0.72];
// Layers whose marks are below the first size are spread out until they have the second.
const [CROWDED, ROOMY] = [0.6, 0.9];

/** @param {Draft} scene */
export function spreadFor({ states }) {
  const smallest = Math.min(...states.map(({ size = 1 }) => size));
  return smallest < CROWDED ? ROOMY / smallest : 1;
}

/** The layout shrinks a crowded layer to keep it in view. Work on it needs marks that can be hit.
 * @param {Draft} scene @param {number} spread @returns {Draft} */
export function spreadOut(scene, spread) {
  const states = scene.states.map((state) => {
    const growth = Math.min(spread, 1 / (state.size ?? 1));
    return { ...state, y: state.y * spread, size: (state.size ?? 1) * growth, gap: state.gap && state.gap * growth };
  });
  return { ...scene, states };
}

/** @param {Camera} camera Just fitted. */
export function openLegibly(camera) {
  if (camera.scale <= ILLEGIBLE) bring(camera, { x: camera.bounds.left, y: 0 }, camera.margin);
}

/** To the middle height, at a zoom that can be read.
 * @param {Camera} camera @param {Point} point @param {number} x In pixels from the left. */
export function bring(camera, point, x) {
  camera.zoomBy(Math.max(LEGIBLE / camera.scale, 1));
  const at = camera.toHost(point);
  camera.panBy(x - at.x, camera.height / 2 - at.y);
}
