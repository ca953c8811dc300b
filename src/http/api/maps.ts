import { PatchSchema } from '../../contract/changes.js';
import {
  DescribeQuerySchema,
  ListQuerySchema,
  MapDescriptionSchema,
  MapListSchema,
  MapPathSchema,
} from '../../contract/maps.js';
import type { Service } from '../../service/service.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { hangUpOf } from '../hang-up.js';
import { sendRevised, writerOf } from '../revisions.js';

const ONE_MAP = { path: '/v1/maps/{id}', tag: 'Maps', params: MapPathSchema, refusals: ['MAP_NOT_FOUND'] } as const;

export function mapEndpoints({ reader, writer }: Service): Endpoint[] {
  return [
    endpoint({
      method: 'GET',
      path: '/v1/maps',
      operationId: 'listMaps',
      tag: 'Maps',
      summary: 'List maps',
      description: 'A page of descriptions, in the order of their ids.',
      access: 'read',
      query: ListQuerySchema,
      responses: { 200: { description: 'One page.', schema: MapListSchema } },
      handle: ({ query }) => reader.list(query),
    }),
    endpoint({
      ...ONE_MAP,
      method: 'GET',
      operationId: 'getMap',
      summary: 'Describe a map',
      description: 'Its size, frame, terrains and warnings, and the state of its index.',
      access: 'read',
      query: DescribeQuerySchema,
      responses: { 200: { description: 'The latest revision.', schema: MapDescriptionSchema } },
      async handle({ params, query }, reply) {
        const outline = await reader.outline(params.id);
        return sendRevised(reply, await reader.describe(outline, query.wait && hangUpOf(reply.raw)));
      },
    }),
    endpoint({
      ...ONE_MAP,
      method: 'PATCH',
      operationId: 'editMap',
      summary: 'Change a map',
      description:
        'Paints cells, and writes terrains, zones, links, places and profiles, as one revision: all of it or none.',
      access: 'write',
      query: DescribeQuerySchema,
      body: PatchSchema,
      responses: { 200: { description: 'The map after the change.', schema: MapDescriptionSchema } },
      async handle(call, reply) {
        const outline = await writer.patch(call.params.id, call.bytes, writerOf(reply));
        return sendRevised(reply, await reader.describe(outline, call.query.wait && hangUpOf(reply.raw)));
      },
    }),
    endpoint({
      ...ONE_MAP,
      method: 'DELETE',
      operationId: 'deleteMap',
      summary: 'Delete a map',
      description:
        'Its features and source files go with it, and its copies stay. A later upload under its id goes on counting revisions.',
      access: 'write',
      responses: { 204: { description: 'The map is gone.' } },
      async handle({ params }, reply) {
        await writer.remove(params.id, writerOf(reply));
        return reply.code(204).send();
      },
    }),
  ];
}
