import type { Row, Section } from '../section.js';
import { contestOn } from './contest.js';
import { targetOver } from './targets.js';
import { columnsOf } from './trial.js';

export const fourMoves: Section = {
  name: 'four',
  title: 'Routes with 4 moves',
  async run(setup) {
    const rows: Row[] = [];
    const overAstar: number[] = [];
    const overPeers: (number | undefined)[] = [];
    for (const benchMap of setup.maps) {
      const { fourMoves, leads } = await contestOn(benchMap, setup);
      setup.progress(`${benchMap.name}: 4 moves`);
      const trial = fourMoves();
      const [, overPeer] = leads;
      overAstar.push(trial.astar / trial.index);
      overPeers.push(overPeer);
      rows.push({ Map: benchMap.name, ...columnsOf(trial), ...(overPeer && { '× fastest peer with 8': overPeer }) });
    }
    const targets = [
      ...targetOver(overAstar, 'geometric mean', 'Times as fast as our A*', { atLeast: 100 }),
      ...targetOver(overPeers, 'geometric mean', 'Times as fast as the fastest peer is with 8 moves', { atLeast: 5 }),
    ];
    return { rows, targets };
  },
};
