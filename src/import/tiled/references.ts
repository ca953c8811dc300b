import type { Limits } from '../../base/limits.js';
import type { UploadFile } from '../reader.js';
import { openDocument } from './document.js';
import { layersOf } from './layers.js';
import { Part } from './part.js';
import { tileParts } from './tilesets.js';

/** The paths that a Tiled map, tileset or template names: the files that reading it needs, and its pictures. */
export function referencesOf(file: UploadFile, limits: Limits): { needed: string[]; pictures: string[] } {
  const document = openDocument(file, 'file', limits);
  const layers = layersOf(document).map(({ part }) => part);
  const tilesets = [
    document,
    ...document.list('tilesets', 'tileset'),
    new Part(document.fields.tileset ?? {}, 'tileset'),
  ];
  const objects = layers.flatMap((layer) => layer.list('objects', 'object'));
  const texts = (parts: readonly Part[], name: string): string[] =>
    [...new Set(parts.map((part) => part.text(name)))].filter((path) => path !== '');
  return {
    needed: [...texts(tilesets, 'source'), ...texts(objects, 'template')],
    pictures: texts([...layers, ...tilesets, ...tilesets.flatMap(tileParts)], 'image'),
  };
}
