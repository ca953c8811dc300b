import type { TObject, TSchema } from '@sinclair/typebox';
import { HTTP_STATUS, type RefusalCode } from '../../base/refusal.js';
import { ProblemSchema } from '../../contract/problem.js';
import type { Endpoint, Response } from '../endpoint.js';
import { PROBLEM_TYPE } from '../problems.js';
import { withOpenChoices } from './open-choices.js';

const BINARY = { type: 'string', format: 'binary' };

const UPLOAD = {
  required: true,
  content: {
    // The form comes first: swagger-typescript-api sends a form whatever it is given, and types it by the first entry.
    'multipart/form-data': {
      schema: {
        type: 'object',
        properties: {
          file: {
            anyOf: [BINARY, { type: 'array', items: BINARY }],
            description:
              'The map. Files that it uses go in fields of any other names, or here as a list if the client can send one.',
          },
        },
        required: ['file'],
        additionalProperties: BINARY,
      },
    },
    'application/octet-stream': { schema: BINARY },
  },
};

const CONDITIONS = [
  ['If-Match', 'Write only if the map or site is at this revision, as its `ETag` gives it.'],
  ['If-None-Match', 'With `*`, write only if it does not exist yet.'],
].map(asHeader);
const REVALIDATION = [asHeader(['If-None-Match', 'Answer 304 if the map is still at this revision.'])];

const ETAG = { ETag: { description: 'The revision of the map or site, quoted.', schema: { type: 'string' } } };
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
      ...(304 in endpoint.responses ? REVALIDATION : []),
    ],
    requestBody: takesUpload ? UPLOAD : body && { required: true, content: asJson(body) },
    responses: { ...Object.fromEntries(responses), ...problemsOf(endpoint) },
  };
}

function asHeader([name, description]: string[]): object {
  return { name, in: 'header', description, schema: { type: 'string' } };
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
  return schema && asJson(withOpenChoices(schema));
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
      content: { [PROBLEM_TYPE]: { schema: withOpenChoices(ProblemSchema) } },
    },
  ]);
  return Object.fromEntries(responses);
}
