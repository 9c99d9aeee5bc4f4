/** The shapes of links' arcs, and the places of their labels. No DOM. */
export type Spot = readonly [x: number, y: number];
/** A cubic Bézier curve. */
export type Curve = readonly [Spot, Spot, Spot, Spot];

/** Of a mention: across its words, and from their top down to the foot of its tag. */
export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

const BEND = 16; // pixels, as are these
const HIGHEST = 30;
const HEAD = 7;

export const centreOf = ({ left, right }: Box) => (left + right) / 2;

/** Off the middle and towards the other end, so that the arcs at one mention fan out. */
function footOn(box: Box, other: Box): number {
  const [reach, away] = [(box.right - box.left) * 0.4, centreOf(other) - centreOf(box)];
  return centreOf(box) + (reach * away) / (Math.abs(away) + 200);
}

/** Within a row it goes over the words. Between rows it joins the two sides that face each other. */
export function curveBetween(from: Box, to: Box): Curve {
  let [x0, x1] = [footOn(from, to), footOn(to, from)];
  if (Math.abs(from.top - to.top) < 1) {
    if (Math.abs(x1 - x0) < BEND) [x0, x1] = [x0 - BEND / 2, x0 + BEND / 2];
    const peak = from.top - Math.min(BEND + Math.abs(x1 - x0) / 30, HIGHEST);
    const lean = (x1 - x0) / 20;
    // prettier-ignore
    return [[x0, from.top], [x0 + lean, peak], [x1 - lean, peak], [x1, to.top]];
  }
  const isDown = to.top > from.top;
  const [y0, y1] = isDown ? [from.bottom, to.top] : [from.top, to.bottom];
  const bend = Math.max(Math.abs(y1 - y0) / 2, 1.5 * BEND) * (isDown ? 1 : -1);
  // prettier-ignore
  return [[x0, y0], [x0, y0 + bend], [x1, y1 - bend], [x1, y1]];
}

export function spotOn([a, b, c, d]: Curve, t: number): Spot {
  const s = 1 - t;
  const along = (i: 0 | 1) =>
    s ** 3 * a[i] + 3 * s * s * t * b[i] + 3 * s * t * t * c[i] + t ** 3 * d[i];
  return [along(0), along(1)];
}

const spelled = (spots: readonly Spot[]) => spots.map((x) => x.map(Math.round).join()).join(" ");

export const pathOf = ([start, ...rest]: Curve) => `M${spelled([start])} C${spelled(rest)}`;

/** The corners of the arrowhead at a curve's end. */
export function headOf(curve: Curve): string {
  const [x, y] = curve[3];
  const distance = ([a, b]: Spot) => Math.hypot(x - a, y - b);
  const before = [0.99, 0.98, 0.96, 0.93, 0.9, 0.8, 0.6].map((t) => spotOn(curve, t));
  const [a, b] = before.find((spot) => distance(spot) >= HEAD) ?? curve[0];
  const angle = Math.atan2(b - y, a - x);
  const corner = (turn: number): Spot => [
    x + HEAD * Math.cos(angle + turn),
    y + HEAD * Math.sin(angle + turn),
  ];
  return spelled([[x, y], corner(0.5), corner(-0.5)]);
}

const shared = (a: Box, b: Box) =>
  Math.max(Math.min(a.right, b.right) - Math.max(a.left, b.left), 0) *
  Math.max(Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top), 0);

export interface Obstacle extends Box {
  /** How much it matters if it is covered. */
  weight: number;
}

/** A label's box on its curve and within `bounds`, where it covers least and is near the middle. */
export function labelOn(curve: Curve, size: Spot, bounds: Box, obstacles: readonly Obstacle[]) {
  const [width, height] = size;
  const boxAt = (t: number, lift: number): Box => {
    const [x, y] = spotOn(curve, t);
    const left = Math.max(Math.min(x - width / 2, bounds.right - width), bounds.left);
    const top = Math.max(Math.min(y - height / 2 - lift, bounds.bottom - height), bounds.top);
    return { left, top, right: left + width, bottom: top + height };
  };
  let [best, least] = [boxAt(0.5, 0), Infinity];
  for (const lift of [0, height / 2, -height / 2]) {
    for (const t of [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82]) {
      const box = boxAt(t, lift);
      const cost = obstacles.reduce((sum, other) => sum + shared(box, other) * other.weight, 0);
      if (cost === 0) return box;
      if (cost < least) [best, least] = [box, cost];
    }
  }
  return best;
}

/** The curve runs through the box, or close by it. */
export function passes(curve: Curve, { left, right, top, bottom }: Box): boolean {
  for (let t = 0; t < 1; t += 0.02) {
    const [x, y] = spotOn(curve, t);
    if (left <= x && x <= right && top - 2 <= y && y <= bottom + 2) return true;
  }
  return false;
}
