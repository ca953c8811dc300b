import { MOST_SUGGESTIONS, type Suggestion } from '../../base/suggestion.js';
import { type OptionChanges, suggest } from '../suggestions.js';
import { quoteAll } from '../wording.js';

/** A start or a goal is in this many cells at most. */
export const MOST_MARKER_CELLS = 2;

/** More than this many unknown symbols are no legend. */
export const MOST_UNKNOWN = 256;

/** Hashes, box drawing, blocks, black squares and bricks are walls wherever they are used. */
const SOLID = /^[#\u2500-\u259f■◼⬛🧱]$/u;
const BARE = /^[.\s·⋅0□◻⬜]$/u;
/** What people type for walls when they do not use a hash. */
const TYPED_WALL = /^[Xx%@*Ww1=]$/;
const LINE_ART = /^[-+|_/\\]$/;

/** How an upload's options would name these as floor and those as walls. */
type Naming = (floor: readonly string[], walls: readonly string[]) => OptionChanges;

/** What a grid's other cells give it already. They keep their meaning in every guess. */
export interface Known {
  readonly hasFloor: boolean;
  readonly hasWalls: boolean;
}

/** The likely meanings of all of a grid's unknown symbols, from the number of cells of each, in the order of the file. */
export function guessLegends(unknown: ReadonlyMap<string, number>, known: Known, name: Naming): Suggestion[] {
  if (unknown.size > MOST_UNKNOWN) return [];
  const symbols = [...unknown.keys()];
  const solid = symbols.filter((symbol) => SOLID.test(symbol));
  const unsure = symbols.filter((symbol) => !SOLID.test(symbol) && !BARE.test(symbol));
  const common = unsure.filter((symbol) => (unknown.get(symbol) as number) > MOST_MARKER_CELLS);
  const hasFloor = known.hasFloor || symbols.some((symbol) => BARE.test(symbol));
  const likeliest = known.hasWalls || solid.length > 0 ? [] : likeliestWalls(unsure, unknown);
  // With no other floor, one of the common symbols has to be it.
  const guesses = hasFloor
    ? [likeliest, common, unsure, ...(common.length === 0 ? [[]] : [])]
    : [likeliest, ...common.slice(0, MOST_SUGGESTIONS).map((floor) => common.filter((symbol) => symbol !== floor))];
  return guesses.map((guess) => {
    const walls = symbols.filter((symbol) => solid.includes(symbol) || guess.includes(symbol));
    const floor = symbols.filter((symbol) => !walls.includes(symbol));
    const parts = Object.entries({ floor, wall: walls }).filter(([, named]) => named.length > 0);
    const label = parts.map(([what, named]) => `${quoteAll(named)} ${named.length > 1 ? 'are' : 'is'} ${what}`);
    return suggest(label.join('; '), name(floor, walls));
  });
}

/** The commonest of the usual ways to draw a wall. Failing those, a maze starts with its wall's corner. */
function likeliestWalls(symbols: readonly string[], cells: ReadonlyMap<string, number>): string[] {
  const lineArt = symbols.includes('|') ? [symbols.filter((symbol) => LINE_ART.test(symbol))] : [];
  const ways = [...lineArt, ...symbols.filter((symbol) => TYPED_WALL.test(symbol)).map((symbol) => [symbol])];
  const countOf = (way: readonly string[]): number => way.reduce((sum, one) => sum + (cells.get(one) as number), 0);
  const [commonest] = ways.sort((one, other) => countOf(other) - countOf(one));
  return commonest ?? symbols.filter((symbol) => countOf([symbol]) > MOST_MARKER_CELLS).slice(0, 1);
}
