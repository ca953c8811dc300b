// Holds plans for discs to the contract, slowly and plainly. It shares no code with the engine or its validator.
import assert from 'node:assert/strict';
import { Oracle } from './oracle.js';
import {
  distance,
  distanceToSegment,
  dot,
  entersPolygon,
  gapToPolygon,
  minus,
  shareInside,
} from './oracle-geometry.js';

const SLACK = 1e-6;

export function positionAt(path, t) {
  const next = path.findIndex((point) => point.t > t);
  if (next <= 0) return path.at(next);
  const [from, to] = [path[next - 1], path[next]];
  const share = (t - from.t) / (to.t - from.t);
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

/** The least distance between the centres on two timed paths, from 0 on. */
export function closestApproach(one, other) {
  const times = [0, ...[...one, ...other].map(({ t }) => t).filter((t) => t > 0)].sort((a, b) => a - b);
  const offsets = times.map((t) => minus(positionAt(one, t), positionAt(other, t)));
  return Math.min(...offsets.map((offset, at) => distanceToSegment({ x: 0, y: 0 }, offsets[at - 1] ?? offset, offset)));
}

/** Throws unless an answer is a plan for the request. `world` is as `Oracle` takes it. */
export function judgeDiscs(world, request, answer) {
  assert.equal(answer.status, 'found');
  const grid = new Oracle(world, { ...request, radius: 0, moves: 4 });
  const discs = request.agents.map((agent, index) => ({
    radius: request.radius,
    speed: request.speed ?? 1,
    ...agent,
    ...answer.agents[index],
  }));
  for (const [index, disc] of discs.entries()) {
    judgeErrand(disc, request.goals, `agent ${index}`);
    for (const [at, to] of disc.path.entries())
      judgeMove(grid, disc, disc.path[at - 1] ?? to, to, `agent ${index}, point ${at}`);
    for (const other of [...discs.slice(0, index), ...(request.reserved ?? [])]) {
      const reach = disc.radius + (other.radius ?? request.radius);
      assert.ok(closestApproach(disc.path, other.path) > reach - SLACK * grid.scale, `agent ${index} collides`);
    }
  }
  const cost = discs.reduce((sum, { arrival }) => sum + (arrival ?? 0), 0);
  assert.ok(Math.abs(answer.cost - cost) < SLACK && answer.lowerBound <= cost + SLACK, 'the totals are wrong');
}

function judgeErrand({ from, to, via = [], goal, status, arrival, path }, goals, who) {
  assert.deepEqual(path[0], { ...from, t: 0 }, `${who} starts elsewhere`);
  if (status !== 'found') return;
  const { x, y, t } = path.at(-1);
  assert.deepEqual({ x, y, t }, { ...(to ?? goals[goal]), t: arrival }, `${who} ends elsewhere`);
  let free = 0;
  for (const stop of via) {
    const { at = stop, dwell = 0 } = stop;
    const stays = (since) =>
      [since, since + dwell / 2, since + dwell].every((time) => distance(positionAt(path, time), at) < SLACK);
    const since = [free, ...path.map((point) => point.t)].find((time) => time >= free && stays(time));
    assert.ok(since + dwell <= arrival + SLACK, `${who} misses a stop`);
    free = since + dwell;
  }
}

function judgeMove(grid, { radius, speed }, from, to, who) {
  assert.ok(from === to || to.t > from.t, `${who} goes back in time`);
  const [a, b] = [from, to].map((point) => grid.onPlane(point));
  const reach = radius / grid.scale;
  const isNear = ({ center }) => distanceToSegment(center, a, b) < reach + 1;
  const touches = ({ corners }) => entersPolygon(a, b, corners) || gapToPolygon(a, b, corners) < reach - SLACK;
  assert.ok(!grid.walls.some((wall) => isNear(wall) && touches(wall)), `${who} touches a wall`);
  const isInTime = (cost) => cost * (distance(a, b) - SLACK) * grid.scale <= speed * (to.t - from.t);
  assert.ok(isInTime(1), `${who} is too fast`);
  for (const { cost, directions } of grid.cells.filter(
    (cell) => isNear(cell) && shareInside(a, b, cell.corners, SLACK) > 0,
  )) {
    assert.ok(isInTime(cost), `${who} is too fast for the ground`);
    assert.ok(
      directions.every((way) => dot(way, minus(b, a)) > -SLACK),
      `${who} goes against a one-way zone`,
    );
  }
}

/**
 * Lets agents set off and arrive in a random order, bound by nothing but `after`, with some far slower than others. One
 * that is under way may be anywhere on its move. Throws if two could touch, or if they deadlock.
 */
export function runLate(request, answer, random) {
  const robots = answer.agents.map(({ path }, agent) => ({
    path,
    radius: request.agents[agent].radius ?? request.radius,
    reached: 0,
    bound: 0,
    haste: random() ** 6,
  }));
  const canAct = ({ path, reached, bound }) =>
    bound > reached ||
    (path[reached + 1] && (path[reached + 1].after ?? []).every(({ agent, point }) => robots[agent].reached >= point));
  for (let ready = robots.filter(canAct); ready.length > 0; ready = robots.filter(canAct)) {
    const bids = ready.map(({ haste }) => haste * random());
    const robot = ready[bids.indexOf(Math.max(...bids))];
    if (robot.bound > robot.reached) robot.reached++;
    else robot.bound++;
    for (const other of robots.filter((each) => each !== robot))
      assert.ok(gapBetween(robot, other) > robot.radius + other.radius - SLACK, 'two that run late can collide');
  }
  assert.ok(
    robots.every(({ path, reached }) => reached === path.length - 1),
    'the agents deadlock',
  );
}

/** Distance from a segment is convex along another, so a ternary search finds its least. */
function gapBetween(one, other) {
  const [from, to] = [one.path[one.reached], one.path[one.bound]];
  const gapAt = (share) =>
    distanceToSegment(
      { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) },
      other.path[other.reached],
      other.path[other.bound],
    );
  let [low, high] = [0, 1];
  while (from !== to && high - low > 1e-4) {
    const third = (high - low) / 3;
    if (gapAt(low + third) < gapAt(high - third)) high -= third;
    else low += third;
  }
  return gapAt(low);
}
