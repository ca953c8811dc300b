import fc from 'fast-check';
import t from 'tap';
import { FrontedHeap } from '#src/indexes/graph/min-heap.js';

t.test('a fronted heap gives each item once, the least first', async (t) => {
  const heap = new FrontedHeap();
  const keysOrPops = fc.array(fc.option(fc.nat(9), { freq: 3 }), { maxLength: 80, size: 'max' });
  const property = fc.property(keysOrPops, (steps) => {
    const waiting = new Map();
    heap.clear();
    for (const [item, key] of steps.entries()) {
      const least = Math.min(...waiting.values());
      if (heap.leastKey !== least) return false;
      if (key !== null) {
        heap.push(key, item);
        waiting.set(item, key);
      } else if (waiting.size > 0) {
        const popped = heap.pop();
        if (waiting.get(popped) !== least) return false;
        waiting.delete(popped);
      }
    }
    return true;
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});
