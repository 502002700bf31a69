// Curves, boxes and stacks in the plane.

/** @import { Box, Curve, Point } from "./types.js" */

const SAMPLES = 12;
/** @type {WeakMap<Curve, (Point & {far: number})[]>} */
const polylines = new WeakMap();

/** Points close together on a curve, each with how far along it is. @param {Curve} curve */
export function polylineOf(curve) {
  const known = polylines.get(curve);
  if (known) return known;
  const points = [{ x: curve[0].x, y: curve[0].y, far: 0 }];
  for (let first = 0; first + 3 < curve.length; first += 3) {
    const [a, b, c, d] = curve.slice(first, first + 4);
    for (let sample = 1; sample <= SAMPLES; sample++) {
      const [t, s] = [sample / SAMPLES, 1 - sample / SAMPLES];
      const [wa, wb, wc, wd] = [s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t];
      const [x, y] = [wa * a.x + wb * b.x + wc * c.x + wd * d.x, wa * a.y + wb * b.y + wc * c.y + wd * d.y];
      const last = points[points.length - 1];
      const step = Math.hypot(x - last.x, y - last.y);
      if (step > 0.01) points.push({ x, y, far: last.far + step });
    }
  }
  polylines.set(curve, points);
  return points;
}

/** @param {Curve} curve @param {number} share Of its length. @returns {Point} */
export function pointOn(curve, share) {
  const points = polylineOf(curve);
  const far = Math.min(share, 1) * points[points.length - 1].far;
  const index = points.findIndex((point) => point.far >= far);
  const [a, b] = [points[index - 1], points[index]];
  return a ? between(a, b, (far - a.far) / (b.far - a.far)) : b;
}

/** @param {Point} a @param {Point} b @param {number} share @returns {Point} */
export function between(a, b, share) {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

/** @param {Curve} curve @param {Point} point */
export function distanceTo(curve, { x, y }) {
  const points = polylineOf(curve);
  const distances = points.slice(1).map((b, index) => {
    const a = points[index];
    const share = ((x - a.x) * (b.x - a.x) + (y - a.y) * (b.y - a.y)) / (b.far - a.far) ** 2;
    const nearest = between(a, b, Math.min(Math.max(share, 0), 1));
    return Math.hypot(nearest.x - x, nearest.y - y);
  });
  return Math.min(...distances);
}

/** @param {Curve} curve */
export function pathOf(curve) {
  const [first, ...rest] = curve.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`);
  return `M${first}C${rest.join(" ")}`;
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

/**
 * Places on a line, near the wanted ones and in their order, at which no two items overlap. They stay
 * between `low` and `high` if there is room, and stick out evenly if there is not.
 * @param {{at: number, before: number, after: number}[]} items Sorted by `at`.
 */
export function stacked(items, low = -Infinity, high = Infinity) {
  if (!items.length) return [];
  const last = items.length - 1;
  const apart = (/** @type {number} */ i) => items[i - 1].after + items[i].before;
  const pushedOn = (/** @type {number[]} */ places, least = -Infinity) =>
    places.map((at, i) => (least = Math.max(at, i ? least + apart(i) : least + items[0].before)));
  const pushedBack = (/** @type {number[]} */ places, most = Infinity) =>
    places
      .toReversed()
      .map((at, i) => (most = Math.min(at, i ? most - apart(last - i + 1) : most - items[last].after)))
      .reverse();
  const wanted = items.map(({ at }) => at);
  const back = pushedBack(wanted);
  const even = pushedOn(wanted).map((at, i) => (at + back[i]) / 2);
  const excess = Math.max(total(items.map(({ before, after }) => before + after)) - (high - low), 0);
  return pushedBack(pushedOn(even, low - excess / 2), high + excess / 2);
}

/** @param {number[]} numbers */
export function total(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0);
}

/** The greatest, or 0. @param {number[]} numbers */
export function most(numbers) {
  return numbers.reduce((greatest, number) => Math.max(greatest, number), 0);
}
