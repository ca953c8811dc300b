import { mean, spread } from '../measure.js';
import type { Row, Section, Target } from '../section.js';
import { type Contest, contestOn } from './contest.js';
import { timePathFindingJs } from './pathfinding-js.js';
import { type PeerResult, PLAIN_ASTAR, SUBGOAL_HIERARCHY } from './peers.js';
import { ratio, targetOver } from './targets.js';
import { columnsOf, timeIndex } from './trial.js';

/** PathFinding.js is slow, so it gets few pairs, and is compared with pathbake on those alone. */
const LIBRARY_PAIRS = 20;

interface Result extends Contest {
  readonly name: string;
  readonly library: { readonly time: number; readonly overIndex: number; readonly overAstar: number };
}

export const eightMoves: Section = {
  name: 'eight',
  title: 'Routes with 8 moves',
  async run(setup) {
    const results: Result[] = [];
    for (const benchMap of setup.maps) {
      const contest = await contestOn(benchMap, setup);
      setup.progress(`${benchMap.name}: PathFinding.js`);
      results.push({ ...contest, name: benchMap.name, library: compareLibrary(contest) });
    }
    return { rows: results.map(rowOf), targets: targetsOf(results) };
  },
};

function compareLibrary({ surface, trial }: Contest): Result['library'] {
  const few = spread(trial.solved, LIBRARY_PAIRS);
  const time = timePathFindingJs(surface, few);
  return { time, overIndex: time / timeIndex(trial.built, few), overAstar: time / mean(few.map(({ astar }) => astar)) };
}

function peerNamed(pattern: RegExp, { peers }: Contest): PeerResult | undefined {
  return peers.find(({ peer }) => pattern.test(peer.name));
}

function astarOverPeer(contest: Contest): number | undefined {
  const result = peerNamed(PLAIN_ASTAR, contest);
  return ratio(result?.ours[0], result?.route);
}

function rowOf(result: Result): Row {
  const { name, trial, library, peers, leads } = result;
  const hierarchy = peerNamed(SUBGOAL_HIERARCHY, result);
  const astarTime = astarOverPeer(result);
  return {
    Map: name,
    ...columnsOf(trial),
    'PathFinding.js, µs': library.time,
    ...Object.fromEntries(peers.map(({ peer, route }) => [`${peer.name}, µs`, route])),
    ...(hierarchy && { [`${hierarchy.peer.name} build, s`]: hierarchy.preparingSeconds }),
    ...(leads[0] && { '× fastest peer': leads[0] }),
    ...(astarTime && { 'Our A* over theirs': astarTime }),
  };
}

function targetsOf(results: readonly Result[]): Target[] {
  const overPeers = results.map(({ leads }) => leads[0]);
  const overAstar = results.map(({ trial }) => trial.astar / trial.index);
  const indexOverLibrary = results.map(({ library }) => library.overIndex);
  const astarOverLibrary = results.map(({ library }) => library.overAstar);
  const astarTimes = results.map(astarOverPeer);
  const buildTimes = results.map((each) =>
    ratio(each.trial.built.seconds, peerNamed(SUBGOAL_HIERARCHY, each)?.preparingSeconds),
  );
  const bytes = results.map(
    ({ trial, surface: { lattice } }) => trial.built.buffer.byteLength / (lattice.width * lattice.height),
  );
  return [
    ...targetOver(overPeers, 'geometric mean', 'Index: times as fast as the fastest peer', { atLeast: 3 }),
    ...targetOver(overPeers, 'least', 'Index: times as fast as the fastest peer', { atLeast: 1 }),
    ...targetOver(overAstar, 'least', 'Index: times as fast as our A*', { atLeast: 20 }),
    ...targetOver(indexOverLibrary, 'geometric mean', 'Index: times as fast as PathFinding.js', { atLeast: 1000 }),
    ...targetOver(astarOverLibrary, 'geometric mean', 'Our A*: times as fast as PathFinding.js', { atLeast: 5 }),
    ...targetOver(astarTimes, 'geometric mean', 'Our A*: time over that of the C++ A*', { atMost: 1.5 }),
    ...targetOver(astarTimes, 'most', 'Our A*: time over that of the C++ A*', { atMost: 1.5 }),
    ...targetOver(buildTimes, 'geometric mean', 'Build: time over that of SGCH', { atMost: 1 }),
    ...targetOver(bytes, 'most', 'Index: MB for each million cells', { atMost: 128 }),
  ];
}
