import type { PatchRequest } from '#src/contract/changes.js';
import type { Link, Zone } from '#src/grid/features.js';
import { distanceBetween } from '#src/grid/point.js';
import type { CellRoute } from '#src/movement/cell-route.js';
import type { Surface } from '#src/movement/surface.js';
import { surfaceOf } from '../maps/bench-map.js';
import { anyCellOf, anyUsableCell, type Dice, diceOf, doorAt, pairsLike, pointOf, squareAt } from '../maps/changes.js';
import { mapsNamed } from '../maps/gather-maps.js';
import type { Row, Section, Target } from '../section.js';
import { ChangingMap } from './changing-map.js';
import { columnsOf, runStint } from './stint.js';
import { targetOver } from './targets.js';
import { cellsOf } from './trial.js';

const DOORS = { changes: 200, routesAfterEach: 1, searches: 100 };
const CROWDED = { changes: 1000, routesAfterEach: 1, searches: 200 };
const TIMES_ASTAR = { atLeast: 5 };

type Body<Feature> = Omit<Feature, 'name' | 'active' | 'units'>;

interface Crowding {
  readonly what: string;
  readonly list: 'zones' | 'links';
  readonly count: number;
  draw(surface: Surface, dice: Dice): Body<Zone> | Body<Link>;
}

const anyPoint = (surface: Surface, dice: Dice) => pointOf(surface, anyUsableCell(surface, dice));

/** Between any two places, at a price for each unit of the straight way. */
function linkAt(rate: number): Crowding['draw'] {
  return (surface, dice) => {
    const [from, to] = [anyPoint(surface, dice), anyPoint(surface, dice)];
    return { from, to, cost: 1 + rate * distanceBetween(from, to), oneWay: false };
  };
}

const CROWDINGS: readonly Crowding[] = [
  {
    what: '5,000 zones, blocked or slow',
    list: 'zones',
    count: 5000,
    draw: (surface, dice) => ({
      shape: squareAt(anyPoint(surface, dice)),
      ...(dice(2) ? { blocked: true } : { cost: 3 }),
    }),
  },
  { what: '10,000 links as dear as their length', list: 'links', count: 10_000, draw: linkAt(1) },
  { what: '10,000 links at a quarter of that', list: 'links', count: 10_000, draw: linkAt(1 / 4) },
];

export const door: Section = {
  name: 'door',
  title: 'A door on the route has just closed',
  method:
    '200 times, a door of up to 17 cells closes across a route. The change and the next answer are timed. As many doors before them warm up the compiler and the graph.',
  async run({ maps, progress }) {
    const rows: Row[] = [];
    const ratios = maps.map(({ name, map: grid, pairs: scenario }) => {
      progress(`${name}: doors`);
      const map = new ChangingMap(grid);
      const [open, dice] = [map.surface, diceOf(2)];
      const pairs = pairsLike(scenario, open, dice);
      // The route that a door is put on is found on a map of its own, so that the timed one has not just seen it.
      const scout = new ChangingMap(grid);
      let pair = pairs.next();
      const changeAt = (): PatchRequest => {
        pair = pairs.next();
        const route = scout.route(...cellsOf(open, pair.value)) as CellRoute;
        return { zones: { door: doorAt(open, anyCellOf(open, route, dice)) } };
      };
      const schedule = { ...DOORS, pairs: { next: () => pair }, changeAt };
      runStint(map, { ...schedule, searches: 1 });
      const stint = runStint(map, schedule);
      // In a perfect maze, a door leaves no route to time.
      if (stint.foundShare === 0) return undefined;
      rows.push({ Map: name, ...columnsOf(stint) });
      return stint.astar / stint.microseconds;
    });
    const targets = (['geometric mean', 'least'] as const).flatMap((summary) =>
      targetOver(ratios, summary, 'Times as fast as our A*', TIMES_ASTAR),
    );
    return { rows, targets };
  },
};

export const manyFeatures: Section = {
  name: 'features',
  title: 'A route after one of many zones or links has changed',
  method: '1,000 times, one of the zones or links is moved. The change and the next answer are timed.',
  async run({ maps, progress }) {
    const [{ name, map: grid, pairs }] = mapsNamed(maps, ['Berlin_0_1024']);
    const rows: Row[] = [];
    const targets = CROWDINGS.map(({ what, list, count, draw }): Target => {
      progress(`${name}: ${what}`);
      const [open, dice] = [surfaceOf(grid), diceOf(3)];
      const names = Array.from({ length: count }, (_, number) => `n${number}`).sort();
      const features = names.map((each) => ({ name: each, active: true, units: 'cells', ...draw(open, dice) }));
      const map = new ChangingMap({ ...grid, [list]: features });
      const changeAt = (): PatchRequest => ({ [list]: { [names[dice(count)]]: draw(open, dice) } });
      const stint = runStint(map, { ...CROWDED, pairs: pairsLike(pairs, open, dice), changeAt });
      rows.push({ Map: name, With: what, ...columnsOf(stint) });
      return { what: `${what}: times as fast as our A*`, measured: stint.astar / stint.microseconds, ...TIMES_ASTAR };
    });
    return { rows, targets };
  },
};
