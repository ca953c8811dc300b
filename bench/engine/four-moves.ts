import { surfaceOf } from '../maps/bench-map.js';
import type { Row, Section } from '../section.js';
import { entrantsOn, hasIndex, leadOver } from './peers.js';
import { targetOver } from './targets.js';
import { columnsOf, runTrial } from './trial.js';

export const fourMoves: Section = {
  name: 'four',
  title: 'Routes with 4 moves',
  method: "100 pairs of each map's scenario are raced.",
  async run(setup) {
    const rows: Row[] = [];
    const overAstar: number[] = [];
    const overPeers: (number | undefined)[] = [];
    for (const benchMap of setup.maps) {
      // The peers know only 8 moves.
      const entrants = await entrantsOn(benchMap, setup, hasIndex);
      setup.progress(`${benchMap.name}: 4 moves`);
      const trial = await runTrial(surfaceOf(benchMap.map, { moves: 4 }), benchMap.pairs, entrants);
      const overPeer = leadOver(entrants, trial);
      overAstar.push(trial.astar / trial.index);
      overPeers.push(overPeer);
      rows.push({
        Map: benchMap.name,
        ...columnsOf(trial),
        ...(entrants.length > 0 && { '× fastest peer with 8': overPeer ?? null }),
      });
    }
    const targets = [
      ...targetOver(overAstar, 'geometric mean', 'Times as fast as our A*', { atLeast: 100 }),
      ...targetOver(overPeers, 'geometric mean', 'Times as fast as the fastest peer is with 8 moves', { atLeast: 5 }),
    ];
    return { rows, targets };
  },
};
