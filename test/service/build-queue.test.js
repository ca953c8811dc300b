import { setImmediate as settle } from 'node:timers/promises';
import t from 'tap';
import { BuildQueue } from '#src/service/indexing/build-queue.js';

const NEVER_MS = 1e9;

function queueOf(t, places) {
  const queue = new BuildQueue(places);
  const started = [];
  const finish = {};
  const add = (name, weight, isOptional = false) => {
    const run = (signal) =>
      new Promise((resolve) => {
        started.push(name);
        finish[name] = resolve;
        signal.addEventListener('abort', resolve);
      });
    return queue.add({ name, mapId: name, weight, isOptional, run }, NEVER_MS);
  };
  t.teardown(() => queue.close());
  return { queue, add, started, finish };
}

t.test('a build is added once, and the lightest that is due goes next', async (t) => {
  const { queue, add, started, finish } = queueOf(t, 1);
  t.equal(add('first', 5), add('first', 5));
  for (const [name, weight] of [
    ['heavy', 9],
    ['light', 2],
    ['not due', 1],
  ])
    add(name, weight);
  for (const name of ['first', 'heavy', 'light']) queue.hurry(name);
  for (const name of ['first', 'light', 'heavy']) {
    finish[name]();
    await settle();
  }
  t.same(started, ['first', 'light', 'heavy']);
  t.equal(queue.size, 1);
});

t.test('calling off stops a running build and drops a waiting one', async (t) => {
  const { queue, add, started } = queueOf(t, 1);
  const ended = [add('running', 1), add('waiting', 1)];
  queue.hurry('running');
  queue.hurry('waiting');
  queue.callOff(() => true);
  await Promise.all(ended);
  t.same([started, queue.size], [['running'], 0]);
});

t.test('optional builds leave a place for the others', async (t) => {
  const { queue, add, started } = queueOf(t, 2);
  for (const name of ['optional', 'also optional', 'needed']) {
    add(name, 1, name !== 'needed');
    queue.hurry(name);
  }
  t.same(started, ['optional', 'needed']);
});
