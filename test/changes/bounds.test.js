import t from 'tap';
import { Gauge, UNMETERED } from '#src/base/meter.js';
import { boundsOfCells, boundsOfFeature } from '#src/changes/bounds.js';
import { cellsOf } from '#src/grid/cover.js';
import { rulersOf } from '#src/grid/frame.js';
import { liveMapOf } from '#src/grid/live-map.js';
import { at, rect } from '../support/calls.js';
import { drawnMap } from '../support/drawn-map.js';

t.test('the bounds of a tall shape are those of its cells, and take no work', async (t) => {
  const frame = { cellSize: 0.5, origin: at(-3, 7), yaw: 0, yAxis: 'down' };
  const rulers = rulersOf(liveMapOf(drawnMap(Array(200).fill('.'.repeat(200)), { frame })));
  for (const [shape, units] of [
    [rect(150, 180, 20, 3), 'cells'],
    [rect(-9, 7.5, 40, 500), 'world'],
    [{ type: 'circle', center: at(40.1, 60.2), radius: 30 }, 'world'],
  ]) {
    const expected = boundsOfCells(cellsOf([shape], rulers[units], UNMETERED), rulers.cells.lattice);
    const gauge = new Gauge(UNMETERED);
    t.same(boundsOfFeature({ shape, units }, rulers, gauge), expected);
    t.ok(gauge.spent < 64, 'it is not rasterised');
  }
});
