import fc from 'fast-check';
import t from 'tap';
import { cellCount, differences, ERASE, overlaid, SpanWriter, valueAt, withValue } from '#src/grid/spans.js';

const SIZE = 24;
const cells = fc.array(fc.constantFrom(undefined, undefined, 0, 2.5), { minLength: SIZE, maxLength: SIZE });

function spansOf(values) {
  const spans = new SpanWriter();
  for (const [cell, value] of values.entries()) if (value !== undefined) spans.add(cell, cell + 1, value);
  return spans.finish();
}

t.test('spans do what an array of their values does, and have one form for each', async (t) => {
  const property = fc.property(cells, cells, (one, other) => {
    const [under, over] = [one, other].map(spansOf);
    const each = (combine) => spansOf(one.map((value, cell) => combine(value, other[cell])));
    return [
      [one.map((_, cell) => valueAt(under, cell)), one],
      [cellCount(under), one.filter((value) => value !== undefined).length],
      [overlaid(under, over), each((a, b) => b ?? a)],
      [overlaid(under, withValue(over, ERASE)), each((a, b) => (b === undefined ? a : undefined))],
      [differences(under, over), each((a, b) => (a === b ? undefined : 1))],
    ].every(([found, wanted]) => String(found) === String(wanted));
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 500 }));
});

t.test('a few changes are found wherever they lie in long lists', async (t) => {
  const stripes = Array.from({ length: 2000 }, (_, cell) => (cell % 2 ? 1 : undefined));
  const changes = fc.array(fc.tuple(fc.nat(stripes.length - 1), fc.constantFrom(undefined, 1, 2)), { maxLength: 3 });
  const property = fc.property(changes, (some) => {
    const changed = some.reduce((values, [cell, value]) => values.with(cell, value), stripes);
    const wanted = spansOf(changed.map((value, cell) => (value === stripes[cell] ? undefined : 1)));
    return String(differences(spansOf(stripes), spansOf(changed))) === String(wanted);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});
