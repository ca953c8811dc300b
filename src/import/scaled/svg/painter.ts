/** A program that reads an SVG and writes its pixels as RGBA. Its arguments are the most milliseconds and bytes. */

import { writeSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import sharp from 'sharp';

const LOOK_MS = 10;

const [mostMs, mostBytes] = process.argv.slice(2).map(Number);

/** `process.exit` would wait for the thread that draws. */
function giveUp(cause: string): void {
  writeSync(process.stderr.fd, `\n${cause.replaceAll('\n', ' ')}`);
  process.kill(process.pid, 'SIGKILL');
}

// It watches itself, and so ends even if whoever started it has gone.
const watch = setInterval(() => {
  if (performance.now() > mostMs) giveUp('time');
  if (process.memoryUsage.rss() > mostBytes) giveUp('memory');
}, LOOK_MS);

try {
  // The SVG's own limits were checked, and the library's would refuse a large embedded picture.
  const picture = sharp(await buffer(process.stdin), { limitInputPixels: false, unlimited: true });
  process.stdout.write(await picture.raw().toBuffer());
  clearInterval(watch);
} catch (error) {
  giveUp((error as Error).message);
}
