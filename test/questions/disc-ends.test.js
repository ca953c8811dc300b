import t from 'tap';
import { Asker } from '../support/asking.js';
import { at } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';

// A wall whose corner is at (5.5, 4.5).
const ROWS = [...Array(5).fill('............'), ...Array(5).fill('......######')];
const RADIANS = Math.PI / 180;
const roundCorner = (degrees, distance) =>
  at(5.5 - distance * Math.cos(degrees * RADIANS), 4.5 - distance * Math.sin(degrees * RADIANS));

/** Between two points at one distance from the corner: the straight line, or else two tangents and the arc between. */
function shortestRound(degrees, distance, radius) {
  const arc = degrees * RADIANS - 2 * Math.acos(radius / distance);
  if (arc <= 0) return 2 * distance * Math.sin((degrees * RADIANS) / 2);
  return 2 * Math.sqrt(distance ** 2 - radius ** 2) + radius * arc;
}

const isWithinOnePercent = (cost, shortest) => cost >= shortest - 1e-9 && cost <= 1.01 * shortest + 1e-9;

t.test('a disc that starts or ends hard by a corner is within 1% of the shortest line', async (t) => {
  const traveller = { moves: 'any', radius: 2 };
  const asker = new Asker(drawnMap(ROWS));
  const angles = [0, 1, 7.5, 9, 14, 16, 44, 89];
  for (const method of ['the graph', 'labels']) {
    const faults = [];
    for (const distance of [2, 2.004, 2.016]) {
      const points = angles.map((angle) => roundCorner(angle, distance));
      const { costs } = asker.ask('matrix', { sources: points, targets: points, ...traveller });
      for (const [row, from] of points.entries()) {
        for (const [column, to] of points.entries()) {
          const { cost, length, path } = asker.ask('route', { from, to, ...traveller });
          const shortest = shortestRound(Math.abs(angles[row] - angles[column]), distance, 2);
          const isRight = [cost, length, costs[row][column]].every((found) => isWithinOnePercent(found, shortest));
          const isClear = row === column || asker.ask('check', { points: path, ...traveller }).clear;
          if (!isRight || !isClear) faults.push({ from, to, cost, shortest, isClear });
        }
      }
    }
    t.same(faults.slice(0, 2), [], method);
    asker.index();
  }
});

t.test('a disc takes a link that starts hard by a corner', async (t) => {
  const link = { name: 'lift', from: at(4, 4), to: at(9, 2), cost: 0, oneWay: true, active: true, units: 'cells' };
  const radius = Math.hypot(1.5, 0.5);
  const asker = new Asker(drawnMap(ROWS, { links: [link] }));
  const from = roundCorner(1, radius);
  const shortest = radius * (Math.atan2(0.5, 1.5) - RADIANS);
  for (const method of ['the graph', 'labels']) {
    const { cost, path, linksUsed } = asker.ask('route', { from, to: link.to, moves: 'any', radius });
    t.ok(isWithinOnePercent(cost, shortest), `${method}: ${cost}`);
    t.same(path[linksUsed[0].pathIndex], link.from);
    asker.index();
  }
});

t.test('far from the origin, a disc that touches a wall can leave it', async (t) => {
  const frame = { cellSize: 0.05, origin: at(500_000, 5_400_000), yaw: 0.3, yAxis: 'down' };
  const asker = new Asker(drawnMap(ROWS, { frame }));
  const inWorld = ({ x, y }) =>
    at(
      frame.origin.x + 0.05 * ((x + 0.5) * Math.cos(0.3) - (y + 0.5) * Math.sin(0.3)),
      frame.origin.y + 0.05 * ((x + 0.5) * Math.sin(0.3) + (y + 0.5) * Math.cos(0.3)),
    );
  const radius = Math.SQRT2;
  const traveller = { moves: 'any', units: 'world', radius: 0.05 * radius };
  for (let y = 5; y < 8; y += 0.4) {
    const { cost, path } = asker.ask('route', {
      from: inWorld(at(5.5 - radius, y)),
      to: inWorld(at(2, y)),
      ...traveller,
    });
    t.same([(cost / 0.05).toFixed(5), path?.length], [(3.5 - radius).toFixed(5), 2]);
  }
});
