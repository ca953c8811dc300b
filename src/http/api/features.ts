import type { FastifyReply } from 'fastify';
import { FEATURES, type FeatureKind, FeaturePathSchema, RemovalSchema, SwitchSchema } from '../../contract/features.js';
import { MapPathSchema } from '../../contract/maps.js';
import { featuresOf, requireFeature } from '../../service/feature-rules.js';
import type { FeatureWrite } from '../../service/feature-writer.js';
import type { Service } from '../../service/service.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { sendRevised, writerOf } from '../revisions.js';

/** Zones and links have the same calls. */
export function featureEndpoints({ reader, features }: Service, kind: FeatureKind): Endpoint[] {
  const { description, request, answer, list } = FEATURES[kind];
  const Kind = kind[0].toUpperCase() + kind.slice(1);
  const one = {
    path: `/v1/maps/{id}/${kind}s/{name}`,
    tag: 'Zones and links',
    params: FeaturePathSchema,
    refusals: ['MAP_NOT_FOUND', 'NOT_FOUND'],
  } as const;

  return [
    endpoint({
      method: 'GET',
      path: `/v1/maps/{id}/${kind}s`,
      operationId: `list${Kind}s`,
      tag: one.tag,
      summary: `List a map's ${kind}s`,
      description: 'All of them, active or not, in the order of their names.',
      access: 'read',
      params: MapPathSchema,
      responses: { 200: { description: `The ${kind}s.`, schema: list } },
      refusals: ['MAP_NOT_FOUND'],
      async handle({ params }, reply) {
        const outline = await reader.outline(params.id);
        return sendRevised(reply, { revision: outline.head.revision, [`${kind}s`]: featuresOf(outline, kind) });
      },
    }),
    endpoint({
      ...one,
      method: 'PUT',
      operationId: `put${Kind}`,
      summary: `Add or replace a ${kind}`,
      description: `${description} It keeps its own units, and the very next question sees it.`,
      access: 'write',
      body: request,
      responses: {
        200: { description: `The ${kind} was replaced.`, schema: answer },
        201: { description: `The ${kind} is new.`, schema: answer },
      },
      refusals: ['MAP_NOT_FOUND'],
      handle: async (call, reply) =>
        sendWritten(reply, await features.put({ ...call.params, kind }, call.readBody(), writerOf(reply))),
    }),
    endpoint({
      ...one,
      method: 'GET',
      operationId: `get${Kind}`,
      summary: `Read a ${kind}`,
      description: 'As it is stored, with its defaults filled in.',
      access: 'read',
      responses: { 200: { description: `The ${kind}.`, schema: answer } },
      async handle({ params }, reply) {
        const outline = await reader.outline(params.id);
        return sendRevised(reply, { revision: outline.head.revision, ...requireFeature(outline, { ...params, kind }) });
      },
    }),
    endpoint({
      ...one,
      method: 'PATCH',
      operationId: `switch${Kind}`,
      summary: `Switch a ${kind} on or off`,
      description: 'Changes `active` and leaves the rest as it is.',
      access: 'write',
      body: SwitchSchema,
      responses: { 200: { description: `The ${kind} as it is now.`, schema: answer } },
      handle: async (call, reply) =>
        sendWritten(reply, await features.setActive({ ...call.params, kind }, call.readBody().active, writerOf(reply))),
    }),
    endpoint({
      ...one,
      method: 'DELETE',
      operationId: `delete${Kind}`,
      summary: `Delete a ${kind}`,
      description: "Answers with the map's new revision.",
      access: 'write',
      responses: { 200: { description: `The ${kind} is gone.`, schema: RemovalSchema } },
      handle: async ({ params }, reply) =>
        sendWritten(reply, await features.remove({ ...params, kind }, writerOf(reply))),
    }),
  ];
}

function sendWritten(reply: FastifyReply, { revision, created, feature }: FeatureWrite): FastifyReply {
  return sendRevised(reply.code(created ? 201 : 200), { revision, ...feature });
}
