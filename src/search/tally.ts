/** Counts the cells that the searches for one route expand, and stops them at a limit. */
export class Tally {
  expanded = 0;
  /** True once a search was stopped, so that its end does not mean "no route". */
  ranOut = false;
  /** The expanded cells in order, when they are traced. */
  readonly explored: number[] | undefined;

  constructor(
    private readonly limit = Infinity,
    traced = false,
  ) {
    this.explored = traced ? [] : undefined;
  }

  /** False when the cell may not be expanded. */
  admit(cell: number): boolean {
    if (this.expanded >= this.limit) {
      this.ranOut = true;
      return false;
    }
    this.expanded++;
    this.explored?.push(cell);
    return true;
  }
}
