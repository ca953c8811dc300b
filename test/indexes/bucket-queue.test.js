import fc from 'fast-check';
import t from 'tap';
import { BucketQueue } from '#src/indexes/graph/bucket-queue.js';

t.test('each item comes out once, and none more than a width before a lower one', async (t) => {
  const rises = fc.array(fc.array(fc.oneof(fc.nat(20), fc.nat(5000), fc.nat(1e9)), { maxLength: 4 }), {
    maxLength: 60,
  });
  const property = fc.property(fc.constantFrom(0.3, 1, 7), rises, (width, steps) => {
    const queue = new BucketQueue();
    queue.clear(width);
    const waiting = new Map([[0, 0]]);
    queue.push(0, 0);
    for (let turn = 0, count = 1; waiting.size > 0; turn++) {
      const least = Math.min(...waiting.values());
      if (queue.hasBelow(least - 1.01 * width) || !queue.hasBelow(least + 0.01)) return false;
      const item = queue.pop();
      const key = waiting.get(item);
      if (!waiting.delete(item) || key > least + 1.01 * width) return false;
      for (const rise of steps[turn] ?? []) {
        waiting.set(count, key + rise / 10);
        queue.push(key + rise / 10, count++);
      }
    }
    return !queue.hasBelow(Infinity);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});
