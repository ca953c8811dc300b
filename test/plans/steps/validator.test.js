import t from 'tap';
import { UNMETERED } from '#src/base/meter.js';
import { StepValidator } from '#src/plans/steps/validator.js';
import { drawnMap, surfaceOf } from '../../support/drawn-map.js';

// Each letter names the cell where it stands here, and `l` is a wall.
const NAMES = ['abcd', 'efgh', 'ijkl'];
const surface = surfaceOf(drawnMap(['....', '....', '...#'], { moves: 8 }));

function pointOf(letter, t) {
  const y = NAMES.findIndex((row) => row.includes(letter));
  return { x: NAMES[y].indexOf(letter), y, t };
}

function spotOf(letter, dwell) {
  const { x, y } = pointOf(letter);
  return { cell: surface.lattice.cellAt(x, y), dwell };
}

/** `job` adds to the first agent's, and `last` to the last point of its path. */
function faultIn(ways, { reserved = [], robust = false, job, last } = {}) {
  const paths = ways.map((way) => [...way].map(pointOf));
  const agents = ways.map((way) => ({ from: spotOf(way[0]), stops: [], goal: spotOf(way.at(-1)) }));
  Object.assign(agents[0], job);
  Object.assign(paths[0].at(-1), last);
  const problem = { agents, robust, reserved: reserved.map((way) => ({ path: [...way].map(pointOf) })) };
  return new StepValidator(surface, problem, paths, UNMETERED).fault();
}

t.test('sound plans pass', async (t) => {
  t.equal(faultIn(['ab', 'bf', 'fe', 'ea']), undefined);
  t.equal(faultIn(['aaf', 'be'], { reserved: ['ddc'] }), undefined);
  t.equal(faultIn(['abbc'], { job: { stops: [spotOf('b', 1)] } }), undefined);
  t.equal(faultIn(['aab', 'bc'], { robust: true, last: { after: [{ agent: 1, point: 1 }] } }), undefined);
});

t.test('each kind of fault is caught', async (t) => {
  const faults = [
    [['ab', 'cb'], {}, /in one cell at step 1/],
    [['abcd', 'gc'], {}, /in one cell at step 2/],
    [['gc', 'aaabcd'], {}, /in one cell at step 4/],
    [['ab', 'ba'], {}, /meet on the way/],
    [['af', 'be'], {}, /meet on the way/],
    [['af', 'eb'], {}, /meet on the way/],
    [['ac'], {}, /illegal move/],
    [['hk'], {}, /illegal move/],
    [['kl'], {}, /no usable cell/],
    [['ab'], { last: { t: 2 } }, /no point for step 1/],
    [['ab'], { job: { from: spotOf('e') } }, /start/],
    [['ab'], { job: { goal: spotOf('e') } }, /goal/],
    [['abcb'], { job: { stops: [spotOf('b', 1)] } }, /stop 0/],
    [['abc'], { job: { stops: [spotOf('c', 0), spotOf('b', 0)] } }, /stop 1/],
    [['abc'], { reserved: ['fbf'] }, /reserved path 0/],
    [['ab'], { reserved: ['ba'] }, /reserved path 0/],
    [['af'], { reserved: ['be'] }, /reserved path 0/],
    [['ab'], { reserved: ['dddddcbc'] }, /reserved path 0/],
    [['ab', 'bc'], { robust: true }, /meet on the way/],
    [['aab', 'bc'], { robust: true }, /does not wait/],
    [['aaf', 'be'], { robust: true }, /does not wait/],
    [['ab', 'ef'], { robust: true, last: { after: [{ agent: 1, point: 1 }] } }, /has not happened/],
  ];
  for (const [ways, options, fault] of faults) t.match(faultIn(ways, options), fault, `${ways}`);
});
