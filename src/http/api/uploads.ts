import { nearMiss } from '../../base/near-miss.js';
import { invalid, Refusal } from '../../base/refusal.js';
import { Strict } from '../../contract/building-blocks.js';
import { MapDescriptionSchema, MapPathSchema, StoreOptionsSchema } from '../../contract/maps.js';
import { UploadOptionsSchema } from '../../contract/upload-options.js';
import { readUrlValues } from '../../contract/validate.js';
import { refusalWithWholeOptions } from '../../import/suggestions.js';
import type { Service } from '../../service/service.js';
import type { Upload } from '../../workers/map-tasks.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { hangUpOf } from '../hang-up.js';
import { sendRevised, writerOf } from '../revisions.js';
import type { UploadDesk } from '../upload-desk.js';

export function uploadEndpoints({ writer, reader }: Service, desk: UploadDesk): Endpoint[] {
  const put = endpoint({
    method: 'PUT',
    path: '/v1/maps/{id}',
    operationId: 'putMap',
    tag: 'Maps',
    summary: 'Upload a map and bake it',
    description:
      'The body is the raw file, or a form for a map in several files; the format is told from the bytes. Options ' +
      "go in the query string or in form fields. The map's features stay, but a baked file and a copy bring their own. " +
      'A failed upload leaves the stored map as it was.',
    access: 'write',
    params: MapPathSchema,
    query: Strict({ ...UploadOptionsSchema.properties, ...StoreOptionsSchema.properties }),
    takesUpload: true,
    responses: {
      200: { description: 'The map was replaced.', schema: MapDescriptionSchema },
      201: { description: 'The map is new.', schema: MapDescriptionSchema },
    },
    refusals: ['MAP_NOT_FOUND', 'WOULD_DISCARD', 'UNSUPPORTED_FORMAT', 'UNREADABLE_MAP', 'NO_WALKABLE_CELLS'],
    async handle({ params: { id } }, reply) {
      const terms = writerOf(reply);
      const { outline, created, wait } = await desk.receive(reply, async (received) => {
        const { upload, forStore } = splitOptions(received);
        const { wait, copyOf, ...allowances } = readUrlValues(
          StoreOptionsSchema,
          Object.fromEntries(forStore),
          'query',
        );
        if (copyOf !== undefined) ensureNothingToRead(upload);
        const all = { ...terms, ...allowances };
        const stored = await (copyOf === undefined
          ? writer.upload(id, upload, all)
          : writer.copy(id, copyOf, all)
        ).catch((error: unknown) => {
          throw error instanceof Refusal ? refusalWithWholeOptions(error, forStore) : error;
        });
        return { ...stored, wait };
      });
      const description = await reader.describe(outline, wait && hangUpOf(reply.raw));
      if (created) reply.code(201).header('location', `/v1/maps/${id}`);
      return sendRevised(reply, description);
    },
  });
  const description = 'The same as PUT, for `curl --data-binary` and `curl -F`.';
  return [put, { ...put, method: 'POST', operationId: 'postMap', description }];
}

/** Takes the options that say how to store a map out from those that say how to read it. */
function splitOptions({ files, options }: Upload): { upload: Upload; forStore: Upload['options'] } {
  // A misspelt one goes to the schema that can say what was meant.
  const isForStore = (name: string): boolean =>
    Object.hasOwn(StoreOptionsSchema.properties, name) ||
    (!Object.hasOwn(UploadOptionsSchema.properties, name) &&
      nearMiss(name, Object.keys(StoreOptionsSchema.properties)) !== undefined);
  const forStore = options.filter(([name]) => isForStore(name));
  const upload = { files, options: options.filter(([name]) => !isForStore(name)) };
  return { upload, forStore };
}

function ensureNothingToRead({ files, options }: Upload): void {
  if (files.length > 0) throw invalid('"copyOf" takes no body. Send the file, or name the map to copy.');
  if (options.length > 0)
    throw invalid(`A copy is not read anew, so "${options[0][0]}" has no meaning beside "copyOf".`);
}
