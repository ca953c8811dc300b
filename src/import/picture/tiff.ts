const TAGS = { bits: 258, compression: 259, photometric: 262, sampleFormat: 339 } as const;

const SHORT = 3;
const JPEG = 7;
const WHITE_IS_ZERO = 0;
const SAMPLE_KINDS: Readonly<Record<number, string>> = { 2: 'signed', 3: 'floating-point', 5: 'complex', 6: 'complex' };

/** What sharp does not report of a TIFF's first page. */
export interface Tiff {
  /** Such as "32-bit floating-point". */
  readonly depth: string;
  /** Its samples are not the unsigned ones of 1, 2, 4, 8 or 16 bits that other pictures have. */
  readonly isDeep: boolean;
  readonly isWhiteZero: boolean;
  readonly lossy: boolean;
}

export function inspectTiff(file: Buffer): Tiff {
  const tags = firstValues(file);
  const bits = tags.get(TAGS.bits) ?? 1;
  const kind = SAMPLE_KINDS[tags.get(TAGS.sampleFormat) ?? 1] ?? 'unsigned';
  return {
    depth: `${bits}-bit ${kind}`,
    isDeep: kind !== 'unsigned' || 16 % bits !== 0,
    isWhiteZero: tags.get(TAGS.photometric) === WHITE_IS_ZERO,
    lossy: tags.get(TAGS.compression) === JPEG,
  };
}

/** The first value of each of `TAGS`. A BigTIFF differs only in the widths of its counts and offsets. */
function firstValues(file: Buffer): Map<number, number> {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const isLittle = file.toString('latin1', 0, 2) === 'II';
  const short = (at: number): number => view.getUint16(at, isLittle);
  const long = (at: number): number => view.getUint32(at, isLittle);
  const isBig = short(2) === 43;
  const word = isBig ? (at: number): number => Number(view.getBigUint64(at, isLittle)) : long;
  const wordBytes = isBig ? 8 : 4;
  const directory = word(wordBytes);
  const values = new Map<number, number>();
  let entry = directory + (isBig ? 8 : 2);
  for (let left = isBig ? word(directory) : short(directory); left > 0; left--, entry += 4 + 2 * wordBytes) {
    if (!Object.values<number>(TAGS).includes(short(entry))) continue;
    const [read, bytes] = short(entry + 2) === SHORT ? [short, 2] : [long, 4];
    const field = entry + 4 + wordBytes;
    values.set(short(entry), read(word(entry + 4) * bytes <= wordBytes ? field : word(field)));
  }
  return values;
}
