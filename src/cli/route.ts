import { writeFile } from 'node:fs/promises';
import { Command, InvalidArgumentError, Option } from 'commander';
import { Cache } from '../base/cache.js';
import { UNMETERED } from '../base/meter.js';
import { decimal } from '../contract/decimal.js';
import type { Where } from '../contract/geometry.js';
import { readBodyOptions } from '../contract/image-view.js';
import { parseWhere } from '../contract/point-option.js';
import { type PathStyle, PathStyleSchema } from '../contract/questions/routes.js';
import { cacheMap } from '../grid/cached-maps.js';
import { liveMapOf } from '../grid/live-map.js';
import { limitsFrom } from '../settings/settings.js';
import { importFile } from './map-file.js';
import { asUsage, type UploadFlags, withUploadFlags } from './upload-flags.js';

/** The map and the question were fine, and the answer is no. */
const NO_ROUTE = 3;

interface Flags extends UploadFlags {
  readonly from: Where;
  readonly to: Where;
  readonly radius?: number;
  readonly size?: string;
  readonly keepAway?: string;
  readonly spacing?: number;
  readonly headings?: boolean;
  readonly pathStyle?: PathStyle;
  readonly image?: string;
  readonly scale?: number;
  readonly explored?: boolean;
}

export function routeCommand(): Command {
  const command = new Command('route')
    .summary('find a route on a map file, without a server')
    .description(`Print a cheapest route as JSON, as the API answers it. With no route, the exit code is ${NO_ROUTE}.`)
    .argument('<file>', 'a map in any format, or a baked one')
    .requiredOption(
      '--from <x,y|place>',
      "the start: a point in the map's units, or a place's name",
      whereOption('from'),
    )
    .requiredOption('--to <x,y|place>', 'the goal', whereOption('to'))
    .option(
      '--radius <length>',
      'keep this far from every wall',
      numberThat((value) => value >= 0, 'a number from 0'),
    )
    .option('--size <cells>', 'cover a block of cells, as 2 or as width,height', bodyOption('size'))
    .option('--keep-away, --keepAway <distance,cost>', 'keep to the middle', bodyOption('keepAway'))
    .option(
      '--spacing <length>',
      'list points no farther apart than this',
      numberThat((value) => value > 0, 'a number above 0'),
    )
    .option('--headings', 'give each point a yaw')
    .addOption(new Option('--path-style, --pathStyle <style>', 'the points to list').choices(PathStyleSchema.enum))
    .option('--image <file>', 'draw the map and the route to this PNG')
    .option(
      '--scale <pixels>',
      'pixels a cell in the image',
      numberThat((value) => Number.isInteger(value) && value > 0, 'a whole number from 1'),
    )
    .option('--explored', 'tint the cells that A* expanded in the image');
  return withUploadFlags(command, { moves: ['any', ' Or any, for a line at any angle.'] }).action(
    async (path: string, flags: Flags) => {
      if (flags.image === undefined && (flags.scale || flags.explored))
        command.error('error: --scale and --explored need --image');
      await route(path, flags);
    },
  );
}

function numberThat(fits: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (fits(decimal(text))) return decimal(text);
    throw new InvalidArgumentError(`It must be ${expected}.`);
  };
}

function whereOption(name: 'from' | 'to'): (text: string) => Where {
  return (text) => asUsage(() => parseWhere(name, text));
}

function bodyOption(name: 'size' | 'keepAway'): (text: string) => string {
  return (text) => asUsage(() => readBodyOptions({ [name]: text })) && text;
}

async function route(path: string, flags: Flags): Promise<void> {
  const { from, to, radius, pathStyle, spacing, headings, image, scale, explored } = flags;
  const moves = flags.moves?.includes('any') ? ('any' as const) : undefined;
  const request = { from, to, moves, radius, ...readBodyOptions(flags), pathStyle, spacing };
  const context = { meter: UNMETERED, cache: new Cache(), limits: limitsFrom(process.env) };
  const { map, survey, notes } = await importFile(path, { ...flags, moves: moves ? [] : flags.moves }, context.limits);
  for (const note of notes) console.error(note);

  const { ask } = await import('../questions/ask.js');
  // One question never earns an index, and a file has no revision.
  const live = cacheMap(context.cache, { ...liveMapOf(map), survey });
  const { revision: _, ...answer } = ask(live, 'route', { ...request, headings }, context);
  if (image !== undefined) {
    const [{ sketch }, { renderMap }] = await Promise.all([
      import('../questions/sketch.js'),
      import('../render/render-map.js'),
    ]);
    const drawn = sketch(live, { ...request, explored }, context);
    await writeFile(image, await renderMap(drawn, scale, context.limits, context.meter));
  }
  console.log(JSON.stringify(answer));
  if (answer.status !== 'found') process.exitCode = NO_ROUTE;
}
