import { computed, signal } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import { follow } from './follow.js';
import { map, perMap } from './open-map.js';
import { topic } from './question.js';
import { body } from './traveller.js';

/** The service's default limit. It shrinks a larger map to fit when no scale is asked for. */
const MOST_PIXELS = 2 ** 24;

/** The uploads that are, or come with, a picture of the map that a browser may be able to show. */
const SHOWABLE_FORMATS = ['png', 'jpeg', 'gif', 'webp', 'bmp', 'ros'];

export const chosenOpacity = perMap<number | undefined>(undefined);

/** How much the baked grid hides of the source picture. By default it is more once the two differ. */
export const gridOpacity = computed(() => chosenOpacity.value ?? (map.value?.edited ? 0.85 : 0.3));

/** The baked grid, a pixel for each cell. */
export const gridPicture = follow(
  () => {
    if (map.value === undefined) return undefined;
    const { id, revision, width, height } = map.value;
    const scale = width * height <= MOST_PIXELS ? 1 : undefined;
    const query =
      topic.value === 'regions'
        ? ({ scale, view: 'regions', ...body.value } as const)
        : ({ scale, view: 'terrain', radius: body.value.radius } as const);
    return { id, revision, query };
  },
  async ({ id, query }) => {
    const call = service.GET('/v1/maps/{id}/image', { params: { path: { id }, query }, parseAs: 'blob' });
    return createImageBitmap(await answerTo(call));
  },
);

/** Counts this page's uploads, which may replace a source by another of the same name. */
export const uploads = signal(0);

export const sourcePicture = follow(
  () => {
    if (map.value === undefined || map.value.grid !== 'square') return undefined;
    const { id, source } = map.value;
    return SHOWABLE_FORMATS.includes(source.format) ? { id, names: source.files, upload: uploads.value } : undefined;
  },
  async ({ id, names }) => {
    const decoded = (await sourceFiles(id, names)).map((file) => createImageBitmap(file));
    return Promise.any(decoded).catch(() => undefined);
  },
);

export function sourceFiles(id: string, names: readonly string[]): Promise<File[]> {
  const download = async (name: string): Promise<File> => {
    const call = service.GET('/v1/maps/{id}/source', { params: { path: { id }, query: { name } }, parseAs: 'blob' });
    return new File([await answerTo(call)], name);
  };
  return Promise.all(names.map(download));
}
