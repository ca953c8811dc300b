import type { FastifyReply } from 'fastify';
import { FEATURES, type FeatureKind, FeaturePathSchema, RemovalSchema, SwitchSchema } from '../../contract/features.js';
import { MapPathSchema } from '../../contract/maps.js';
import { featuresOf, requireFeature } from '../../service/feature-rules.js';
import type { FeatureWrite } from '../../service/feature-writer.js';
import type { Service } from '../../service/service.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import type { PacedJson } from '../paced-json.js';
import { NOT_MODIFIED, sendRevised, sentNotModified, withEtag, writerOf } from '../revisions.js';
import { JSON_TYPE } from './questions.js';

/** Zones and links have the same calls. */
export function featureEndpoints({ reader, features }: Service, json: PacedJson, kind: FeatureKind): Endpoint[] {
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
      responses: { 200: { description: `The ${kind}s.`, schema: list }, ...NOT_MODIFIED },
      refusals: ['MAP_NOT_FOUND'],
      async handle({ params }, reply) {
        const outline = await reader.outline(params.id);
        const { revision } = outline.head;
        if (sentNotModified(reply, revision)) return reply;
        const items = await json.stringify(featuresOf(outline, kind), reply);
        return sendJson(reply, revision, [
          Buffer.from(`{"revision":${revision},"${kind}s":[`),
          ...items,
          Buffer.from(']}'),
        ]);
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
      async handle(call, reply) {
        const put = (): Promise<FeatureWrite> =>
          features.put({ ...call.params, kind }, call.readBody(), writerOf(reply));
        return sendWritten(reply, await json.parsing(call.bytes, reply, put));
      },
    }),
    endpoint({
      ...one,
      method: 'GET',
      operationId: `get${Kind}`,
      summary: `Read a ${kind}`,
      description: 'As it is stored, with its defaults filled in.',
      access: 'read',
      responses: { 200: { description: `The ${kind}.`, schema: answer }, ...NOT_MODIFIED },
      async handle({ params }, reply) {
        const outline = await reader.outline(params.id);
        const { revision } = outline.head;
        const feature = { revision, ...requireFeature(outline, { ...params, kind }) };
        if (sentNotModified(reply, revision)) return reply;
        return sendJson(reply, revision, await json.stringify([feature], reply));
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
      async handle(call, reply) {
        const { active } = await json.parsing(call.bytes, reply, async () => call.readBody());
        return sendWritten(reply, await features.setActive({ ...call.params, kind }, active, writerOf(reply)));
      },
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

function sendJson(reply: FastifyReply, revision: number, pieces: readonly Buffer[]): FastifyReply {
  return withEtag(reply, revision).type(JSON_TYPE).send(Buffer.concat(pieces));
}
