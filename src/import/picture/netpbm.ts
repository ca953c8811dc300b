const GAP = String.raw`(?:\s|#[^\r\n]*[\r\n])+`;
const HEADER = new RegExp(String.raw`^P(?:([14])${GAP}(\d+)${GAP}(\d+)|([2356])${GAP}(\d+)${GAP}(\d+)${GAP}(\d+))`);
const LONGEST_HEADER = 2 ** 16;

export interface Netpbm {
  /** The file as the standard has it. */
  readonly bytes: Buffer;
  readonly white: number;
  /** Throws unless a plain-text file has exactly its samples: ImageMagick would skip or make up the others. */
  checkSamples(): void;
}

export function inspectNetpbm(file: Buffer): Netpbm {
  // An editor may have put a byte order mark or a blank line before the "P".
  const bytes = file.subarray(file.indexOf('P'));
  const header = HEADER.exec(bytes.toString('latin1', 0, LONGEST_HEADER));
  if (header === null) throw new Error('its header is not a kind, a width, a height and a greatest value');
  const [kind, width, height, greatest = 1] = header.slice(1).filter(Boolean).map(Number);
  const samples = width * height * (kind % 3 === 0 ? 3 : 1);
  const raster = bytes.subarray(header[0].length);
  if (kind <= 3)
    return { bytes, white: greatest, checkSamples: () => checkPlainSamples(raster, samples, greatest, kind === 1) };

  // One byte ends the header. A program that wrote \r\n there would have every pixel shifted by one.
  const rasterBytes = kind === 4 ? Math.ceil(width / 8) * height : samples * (greatest > 255 ? 2 : 1);
  const hasTwo = raster.toString('latin1', 0, 2) === '\r\n' && raster.length >= rasterBytes + 2;
  return {
    bytes: hasTwo ? Buffer.concat([bytes.subarray(0, header[0].length), raster.subarray(1)]) : bytes,
    white: greatest,
    checkSamples() {},
  };
}

function checkPlainSamples(raster: Buffer, expected: number, greatest: number, isBitmap: boolean): void {
  let count = 0;
  for (const [sample] of raster.toString('latin1').matchAll(isBitmap ? /#.*|\S/g : /#.*|[^\s#]+/g)) {
    if (sample.startsWith('#')) continue;
    count++;
    if (!/^\d+$/.test(sample) || Number(sample) > greatest)
      throw new Error(`sample ${count} is not a number from 0 to ${greatest}`);
  }
  if (count !== expected) throw new Error(`its header promises ${expected} samples, and it has ${count}`);
}
