// Bakes one picture in a process of its own, so that the peak of memory is that picture's, and prints a `Baking`.
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { decodeBaked, encodeBaked } from '#src/baked/baked-map.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { importMap } from '#src/import/import-map.js';
import { fastestMs } from '../measure.js';

export interface Baking {
  readonly walkableCells: number;
  readonly peakBytes: number;
  readonly bakeMs: number;
  readonly sharpMs: number;
  readonly openMs: number;
  readonly copyMs: number;
}

async function bake(bytes: Uint8Array): Promise<{ baked: Uint8Array; codes: Uint8Array; walkableCells: number }> {
  const { map, survey } = await importMap([{ name: '', bytes }], [], STANDARD_LIMITS);
  return { baked: encodeBaked(map), codes: map.codes, walkableCells: survey.walkableCells };
}

const [warmUp, picture] = process.argv.slice(2).map((path) => readFileSync(path));
await bake(warmUp);
const before = process.memoryUsage.rss();
const { baked, codes, walkableCells } = await bake(picture);
const baking: Baking = {
  walkableCells,
  peakBytes: process.resourceUsage().maxRSS * 1024 - before,
  bakeMs: await fastestMs(() => bake(picture)),
  sharpMs: await fastestMs(() => sharp(picture).raw().toBuffer()),
  openMs: await fastestMs(() => decodeBaked(baked, STANDARD_LIMITS)),
  copyMs: await fastestMs(() => new Uint8Array(new SharedArrayBuffer(codes.length)).set(codes)),
};
process.stdout.write(JSON.stringify(baking));
