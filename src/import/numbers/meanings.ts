import type { Suggestion } from '../../base/suggestion.js';
import type { Warning } from '../../grid/grid-map.js';
import { isCost, OPEN, WALL } from '../../grid/terrain.js';
import type { Cells, Symptom } from '../reader.js';
import { suggest } from '../suggestions.js';
import { MOST_MARKER_CELLS } from '../symbols/legend.js';
import { quoteAll } from '../wording.js';

// Programs disagree on whether 0 is floor or wall, and on whether the other numbers are costs.

/** The white of a mask that was a picture. */
const WHITE = 255;

const MOST_MARKERS = 4;

/** The share of a maze's outer wall that may be ways in and out. */
const LEAKY_FENCE = 1 / 4;

/** More different fractions than these are measurements, and not names for kinds of ground. */
const MOST_NAMED_FRACTIONS = 8;

const AS_COSTS = 'The numbers are costs, and 0 or less is a wall';
/** An even chance is what a map says of cells that nothing has seen. */
const CHANCES = [
  suggest('The numbers are the chance of an obstacle; below a half is floor', { walkable: '0..0.49' }),
  suggest('The numbers are the chance of free space; above a half is floor', { walkable: '0.51..1' }),
];

/** What a grid holds besides the numbers that `terrain` names. */
export interface Census {
  /** The cells of each number, the commonest first. In a grid of very many numbers, only the earliest are here. */
  readonly counts: ReadonlyMap<number, number>;
  readonly hasBooleans: boolean;
  /** Every number is a wall's or can be a cost. */
  readonly couldBeCosts: boolean;
}

type Floor = readonly number[] | 'cost';

/** For a grid that was read with 0 for its floor because no option said otherwise. */
export function doubtsAbout(census: Census, cells: Cells): Warning[] {
  if (census.hasBooleans && census.counts.has(1)) {
    return doubt('false was read as floor, and true as wall.', [
      suggest('true is floor, and false is wall', { walkable: true }),
      suggest('false is floor, and true is wall', { walkable: false }),
    ]);
  }
  const numbers = [...census.counts.keys()];
  const walls = numbers.filter((number) => number > 0);
  if (walls.length === 0) return [];
  const [wall, ...lesser] = walls;
  const markers = markersIn(census);
  const isTwoTone = markers.length === lesser.length;
  const isZeroSure = isTwoTone ? !suggestsOtherFloor(census, cells, wall) : isMazeFloor(cells, OPEN);
  if (isZeroSure && lesser.length === 0) return [];

  const floor = [0, ...lesser];
  const fewerWalls = suggest(`${quoteAll(floor)} are floor; ${wall} is wall`, { walkable: floor.join() });
  const same = [
    ...(lesser.length > 0 && lesser.length <= MOST_MARKERS ? [fewerWalls] : []),
    suggest('0 is floor; all other numbers are walls', { walkable: 0 }),
  ];
  const swapped = isZeroSure ? [] : otherFloors(census, [0]).slice(0, 2);
  const isZeroLikelier = numbers[0] === 0 && !isTwoTone && !holdsChances(census);
  return doubt(
    `0 was read as floor, and ${quoteAll(walls.slice(0, 5))} as wall.`,
    isZeroLikelier ? [...same, ...swapped.slice(0, 1)] : [...swapped, ...same],
  );
}

/** A map with a wall round it is the right way round, in however many pieces its floor is. */
export function curesFor(symptom: Symptom, census: Census, floor: Floor, cells: Cells): Suggestion[] {
  if (symptom === 'UNUSED_FILES' || (symptom === 'FRAGMENTED' && borderOf(cells, WALL).share >= 1 - LEAKY_FENCE))
    return [];
  return otherFloors(census, floor);
}

/** Readings in which something else is the floor. Each label says what becomes of the rest. */
function otherFloors(census: Census, floor: Floor): Suggestion[] {
  if (holdsChances(census)) return [...CHANCES, suggest(AS_COSTS, { walkable: 'cost' })];
  const markers = markersIn(census);
  const numbers = [...census.counts.keys()].filter((number) => floor === 'cost' || !floor.includes(number));
  // NaN is a wall in any likely reading.
  const candidates = numbers.filter((number) => Number.isFinite(number) && !markers.includes(number));
  const named = candidates.slice(0, 2).map((number) => {
    const list = [number, ...markers];
    return suggest(`Only ${quoteAll(list)} ${list.length > 1 ? 'are' : 'is'} floor; the rest are walls`, {
      walkable: list.join(),
    });
  });
  const hasCosts = floor !== 'cost' && census.couldBeCosts && [...census.counts.keys()].filter(isCost).length > 1;
  if (!hasCosts) return named;
  const costs = suggest(AS_COSTS, { walkable: 'cost' });
  return markers.length > 0 ? [...named, costs] : [costs, ...named];
}

function holdsChances({ counts }: Census): boolean {
  const numbers = [...counts.keys()].filter(Number.isFinite);
  return numbers.length > MOST_NAMED_FRACTIONS && numbers.every((number) => number >= 0 && number <= 1);
}

function doubt(reading: string, suggestions: readonly Suggestion[]): Warning[] {
  const message = `${reading} Say which is meant: ${suggestions.map(({ options }) => options).join(' or ')}.`;
  return [{ code: 'AMBIGUOUS_NUMBERS', message, suggestions }];
}

/** The few rare numbers, in a grid that is otherwise one kind of floor and one of wall, that mark a start or a goal. */
function markersIn({ counts }: Census): number[] {
  const [commonest, ...others] = [...counts].filter(([number]) => number > 0);
  const isRare = ([, cells]: [number, number]): boolean => cells <= MOST_MARKER_CELLS;
  const areMarkers = others.length > 0 && others.length <= MOST_MARKERS && !isRare(commonest) && others.every(isRare);
  return areMarkers ? others.map(([number]) => number) : [];
}

function suggestsOtherFloor({ counts }: Census, cells: Cells, wall: number): boolean {
  const isMostlyWall = (counts.get(wall) as number) > (counts.get(0) ?? 0);
  return wall === WHITE || isMazeFloor(cells, WALL) || (isMostlyWall && !isMazeFloor(cells, OPEN));
}

/** Whether the cells of a code fill about half of the map's inside or more, are fenced in, and are of a piece. */
function isMazeFloor(cells: Cells, code: number): boolean {
  const { width, height, rows } = cells;
  const { length, share } = borderOf(cells, code);
  if (share > LEAKY_FENCE) return false;
  let count = 0;
  // Euler's number is the pieces less their holes, and unlike a flood fill it needs no memory.
  let euler = 0;
  for (let y = 0, cell = 0; y < height; y++) {
    for (let x = 0; x < width; x++, cell++) {
      if (rows[cell] !== code) continue;
      const left = x > 0 && rows[cell - 1] === code;
      const above = y > 0 && rows[cell - width] === code;
      euler += 1 - Number(left) - Number(above) + Number(left && above && rows[cell - width - 1] === code);
      count++;
    }
  }
  return count > 2 && count >= 0.45 * (rows.length - length) && euler <= 1;
}

/** The number of cells on the map's border, and the share of them that have a code. */
function borderOf({ width, height, rows }: Cells, code: number): { length: number; share: number } {
  let length = 0;
  let count = 0;
  for (let y = 0; y < height; y++) {
    const step = y === 0 || y === height - 1 ? 1 : Math.max(width - 1, 1);
    for (let x = 0; x < width; x += step, length++) count += Number(rows[y * width + x] === code);
  }
  return { length, share: count / length };
}
