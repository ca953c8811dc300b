import type { FastifyReply } from 'fastify';
import { BAKED_EXTENSION } from '../../baked/baked-map.js';
import { released } from '../../base/reclaim.js';
import { Semaphore } from '../../base/semaphore.js';
import { ImageQuerySchema, readImageQuery } from '../../contract/image-view.js';
import { MapPathSchema, SourceQuerySchema } from '../../contract/maps.js';
import { queueFor } from '../../service/queue-for.js';
import type { Service } from '../../service/service.js';
import type { Settings } from '../../settings/settings.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { hangUpOf } from '../hang-up.js';
import { NOT_MODIFIED, sentNotModified, withEtag } from '../revisions.js';

const DOWNLOAD = { method: 'GET', tag: 'Maps', access: 'read', params: MapPathSchema } as const;
/** A file that is being read from the store counts against no budget yet. */
const READS_AT_ONCE = 2;

const PNG = 'image/png';
const PROTOBUF = 'application/x-protobuf';
const BYTES = 'application/octet-stream';

export function downloadEndpoints({ answerer, reader }: Service, settings: Settings): Endpoint[] {
  const downloads = new Semaphore({
    ...queueFor(settings, 'queryMs'),
    places: READS_AT_ONCE,
    of: 'downloads',
  });
  /** Answers 304 where it can, before any work is done. */
  const revalidated = async (reply: FastifyReply, id: string, fileName?: string): Promise<boolean> => {
    if (reply.request.headers['if-none-match'] === undefined) return false;
    const { revision, upload } = await reader.outline(id);
    return (fileName === undefined || upload.files.includes(fileName)) && sentNotModified(reply, revision);
  };
  return [
    endpoint({
      ...DOWNLOAD,
      path: '/v1/maps/{id}/image',
      operationId: 'getMapImage',
      summary: 'Draw a map',
      description: 'The baked grid with its zones and links, the same way up as the upload, and a route if asked.',
      query: ImageQuerySchema,
      responses: { ...NOT_MODIFIED, 200: { description: 'The picture.', mediaType: PNG } },
      refusals: ['MAP_NOT_FOUND', 'LIMIT_EXCEEDED'],
      async handle({ params, query }, reply) {
        const request = readImageQuery(query);
        if (await revalidated(reply, params.id)) return reply;
        const { revision, body } = await answerer.draw(params.id, request, () => hangUpOf(reply.raw));
        return sendBytes(withEtag(reply, revision), PNG, body);
      },
    }),
    endpoint({
      ...DOWNLOAD,
      path: '/v1/maps/{id}/baked',
      operationId: 'getBakedMap',
      summary: 'Download the baked map',
      description: 'One protobuf message with the cells, edits, zones and links. Uploading it restores all of them.',
      responses: { ...NOT_MODIFIED, 200: { description: 'The baked file.', mediaType: PROTOBUF } },
      refusals: ['MAP_NOT_FOUND'],
      async handle({ params: { id } }, reply) {
        if (await revalidated(reply, id)) return reply;
        const { revision, body } = await answerer.encode(id, () => hangUpOf(reply.raw));
        return sendBytes(asAttachment(withEtag(reply, revision), id + BAKED_EXTENSION), PROTOBUF, body);
      },
    }),
    endpoint({
      ...DOWNLOAD,
      path: '/v1/maps/{id}/source',
      operationId: 'getMapSource',
      summary: 'Download the uploaded file',
      description: "Byte for byte as it was uploaded. The map's `source.files` has the names.",
      query: SourceQuerySchema,
      responses: { ...NOT_MODIFIED, 200: { description: 'The file, as an attachment.', mediaType: BYTES } },
      refusals: ['MAP_NOT_FOUND', 'NOT_FOUND'],
      async handle({ params: { id }, query: { name } }, reply) {
        if (await revalidated(reply, id, name)) return reply;
        const { head, file } = await downloads.pass(() => reader.source(id, name), hangUpOf(reply.raw));
        // A reply is settled once it has been read to its end, or its connection has closed.
        await sendBytes(asAttachment(withEtag(reply, head.revision), file.name), BYTES, file.bytes);
        released(file.bytes.length);
        return reply;
      },
    }),
  ];
}

function sendBytes(reply: FastifyReply, type: string, { buffer, byteOffset, length }: Uint8Array): FastifyReply {
  return reply
    .type(type)
    .header('x-content-type-options', 'nosniff')
    .send(Buffer.from(buffer, byteOffset, length));
}

/** The name is the uploader's, so nothing but plain characters of it goes into the header. */
function asAttachment(reply: FastifyReply, name: string): FastifyReply {
  return reply.header('content-disposition', `attachment; filename="${name.slice(-200).replace(/[^\w.-]/g, '_')}"`);
}
