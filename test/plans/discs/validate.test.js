import t from 'tap';
import { UNMETERED } from '#src/base/meter.js';
import { faultInDiscs } from '#src/plans/discs/validate.js';
import { Aisles } from '#src/search/aisles.js';
import { at, rect } from '../../support/calls.js';
import { drawnMap, groundOf } from '../../support/drawn-map.js';

const ground = groundOf(
  drawnMap(['.......', '.......', '.......', '.......', '.......', '...#...', '.~.....'], {
    symbols: { '~': { name: 'mud', cost: 2 } },
    zones: [{ name: 'aisle', shape: rect(5, 6), direction: at(1, 0), active: true, units: 'cells' }],
  }),
);
const RULEBOOK = { noise: 0, groundOf: () => ({ surface: ground.surface, aisles: Aisles.of(ground, UNMETERED) }) };

/** From "x,y,t x,y,t,agent,point …", where the last two are what it waits for. */
const pathOf = (text) =>
  text.split(' ').map((words) => {
    const [x, y, t, agent, point] = words.split(',').map(Number);
    return agent === undefined ? { x, y, t } : { x, y, t, after: [{ agent, point }] };
  });

/** Agents have a radius of 0.5 and a speed of 1, and are asked for the ends of their paths, unless `agent` differs. */
function faultOf(texts, { agent, reserved = [], robust = false } = {}) {
  const paths = texts.map(pathOf);
  const agents = paths.map((path) => ({
    radius: 0.5,
    speed: 1,
    from: { point: path[0] },
    stops: [],
    goal: { point: path.at(-1) },
    ...agent,
  }));
  const problem = { agents, reserved: reserved.map((text) => ({ radius: 0.5, path: pathOf(text) })), robust };
  return faultInDiscs(paths, problem, RULEBOOK, UNMETERED);
}

const stop = (x, dwell) => ({ point: at(x, 0), dwell });
const ROBUST = { robust: true };
const ACROSS = '0,2,0 4,2,4';

// Each fault, and a plan that only just lacks it.
const CASES = [
  [/begin at its start/, ['0,0,0', { agent: { from: { point: at(1, 0) } } }], ['0,0,0']],
  [/end at its goal/, ['0,0,0', { agent: { goal: { point: at(1, 0) } } }], ['0,0,0', { agent: { goal: undefined } }]],
  [/do not rise/, ['0,0,0 0,0,0'], ['0,0,0 0,0,0.1']],
  [/do not rise/, ['0,0,0 1,0,NaN'], ['0,0,0 1,0,1']],
  [
    /misses stop 0/,
    ['0,0,0 1,0,1 1,0,2.9 2,0,4', { agent: { stops: [stop(1, 2)] } }],
    ['0,0,0 1,0,1 1,0,3 2,0,4', { agent: { stops: [stop(1, 2)] } }],
  ],
  [
    /misses stop 1/,
    ['0,0,0 1,0,1 2,0,2', { agent: { stops: [stop(2, 0), stop(1, 0)] } }],
    ['0,0,0 1,0,1 2,0,2', { agent: { stops: [stop(1, 0), stop(2, 0)] } }],
  ],
  [
    /misses stop 1/,
    ['0,0,0 0,0,3', { agent: { stops: [stop(0, 2), stop(0, 2)] } }],
    ['0,0,0 0,0,4', { agent: { stops: [stop(0, 2), stop(0, 2)] } }],
  ],
  [/too fast before/, ['0,0,0 3,4,4.9999'], ['0,0,0 3,4,5']],
  [/leaves the map/, ['0,0,0 -9,0,9'], ['0,0,0 6,0,9']],
  [/touches a wall/, ['0,4.0001,0 6,4.0001,6'], ['0,4,0 6,4,6']],
  [/crosses a wall/, ['0,5,0 6,5,6', { agent: { radius: 0 } }], ['0,4.5,0 6,4.5,6', { agent: { radius: 0 } }]],
  [/slow ground/, ['0,6,0 2,6,3'], ['0,6,0 0.5,6,0.5 1.5,6,2.5 2,6,3']],
  [/one-way/, ['6,6,0 4,6,2'], ['4,6,0 6,6,2']],
  [/meets agent/, [[ACROSS, '2,0,0 2,0,1.41 2,4,5.41']], [[ACROSS, '2,0,0 2,0,1.42 2,4,5.42']]],
  [/meets agent/, [['2,2.9,0', '0,2,0 0,2,50 4,2,54']], [['2,3,0', '0,2,0 0,2,50 4,2,54']]],
  [/reserved path 0/, [ACROSS, { reserved: ['2,2,9 2,0,11'] }], [ACROSS, { reserved: ['2,2,-9 2,0,-7', '2,0,0'] }]],
  [/if one is late/, [[ACROSS, '2,0,0 2,0,4 2,4,8'], ROBUST], [[ACROSS, '2,0,0 2,0,4 2,4,8,0,1'], ROBUST]],
  [
    /if one is late/,
    [['0,2,0 2,2,2 4,2,4', '2,0,0 2,0,4 2,4,8,0,1'], ROBUST],
    [['0,2,0 3,2,3 4,2,4', '2,0,0 2,0,4 2,4,8,0,1'], ROBUST],
  ],
  [/before its turn/, [[ACROSS, '2,0,0 2,0,3 2,4,7,0,1'], ROBUST], [[ACROSS, '2,0,0 2,0,3 2,4,7']]],
  [/before its turn/, [['0,0,0 1,0,1,1,1', '0,2,0 1,2,1,0,1'], ROBUST], [['0,0,0 1,0,1', '0,2,0 1,2,1'], ROBUST]],
];

t.test('the validator finds each kind of fault, and passes what only comes close', async (t) => {
  for (const [fault, [bad, badRules], [good, goodRules]] of CASES) {
    t.match(faultOf([bad].flat(), badRules) ?? '', fault, `${bad}`);
    t.equal(faultOf([good].flat(), goodRules), undefined, `${good}`);
  }
});
