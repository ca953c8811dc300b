import fc from 'fast-check';
import t from 'tap';
import { answerJson } from '#src/questions/answer-json.js';

const coordinate = fc.oneof(
  { weight: 30, arbitrary: fc.nat(5).chain((digits) => fc.nat(10 ** digits - 1)) },
  fc.constantFrom(-1, -0, 0.5, 99_999, 100_000, 2 ** 32, 1e21),
);
const figure = fc.option(fc.double());
const route = fc
  .record({
    status: fc.constantFrom('found', 'partial', 'unreachable'),
    cost: figure,
    length: figure,
    units: fc.constantFrom('cells', 'world'),
    revision: fc.nat(),
    algorithm: fc.constantFrom('index', 'astar'),
    path: fc.array(fc.record({ x: coordinate, y: coordinate })),
    more: fc.constantFrom({}, {}, { expanded: 3 }, { message: 'a "quote"' }),
  })
  .map(({ more, ...usual }) => ({ ...usual, ...more }));

t.test('routes and batches are written exactly as JSON.stringify writes them', async (t) => {
  const isSame = (kind, answer) => answerJson(kind, answer) === JSON.stringify(answer);
  const property = fc.property(
    fc.array(route),
    (routes) =>
      routes.every((one) => isSame('route', one)) && isSame('routes', { routes, units: 'cells', revision: 2 }),
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test('the longest paths are whole', async (t) => {
  const [usual] = fc.sample(route, { seed: 1, numRuns: 1 });
  for (const length of [4096, 4097]) {
    const { status, units, revision, algorithm } = usual;
    const path = Array(length).fill({ x: 99_999, y: 99_999 });
    const answer = { status, cost: 1, length: 1, units, revision, algorithm, path };
    t.ok(answerJson('route', answer) === JSON.stringify(answer), `${length} points`);
  }
});
