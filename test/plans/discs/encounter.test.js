import t from 'tap';
import { canMeet, Span } from '#src/plans/discs/encounter.js';
import { distanceToSegment } from '../../support/oracle-geometry.js';
import { RandomWorld, seeds } from '../../support/random-world.js';

const placeOf = ({ from, speedX, speedY }, time) => ({ x: from.x + speedX * time, y: from.y + speedY * time });

/** The least distance while both motions last, if one's own starts `lag` after the other's. */
function gapAt(own, other, lag) {
  const times = [Math.max(lag, 0), Math.min(lag + own.duration, other.duration)];
  if (times[0] > times[1]) return Infinity;
  const [first, last] = times.map((time) => {
    const [mine, theirs] = [placeOf(own, time - lag), placeOf(other, time)];
    return { x: mine.x - theirs.x, y: mine.y - theirs.y };
  });
  return distanceToSegment({ x: 0, y: 0 }, first, last);
}

t.test('the lags are just those at which two motions come too near', async (t) => {
  const wrong = [];
  let meetings = 0;
  for (const seed of seeds(2000)) {
    const dice = new RandomWorld(seed);
    // Small whole numbers make many that stand, run side by side, meet head on or just touch.
    const number = seed % 2 ? () => dice.int(5) - 2 : () => 4 * dice.random() - 2;
    const [own, other] = [0, 1].map(() => ({
      from: { x: number(), y: number() },
      speedX: number(),
      speedY: number(),
      duration: 1 + dice.int(3),
    }));
    const [reach, lags] = [1 + dice.int(2), new Span()];
    const meets = canMeet(own, other, reach, lags);
    meetings += meets;
    for (let lag = -3.013; lag < 3.1; lag += 0.05) {
      const gap = gapAt(own, other, lag);
      const isInside = meets && lags.first < lag && lag < lags.last;
      if (Math.abs(gap - reach) > 1e-9 && isInside !== gap < reach) wrong.push({ seed, lag });
    }
  }
  t.same(wrong, []);
  t.ok(meetings > seeds(2000).length / 3, 'many of them met');
});
