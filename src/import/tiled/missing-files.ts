import { type Refusal, unreadable } from '../../base/refusal.js';
import type { Warning } from '../../grid/grid-map.js';
import { baseNameOf } from '../companions.js';
import { quoteAll } from '../wording.js';
import type { Tileset } from './tilesets.js';

export function missingFile(path: string): Refusal {
  return unreadable(`The Tiled map needs another file to tell what blocks. ${sendAlso([path])}`);
}

export function ensurePresent(tileset: Tileset | undefined): void {
  if (tileset && tileset.part === undefined) throw missingFile(tileset.source);
}

export function missingWarnings(paths: readonly string[]): Warning[] {
  if (paths.length === 0) return [];
  return [{ code: 'MISSING_FILES', message: `The map may lack some costs or collisions. ${sendAlso(paths)}` }];
}

export function sendAlso(paths: readonly string[]): string {
  return `It uses ${quoteAll(paths.map(baseNameOf))}, which did not come with it: add each as curl -F map=@MAP -F tiles=@FILE URL.`;
}
