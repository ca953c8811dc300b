import type { Point } from '../../../grid/point.js';
import type { DxfRecord } from './records.js';

export interface Caption {
  readonly text: string;
  readonly at: Point;
}

const SYMBOLS = new Map(Object.entries({ c: 'Ø', d: '°', p: '±', '%': '%' }));

const INVISIBLE_ATTRIBUTE = 1;
/** Text that is fitted between its two points. */
const STRETCHED = [3, 5];

/** An escaped character, a stacked fraction, a code with a setting, one without, or a brace round their reach. */
const FORMATTING = /\\([\\{}])|\\S([^;\\]*);|\\[ACcFfHpQTW][^;\\]*;|\\([PNX~])|\\[LlOoKk]|[{}]/g;

/** The words of a text, or of a block's attribute, without their formatting. */
export function captionOf(entity: DxfRecord): Caption | undefined {
  if (entity.type === 'MTEXT') {
    const written = entity.values.filter((_, at) => entity.codes[at] === 3 || entity.codes[at] === 1).join('');
    const text = written.replace(
      FORMATTING,
      (_, escaped, stack, space) => escaped ?? stack?.replace(/[#^]/, '/') ?? (space ? ' ' : ''),
    );
    return { text: spelt(text), at: entity.point(10) };
  }
  const isAttribute = entity.type === 'ATTRIB';
  if (!isAttribute && entity.type !== 'TEXT') return undefined;
  const isHidden = isAttribute && entity.number(70) & INVISIBLE_ATTRIBUTE;
  const [across, down] = [entity.number(72), entity.number(isAttribute ? 74 : 73)];
  const isAligned = (across !== 0 || down !== 0) && !STRETCHED.includes(across) && entity.has(11);
  return { text: isHidden ? '' : spelt(entity.text(1)), at: entity.point(isAligned ? 11 : 10) };
}

/** With the characters that the file's code page lacks. */
export function spelt(text: string): string {
  return text
    .replace(/\\U\+([\da-f]{4})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/%%([a-z%])/gi, (_, code) => SYMBOLS.get(code.toLowerCase()) ?? '')
    .replace(/\^[IJM]/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}
