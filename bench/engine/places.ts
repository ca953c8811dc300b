import type { PatchRequest } from '#src/contract/changes.js';
import { QUESTIONS } from '#src/contract/questions.js';
import { readBody } from '#src/contract/validate.js';
import { answerJson } from '#src/questions/answer-json.js';
import type { Pair } from '../maps/bench-map.js';
import { anyUsableCell, diceOf, pairsLike, pointOf, squareAt } from '../maps/changes.js';
import { mapsNamed } from '../maps/gather-maps.js';
import { microsecondsInOnePass } from '../measure.js';
import type { Row, Section } from '../section.js';
import { ChangingMap } from './changing-map.js';
import { targetOver } from './targets.js';

const PLACES = 10_000;
const DRAWN_POINTS = 2000;
const PASSES = 20;

type Kind = 'route' | 'locate';
type Places = NonNullable<PatchRequest['places']>;

/** Questions as they arrive, and the map that they are put to. */
interface Side {
  readonly map: ChangingMap;
  readonly bodies: readonly Buffer[];
}

export const places: Section = {
  name: 'places',
  title: `Questions with ${PLACES.toLocaleString('en')} places, from JSON to JSON`,
  method:
    'Each end of 5,000 routes is a place of its own, half of them points and half rooms, and the answers by name must equal those by point. `locate` is asked about cells that no place covers. The two sides take turns, and the fastest pass counts.',
  async run({ maps, progress }) {
    const rows: Row[] = [];
    const results = mapsNamed(maps, ['AR0011SR', 'Paris_0_512', 'Berlin_0_1024']).map(({ name, map: grid, pairs }) => {
      progress(`${name}: places`);
      const [few, many] = [new ChangingMap(grid), new ChangingMap(grid)];
      const drawn = pairsLike(pairs, many.surface, diceOf(0));
      const [byPoint, byName] = timeRoutes(
        many,
        Array.from({ length: PLACES / 2 }, () => drawn.next().value),
      );
      const [amongFew, amongMany] = timeLocating(few, many);
      rows.push({
        Map: name,
        'Route by point, µs': byPoint,
        'By name, µs': byName,
        'Times as long by name': byName / byPoint,
        'Locate with 1 place, µs': amongFew,
        'With 10,000, µs': amongMany,
        'Times as long among them': amongMany / amongFew,
      });
      return { named: byName / byPoint, located: amongMany / amongFew };
    });
    const targets = [
      ...targetOver(
        results.map(({ named }) => named),
        'most',
        'Times as long by name as by point',
        { atMost: 1.2 },
      ),
      ...targetOver(
        results.map(({ located }) => located),
        'most',
        'Times as long to locate among places',
        { atMost: 1.2 },
      ),
    ];
    return { rows, targets };
  },
};

/** Each end is a place of its own. Every other one is a room, which stands at its middle. */
function timeRoutes(map: ChangingMap, pairs: readonly Pair[]): number[] {
  const places: Places = {};
  const names = pairs.map((pair, at) => {
    const [from, to] = [`dock.${at}`, `room.${at}`];
    Object.assign(places, { [from]: { at: pair.from }, [to]: { shape: squareAt(pair.to) } });
    return { from, to };
  });
  map.change({ places });
  const sides = [pairs, names].map((requests) => ({ map, bodies: requests.map(bodyOf) }));
  const [expected, actual] = sides.map(({ bodies }) => bodies.map((body) => answer(map, 'route', body)));
  if (expected.some((text, at) => text !== actual[at])) throw new Error('A route by name is not the one by point.');
  return race('route', sides);
}

/** Points all over the map, that no place covers. */
function timeLocating(few: ChangingMap, many: ChangingMap): number[] {
  const [{ surface }, dice] = [many, diceOf(1)];
  const points = Array.from({ length: DRAWN_POINTS }, () => pointOf(surface, anyUsableCell(surface, dice))).filter(
    (point) => many.ask('locate', { points: [point] }).points[0].places.length === 0,
  );
  if (points.length === 0) throw new Error(`${PLACES} places cover all of this map. Measure a larger one.`);
  few.change({ places: { only: { shape: squareAt({ x: 0, y: 0 }) } } });
  const bodies = points.map((point) => bodyOf({ points: [point] }));
  return race(
    'locate',
    [few, many].map((map) => ({ map, bodies })),
  );
}

/** Microseconds a question in each side's fastest pass. The sides take turns, so that both meet the same machine. */
function race(kind: Kind, sides: readonly Side[]): number[] {
  const fastest = sides.map(() => Infinity);
  for (let pass = 0; pass < PASSES; pass++) {
    for (const [at, { map, bodies }] of sides.entries())
      fastest[at] = Math.min(
        fastest[at],
        microsecondsInOnePass(bodies, (body) => answer(map, kind, body)),
      );
  }
  return fastest;
}

function answer(map: ChangingMap, kind: Kind, body: Buffer): string {
  return answerJson(kind, map.ask(kind, readBody(QUESTIONS[kind].request, body)));
}

function bodyOf(request: object): Buffer {
  return Buffer.from(JSON.stringify(request));
}
