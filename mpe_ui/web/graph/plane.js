// Curves and boxes in the plane.

/** @import { Box, Curve, Point } from "./types.js" */

/** @param {Curve} curve @param {number} t @returns {Point} */
export function pointOn([a, b, c, d], t) {
  const s = 1 - t;
  const [wa, wb, wc, wd] = [s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t];
  return { x: wa * a.x + wb * b.x + wc * c.x + wd * d.x, y: wa * a.y + wb * b.y + wc * c.y + wd * d.y };
}

/** @param {Curve} curve */
export function pathOf(curve) {
  const [a, b, c, d] = curve.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`);
  return `M${a}C${b} ${c} ${d}`;
}

/** @param {Point} centre @param {number} width @param {number} height @returns {Box} */
export function boxAround({ x, y }, width, height) {
  return { left: x - width / 2, right: x + width / 2, top: y - height / 2, bottom: y + height / 2 };
}

/** @param {Box} a @param {Box} b */
export function meet(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** @param {Box[]} boxes @returns {Box} */
export function unionOf(boxes) {
  const union = { ...(boxes[0] ?? boxAround({ x: 0, y: 0 }, 80, 80)) };
  for (const box of boxes) {
    union.left = Math.min(union.left, box.left);
    union.right = Math.max(union.right, box.right);
    union.top = Math.min(union.top, box.top);
    union.bottom = Math.max(union.bottom, box.bottom);
  }
  return union;
}
