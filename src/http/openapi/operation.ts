import type { TObject, TSchema } from '@sinclair/typebox';
import { HTTP_STATUS, type RefusalCode } from '../../base/refusal.js';
import { ProblemSchema } from '../../contract/problem.js';
import type { Endpoint, Response } from '../endpoint.js';
import { PROBLEM_TYPE } from '../problems.js';

const BINARY = { type: 'string', format: 'binary' };

const UPLOAD = {
  required: true,
  content: {
    'application/octet-stream': { schema: BINARY },
    'multipart/form-data': {
      schema: {
        type: 'object',
        properties: { file: { type: 'array', items: BINARY, description: 'The map, and any files that it uses.' } },
        required: ['file'],
      },
    },
  },
};

const CONDITIONS = [
  ['If-Match', 'Write only if the map is at this revision, as its `ETag` gives it.'],
  ['If-None-Match', 'With `*`, write only if it does not exist yet.'],
].map(([name, description]) => ({ name, in: 'header', description, schema: { type: 'string' } }));

const ETAG = { ETag: { description: "The map's revision, quoted.", schema: { type: 'string' } } };
const RETRY_AFTER = { 'Retry-After': { description: 'Seconds to wait.', schema: { type: 'integer' } } };

const OF_ANY_CALL: readonly RefusalCode[] = ['INVALID_REQUEST', 'FORBIDDEN', 'INTERNAL'];
const OF_MAP_CALLS: readonly RefusalCode[] = [
  'UNAUTHORIZED',
  'RATE_LIMITED',
  'OVERLOADED',
  'STORE_UNAVAILABLE',
  'DEADLINE_EXCEEDED',
];

export function operationOf(endpoint: Endpoint): object {
  const { operationId, tag, summary, description, access, params, query, body, takesUpload } = endpoint;
  const responses = Object.entries(endpoint.responses).map(([status, response]) => [
    status,
    {
      description: response.description,
      headers: params && status !== '204' ? ETAG : undefined,
      content: contentOf(response),
    },
  ]);
  return {
    operationId,
    tags: [tag],
    summary,
    description,
    security: access === 'none' ? [] : undefined,
    parameters: [
      ...parametersIn('path', params),
      ...parametersIn('query', query),
      ...(access === 'write' ? CONDITIONS : []),
    ],
    requestBody: takesUpload ? UPLOAD : body && { required: true, content: asJson(body) },
    responses: { ...Object.fromEntries(responses), ...problemsOf(endpoint) },
  };
}

function parametersIn(place: 'path' | 'query', schemas: TObject | undefined): object[] {
  return Object.entries(schemas?.properties ?? {}).map(([name, schema]) => {
    const { description, examples, ...bare } = schema;
    // An example of an optional parameter would be sent by "Try it out" as if it had been typed.
    const example = place === 'path' ? examples?.[0] : undefined;
    return { name, in: place, required: place === 'path', description, example, schema: schema.title ? schema : bare };
  });
}

function contentOf({ schema, mediaType }: Response): object | undefined {
  if (mediaType !== undefined) return { [mediaType]: { schema: schema ?? BINARY } };
  return schema && asJson(schema);
}

function asJson(schema: TSchema): object {
  return { 'application/json': { schema, example: schema.examples?.[0] } };
}

function problemsOf({ access, body, takesUpload, refusals = [] }: Endpoint): object {
  const codes = new Set([...OF_ANY_CALL, ...(access === 'none' ? [] : OF_MAP_CALLS), ...refusals]);
  if (body || takesUpload) codes.add('REQUEST_TIMEOUT').add('LIMIT_EXCEEDED');
  const byStatus = new Map<number, RefusalCode[]>(access === 'write' ? [[412, ['REVISION_MISMATCH']]] : []);
  for (const code of codes) byStatus.set(HTTP_STATUS[code], [...(byStatus.get(HTTP_STATUS[code]) ?? []), code]);
  const responses = [...byStatus].map(([status, sharing]) => [
    status,
    {
      description: `${sharing.map((code) => `\`${code}\``).join(' or ')}.`,
      headers: status === 503 || status === 429 ? RETRY_AFTER : undefined,
      content: { [PROBLEM_TYPE]: { schema: ProblemSchema } },
    },
  ]);
  return Object.fromEntries(responses);
}
