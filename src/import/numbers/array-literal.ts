// Grids get pasted from JavaScript, from Python and from notes, with what those allow and JSON does not.

/** A `#` opens one only before a space or a word, since it is also a drawing's wall. */
const LINE_COMMENT = /(?:\/\/|```|#(?=[ \w])).*(?!.)/.source;
const BLOCK_COMMENT = /\/\*(?:(?!\*\/|\/\*)[\s\S]){0,4096}\*\//.source;
const COMMENT = `(?:${LINE_COMMENT}|${BLOCK_COMMENT})`;

/** `export const grid: number[][] =`, `grid = np.array(` or `array(`. */
const OPENING = /(?:[A-Za-z_$][\w$ .:<>[\]]{0,99}=\s*)?(?:[\w.]{0,9}array\(\s*)?/.source;

/** What closes an `OPENING`: `;`, `)` or `, dtype=uint8)`. */
const CLOSING = /\](?:(?:,\s*dtype=[\w.]+)?\s*\))?\s*(?:;\s*)?$/;

/** Fits the start of a text that is an array of rows, or was meant as one. */
export const ARRAY_START = new RegExp(
  String.raw`^\s*(?:${COMMENT}\s*)*(?:${OPENING}\[\s*(?:\[|${COMMENT})|\[\s*(?:[\]"{]|-?\d))`,
);

/** Lines keep their numbers. */
export function asJson(literal: string): string {
  const json = literal
    .replace(new RegExp(COMMENT, 'g'), lineEndsOf)
    .replace(new RegExp(String.raw`^\s*${OPENING}`), lineEndsOf)
    .replace(CLOSING, ']')
    .replace(/,(?=\s*\])|\.(?=[\s,\]])/g, '')
    .replace(/Infinity|(?:np\.|math\.)?inf\b|float\(.inf.\)/g, '1e999');
  // numpy prints an array with no commas at all.
  return json.includes(',') ? json : json.replace(/([\d\]])(?=\s+[-\d[])/g, '$1,');
}

function lineEndsOf(text: string): string {
  return text.replace(/./g, '');
}
