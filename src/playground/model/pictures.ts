import { computed } from '@preact/signals';
import { sourceFiles } from '../api/downloads.js';
import { answerTo, service } from '../api/service.js';
import type { MapDescription, Point } from '../api/types.js';
import { follow } from './follow.js';
import { boxAround, type Geometry } from './geometry.js';
import { map, perMap } from './open-map.js';
import { topic } from './topic.js';
import { pictureFields } from './traveller.js';

/** The service's default limit. It shrinks a larger map to fit when no scale is asked for. */
const MOST_PIXELS = 2 ** 24;

/** The uploads that are, or come with, a picture of the map that a browser may be able to show. */
const SHOWABLE_FORMATS = ['png', 'jpeg', 'gif', 'webp', 'bmp', 'ros'];

/** The revisions that may have replaced the source by another of the same name. */
const uploads = perMap<readonly number[]>([]);

export function noteUpload(revision: number): void {
  uploads.value = [...uploads.peek(), revision];
}

export const chosenOpacity = perMap<number | undefined>(undefined);

/** How much the baked grid hides of the source picture. By default it hides what is no longer true. */
export const gridOpacity = computed(() => {
  const dropsLines = Number(new URLSearchParams(map.value?.source.options).get('minWallPixels')) > 1;
  return chosenOpacity.value ?? (dropsLines ? 1 : map.value?.edited ? 0.85 : 0.3);
});

/** The baked grid as the traveller finds it, a pixel for each cell. */
export const gridPicture = follow(
  () => {
    if (map.value === undefined) return undefined;
    const { id, revision, width, height } = map.value;
    const { moves, corners, ...body } = pictureFields.value;
    const query = topic.value === 'regions' ? ({ view: 'regions', moves, corners, ...body } as const) : body;
    return { of: { id, revision, width, height }, query };
  },
  async ({ of, query }, signal) => ({
    revision: of.revision,
    bitmap: await createImageBitmap(await drawn(of, query, signal)),
  }),
);

export const sourcePicture = follow(
  () => {
    if (map.value?.grid !== 'square' || !SHOWABLE_FORMATS.includes(map.value.source.format)) return undefined;
    const { id, revision, source } = map.value;
    // Until the map has been read again, the names are those of files that may be gone.
    return { id, names: source.files, upload: uploads.value.findLast((upload) => upload <= revision) };
  },
  async ({ id, names }, signal) => {
    const decoded = (await sourceFiles(id, names, signal)).map((file) => createImageBitmap(file));
    return Promise.any(decoded).catch(() => undefined);
  },
);

/** Tells the terrain of these cells by its colour. There is no telling on a map too large to be drawn whole. */
export async function terrainReader(
  of: MapDescription,
  grid: Geometry,
  cells: readonly Point[],
): Promise<((cell: Point) => string | undefined) | undefined> {
  if (!fitsAPicture(of)) return undefined;
  const { left, top, right, bottom } = boxAround(cells.map(({ x, y }) => ({ x, y: grid.pictureRow(y) })));
  const [width, height] = [right - left + 1, bottom - top + 1];
  const excerpt = drawingOn(new OffscreenCanvas(width, height));
  excerpt.drawImage(await createImageBitmap(await drawn(of, {}), { colorSpaceConversion: 'none' }), -left, -top);
  const colors = new DataView(excerpt.getImageData(0, 0, width, height).data.buffer);
  const names = new Map(of.terrains.map(({ name, color }) => [Number.parseInt(color.slice(1), 16), name]));
  return ({ x, y }) => names.get(colors.getUint32(4 * ((grid.pictureRow(y) - top) * width + x - left)) >>> 8);
}

export function drawingOn(canvas: OffscreenCanvas): OffscreenCanvasRenderingContext2D {
  return canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
}

type Pictured = Pick<MapDescription, 'id' | 'revision' | 'width' | 'height'>;

/** Mostly, the brush wants the very picture that is on show. */
let lastDrawn: { readonly request: string; readonly picture: Blob } | undefined;

async function drawn(of: Pictured, fields: object, signal?: AbortSignal): Promise<Blob> {
  const query = { scale: fitsAPicture(of) ? 1 : undefined, view: 'terrain', ...fields } as const;
  const params = { path: { id: of.id }, query };
  const request = JSON.stringify([params, of.revision]);
  if (lastDrawn?.request === request) return lastDrawn.picture;
  const picture = await answerTo(service.GET('/v1/maps/{id}/image', { params, parseAs: 'blob', signal }));
  lastDrawn = { request, picture };
  return picture;
}

function fitsAPicture({ width, height }: Pictured): boolean {
  return width * height <= MOST_PIXELS;
}
