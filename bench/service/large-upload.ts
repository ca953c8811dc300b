import { join } from 'node:path';
import sharp from 'sharp';
import type { RouteAnswer } from '#src/contract/questions/routes.js';
import { randomPairs, surfaceOf } from '../maps/bench-map.js';
import { caves } from '../maps/generated.js';
import type { Section } from '../section.js';
import { withPathbake } from './server.js';
import { pictureOf } from './subjects.js';
import { elapsedMs, median, repeat } from './timing.js';

const SIDE = 4096;
const RUNS = 7;

export const largeUpload: Section = {
  name: 'upload',
  title: `From a ${SIDE}×${SIDE} PNG to its first route`,
  method: "The median of seven uploads, each with a route after it, is set against sharp's decoding of the same PNG.",
  async run({ scratch, progress }) {
    progress('a large upload');
    const map = caves(SIDE, 192);
    const pairs = randomPairs(surfaceOf(map));
    const picture = await pictureOf(map);
    sharp.cache(false);
    const decodeMs = median(await repeat(RUNS, () => elapsedMs(() => sharp(picture).raw().toBuffer())));

    return withPathbake(join(scratch, 'upload'), {}, async (server) => {
      const uploads: number[] = [];
      const totals = await repeat(RUNS, async (run) => {
        uploads.push(await elapsedMs(() => server.call('PUT', 'large', picture)));
        const routeMs = await elapsedMs(async () => {
          const { status } = await server.call<RouteAnswer>('POST', 'large/route', pairs[run]);
          if (status !== 'found') throw new Error(`The first route was ${status}.`);
        });
        await server.call('DELETE', 'large');
        return uploads[run] + routeMs;
      });
      return {
        rows: [
          {
            "sharp's decode, ms": decodeMs,
            'Upload, ms': median(uploads),
            'Upload and route, ms': median(totals),
            'Slowest, ms': Math.max(...totals),
          },
        ],
        targets: [{ what: "Times sharp's decode", measured: median(totals) / decodeMs, atMost: 10 }],
      };
    });
  },
};
