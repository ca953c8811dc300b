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

/** A comma that ends a list, and the point of `1.` or `1.e+03`. */
const SURPLUS = /,(?=\s*\])|(?<=\d)\.(?!\d)/g;

const INFINITY = /Infinity|(?:np\.|math\.)?inf\b|float\(.inf.\)/g;

/** The end of a value or a row that another follows with no comma, as numpy prints them. */
const UNSEPARATED = /[\de\]](?=\s+[-\dtf[])/g;

/** Lines keep their numbers. */
export function asJson(literal: string): string {
  const json = literal
    .replace(new RegExp(COMMENT, 'g'), lineEndsOf)
    .replace(new RegExp(String.raw`^\s*${OPENING}`), lineEndsOf)
    .replace(CLOSING, ']')
    .replace(SURPLUS, '')
    .replace(INFINITY, '1e999')
    .replace(/true|false/gi, (word) => word.toLowerCase());
  return json.includes(',') ? json : json.replace(UNSEPARATED, '$&,');
}

function lineEndsOf(text: string): string {
  return text.replace(/./g, '');
}
