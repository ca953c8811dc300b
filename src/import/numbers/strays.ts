import type { Suggestion } from '../../base/suggestion.js';
import { GREATEST_COST, LEAST_COST } from '../../grid/terrain.js';
import { type Fill, fillCures } from '../ragged.js';
import { suggest } from '../suggestions.js';
import { guessLegends, type Known, MOST_UNKNOWN } from '../symbols/legend.js';

/** A letter or two, as for a start. Longer words are a table's data, and an option's list cannot hold a comma. */
const MARKER = /^[^,]{1,2}$/u;

/** A formula that failed, such as `#DIV/0!`. */
const SHEET_ERROR = /^#[\w/]+[!?]$/;

/** The cells of a grid of numbers that have no meaning: empty ones, text, and costs that no terrain can have. */
export class Strays {
  private readonly counts = new Map<number | string, number>();

  get hasEmpty(): boolean {
    return this.counts.has('');
  }

  add(value: number | string): void {
    if (this.counts.size <= MOST_UNKNOWN) this.counts.set(value, (this.counts.get(value) ?? 0) + 1);
  }

  /** For one kind of them. The import joins these to the cures for the next. */
  cures(likelier: Fill, known: Known): Suggestion[] {
    if (this.counts.size > MOST_UNKNOWN) return [];
    if (this.hasEmpty) return fillCures('Empty cells', likelier);
    const values = [...this.counts.keys()];
    const asWalls = (walls: readonly unknown[]): string[] => (walls.length > 0 ? [`wall:${walls}:blocked`] : []);
    const huge = values.filter((value) => typeof value === 'number' && value > GREATEST_COST);
    if (huge.length > 0) return [suggest(`Costs over ${GREATEST_COST} are walls`, { terrain: asWalls(huge) })];
    const tiny = values.filter((value) => typeof value === 'number');
    if (tiny.length > 0) {
      return [suggest(`Costs under ${LEAST_COST} are ${LEAST_COST}`, { terrain: `cheapest:${tiny}:${LEAST_COST}` })];
    }
    const errors = values.filter((value) => SHEET_ERROR.test(String(value)));
    if (errors.length > 0) return [suggest('Formulas that failed are walls', { terrain: asWalls(errors) })];
    if (!values.every((value) => MARKER.test(String(value)))) return [];
    // As terrains, which leave the rule for the numbers as it is.
    return guessLegends(this.counts as Map<string, number>, known, (floor, walls) => ({
      terrain: [...(floor.length > 0 ? [`open:${floor}:1`] : []), ...asWalls(walls)],
    }));
  }
}
