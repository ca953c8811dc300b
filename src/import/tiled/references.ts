import type { Limits } from '../../base/limits.js';
import type { Part } from '../part.js';
import type { UploadFile } from '../reader.js';
import { openDocument } from './document.js';
import { layersOf } from './layers.js';
import { tileParts } from './tilesets.js';

/** The paths that a Tiled map, tileset or template names. */
export function referencesOf(
  file: UploadFile,
  limits: Limits,
): Record<'tilesets' | 'templates' | 'pictures', string[]> {
  const document = openDocument(file, 'file', limits);
  const objects = layersOf(document).flatMap(({ part }) => part.list('objects', 'object'));
  return {
    tilesets: pathsIn(tilesetsIn(document), 'source'),
    templates: pathsIn(objects, 'template'),
    pictures: picturesOf(document),
  };
}

export function picturesOf(document: Part): string[] {
  const tilesets = tilesetsIn(document);
  return pathsIn([...layersOf(document).map(({ part }) => part), ...tilesets, ...tilesets.flatMap(tileParts)], 'image');
}

function tilesetsIn(document: Part): Part[] {
  return [document, ...document.list('tilesets', 'tileset'), document.child('tileset')];
}

function pathsIn(parts: readonly Part[], name: string): string[] {
  return [...new Set(parts.map((part) => part.text(name)))].filter((path) => path !== '');
}
