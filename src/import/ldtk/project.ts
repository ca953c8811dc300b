import type { Limits } from '../../base/limits.js';
import { unreadable } from '../../base/refusal.js';
import { quote } from '../../contract/quote.js';
import { baseNameOf, findCompanion } from '../companions.js';
import { parseJson } from '../json.js';
import { plain } from '../names.js';
import { Part } from '../part.js';
import type { Upload, UploadFile } from '../reader.js';
import { textOf } from '../text.js';

/** A level as its project lists it. */
export interface Level {
  /** Its identifier or, where another world has a level of that name too, `World/Level`. */
  readonly name: string;
  /** All that option `level` may call it, in lower case. */
  readonly aliases: readonly string[];
  /** Its own file, where levels are saved separately. */
  readonly path: string;
  readonly part: Part;
}

export interface Project {
  readonly levels: readonly Level[];
  readonly definitions: Part;
}

export function openProject(file: UploadFile, limits: Limits): Project {
  const root = open(file, 'project', limits);
  // With multi-worlds the levels are in the worlds, and the project's own list is empty.
  const listed = [root, ...root.list('worlds', 'world')].flatMap((world) =>
    world
      .list('levels', 'level')
      .map((part) => ({ part, world: world.text('identifier'), own: part.text('identifier') })),
  );
  if (listed.length === 0) throw root.fault('has no level');
  const counts = new Map<string, number>();
  for (const { own } of listed) counts.set(plain(own), (counts.get(plain(own)) ?? 0) + 1);
  const levels = listed.map(({ part, world, own }) => ({
    name: counts.get(plain(own)) === 1 ? own : `${world}/${own}`,
    aliases: [own, `${world}/${own}`, part.text('iid')].map(plain),
    path: part.text('externalRelPath'),
    part,
  }));
  return { levels, definitions: root.child('defs') };
}

/** A level with its layers, which may be in a file of its own. */
export function openLevel({ name, path, part }: Level, { companions, limits }: Upload): Part {
  if (path === '' || part.has('layerInstances')) return part;
  const file = findCompanion(companions, path);
  if (file === undefined) {
    throw unreadable(
      `LDtk level ${quote(name)} is in ${quote(baseNameOf(path))}, which did not come with the project: ` +
        'add it as curl -F project=@PROJECT -F map=@FILE URL.',
    );
  }
  const level = open(file, `level file ${quote(file.name)}`, limits);
  if (level.text('identifier') === part.text('identifier')) return level;
  throw level.wrong('identifier', quote(part.text('identifier')));
}

/** The paths that a project names. */
export function referencesOf({ levels, definitions }: Project): Record<'levels' | 'pictures', string[]> {
  const pictures = [
    ...definitions.list('tilesets', 'tileset').map((tileset) => tileset.text('relPath')),
    ...levels.map(({ part }) => part.text('bgRelPath')),
  ];
  const distinct = (paths: readonly string[]): string[] => [...new Set(paths)].filter((path) => path !== '');
  return { levels: distinct(levels.map(({ path }) => path)), pictures: distinct(pictures) };
}

function open({ bytes }: UploadFile, label: string, limits: Limits): Part {
  return new Part(parseJson(textOf(bytes), `The LDtk ${label}`, limits), 'LDtk', label);
}
