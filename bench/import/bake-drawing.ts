// Bakes one drawing after a small one, and prints a `Baking`.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { type Imported, importMap } from '#src/import/import-map.js';
import { fastestMs } from '../measure.js';

export interface Baking {
  readonly wallCells: number;
  readonly places: number;
  readonly peakBytes: number;
  readonly bakeMs: number;
}

const PASSES = 3;
const LOOK_MS = 5;

// An SVG is painted by a further process, whose peak only Linux tells.
let painterBytes = 0;
subscribe('child_process', (message) => {
  const painter = (message as { process: ChildProcess }).process;
  const watch = setInterval(async () => {
    const status = await readFile(`/proc/${painter.pid}/status`, 'utf8').catch(() => '');
    painterBytes = Math.max(painterBytes, 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0));
  }, LOOK_MS);
  painter.on('exit', () => clearInterval(watch));
});

function bake(bytes: Uint8Array): Promise<Imported> {
  return importMap([{ name: '', bytes }], [['cellSize', '1']], STANDARD_LIMITS);
}

const [warmUp, drawing] = process.argv.slice(2).map((path) => readFileSync(path));
await bake(warmUp);
const before = process.memoryUsage.rss() + painterBytes;
const { map, survey } = await bake(drawing);
const baking: Baking = {
  wallCells: map.width * map.height - survey.walkableCells,
  places: map.places.length,
  peakBytes: process.resourceUsage().maxRSS * 1024 + painterBytes - before,
  bakeMs: await fastestMs(() => bake(drawing), PASSES),
};
process.stdout.write(JSON.stringify(baking));
