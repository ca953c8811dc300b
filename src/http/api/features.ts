import { Type } from '@sinclair/typebox';
import type { FastifyReply } from 'fastify';
import {
  FEATURES,
  type FeatureKind,
  FeaturePathSchema,
  RemovalSchema,
  SwitchSchema,
  WriteWarningsSchema,
} from '../../contract/features.js';
import { DescribeQuerySchema, MapPathSchema, RevisionSchema } from '../../contract/maps.js';
import type { Feature } from '../../grid/features.js';
import type { Outline } from '../../service/maps/outline.js';
import type { Service } from '../../service/service.js';
import { type FeatureWrite, requireFeature } from '../../service/writes/feature-writer.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { hangUpOf } from '../hang-up.js';
import type { PacedJson } from '../paced-json.js';
import { NOT_MODIFIED, sendRevised, sentNotModified, withEtag, writerOf } from '../revisions.js';
import { JSON_TYPE } from './questions.js';

/** All kinds of feature have the same calls, but that only some can be switched, and only some have an index. */
export function featureEndpoints({ reader, features }: Service, json: PacedJson, kind: FeatureKind): Endpoint[] {
  const { list, tag, description, request, item } = FEATURES[kind];
  const Kind = kind[0].toUpperCase() + kind.slice(1);
  const answer = Type.Object(
    { revision: RevisionSchema, ...item.properties, warnings: Type.Optional(WriteWarningsSchema) },
    { title: `${Kind}Answer` },
  );
  const hasIndex = 'index' in item.properties;
  const query = hasIndex ? DescribeQuerySchema : undefined;
  // The state of an index changes within a revision.
  const notModified = hasIndex ? {} : NOT_MODIFIED;
  const isKnown = (reply: FastifyReply, revision: number): boolean => !hasIndex && sentNotModified(reply, revision);
  const shown = async (map: Outline, feature: Feature, waiting?: AbortSignal): Promise<Feature> =>
    hasIndex ? Object.assign({ index: await reader.indexStatus(map, feature.name, waiting) }, feature) : feature;
  const sendOne = async (
    reply: FastifyReply,
    { outline: map, warnings }: Pick<FeatureWrite, 'outline' | 'warnings'>,
    name: string,
    wait?: string,
  ): Promise<FastifyReply> => {
    const { id, revision } = map;
    const feature = await shown(map, requireFeature(map, { id, kind, name }), wait ? hangUpOf(reply.raw) : undefined);
    const whole = { revision, ...feature, ...(warnings.length > 0 && { warnings }) };
    // A write has been made, so its answer cannot wait in a line that may refuse it.
    return reply.request.method === 'GET'
      ? sendJson(reply, revision, await json.stringify([whole], reply))
      : sendRevised(reply, whole);
  };
  const one = {
    path: `/v1/maps/{id}/${list}/{name}`,
    tag,
    params: FeaturePathSchema,
    refusals: ['MAP_NOT_FOUND', 'NOT_FOUND'],
  } as const;

  const switching = endpoint({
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
      const written = await features.setActive({ ...call.params, kind }, active, writerOf(reply));
      return sendOne(reply, written, call.params.name);
    },
  });

  return [
    endpoint({
      method: 'GET',
      path: `/v1/maps/{id}/${list}`,
      operationId: `list${Kind}s`,
      tag,
      summary: `List a map's ${list}`,
      description: 'All of them, in the order of their names.',
      access: 'read',
      params: MapPathSchema,
      responses: {
        200: {
          description: `The ${list}.`,
          schema: Type.Object({ revision: RevisionSchema, [list]: Type.Array(item) }, { title: `${Kind}List` }),
        },
        ...notModified,
      },
      refusals: ['MAP_NOT_FOUND'],
      async handle({ params }, reply) {
        const map = await reader.outline(params.id);
        const { revision } = map;
        if (isKnown(reply, revision)) return reply;
        const all = hasIndex ? await Promise.all(map[list].map((feature) => shown(map, feature))) : map[list];
        const items = await json.stringify(all, reply);
        return sendJson(reply, revision, [
          Buffer.from(`{"revision":${revision},"${list}":[`),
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
      query,
      body: request,
      responses: {
        200: { description: `The ${kind} was replaced.`, schema: answer },
        201: { description: `The ${kind} is new.`, schema: answer },
      },
      refusals: ['MAP_NOT_FOUND'],
      async handle(call, reply) {
        const put = (): Promise<FeatureWrite> =>
          features.put({ ...call.params, kind }, call.readBody(), writerOf(reply));
        const written = await json.parsing(call.bytes, reply, put);
        return sendOne(reply.code(written.created ? 201 : 200), written, call.params.name, call.query.wait);
      },
    }),

    endpoint({
      ...one,
      method: 'GET',
      operationId: `get${Kind}`,
      summary: `Read a ${kind}`,
      description: 'As it is stored, with its defaults filled in.',
      access: 'read',
      query,
      responses: { 200: { description: `The ${kind}.`, schema: answer }, ...notModified },
      async handle({ params, query: { wait } }, reply) {
        const map = await reader.outline(params.id);
        requireFeature(map, { ...params, kind });
        return isKnown(reply, map.revision) ? reply : sendOne(reply, { outline: map, warnings: [] }, params.name, wait);
      },
    }),

    ...('active' in item.properties ? [switching] : []),

    endpoint({
      ...one,
      method: 'DELETE',
      operationId: `delete${Kind}`,
      summary: `Delete a ${kind}`,
      description: "Answers with the map's new revision.",
      access: 'write',
      responses: { 200: { description: `The ${kind} is gone.`, schema: RemovalSchema } },
      async handle({ params }, reply) {
        const { outline } = await features.remove({ ...params, kind }, writerOf(reply));
        return sendRevised(reply, { revision: outline.revision });
      },
    }),
  ];
}

function sendJson(reply: FastifyReply, revision: number, pieces: readonly Buffer[]): FastifyReply {
  return withEtag(reply, revision).type(JSON_TYPE).send(Buffer.concat(pieces));
}
