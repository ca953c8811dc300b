import { computed } from '@preact/signals';
import { answerTo, service } from '../api/service.js';
import { sourceFiles } from '../api/source-files.js';
import { uploadCount } from './bake.js';
import { follow } from './follow.js';
import { map, perMap } from './open-map.js';
import { topic } from './question.js';
import { movement } from './traveller.js';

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
        ? ({ scale, view: 'regions', ...movement.value } as const)
        : ({ scale, view: 'terrain', radius: movement.value.radius } as const);
    return { id, revision, query };
  },
  async ({ id, query }) => {
    const call = service.GET('/v1/maps/{id}/image', { params: { path: { id }, query }, parseAs: 'blob' });
    return createImageBitmap(await answerTo(call));
  },
);

export const sourcePicture = follow(
  () => {
    if (map.value === undefined || map.value.grid !== 'square') return undefined;
    const { id, source } = map.value;
    return SHOWABLE_FORMATS.includes(source.format)
      ? { id, names: source.files, upload: uploadCount.value }
      : undefined;
  },
  async ({ id, names }) => {
    const decoded = (await sourceFiles(id, names)).map((file) => createImageBitmap(file));
    return Promise.any(decoded).catch(() => undefined);
  },
);
