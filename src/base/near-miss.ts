/** The known word that `word` is probably a slip for: one that differs in letter case, or by an edit or two. */
export function nearMiss(word: string, known: readonly string[]): string | undefined {
  const allowed = word.length < 4 ? 1 : 2;
  return known
    .filter((other) => Math.abs(other.length - word.length) <= allowed)
    .map((other) => ({ other, edits: editDistance(word.toLowerCase(), other.toLowerCase()) }))
    .filter(({ edits }) => edits <= allowed && edits < word.length)
    .sort((one, two) => one.edits - two.edits)[0]?.other;
}

function editDistance(one: string, other: string): number {
  let above = Array.from({ length: other.length + 1 }, (_, column) => column);
  for (let row = 0; row < one.length; row++) {
    const edits = [row + 1];
    for (let column = 0; column < other.length; column++) {
      edits.push(Math.min(above[column] + +(one[row] !== other[column]), above[column + 1] + 1, edits[column] + 1));
    }
    above = edits;
  }
  return above[other.length];
}
