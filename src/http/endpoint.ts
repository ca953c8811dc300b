import type { Static, TObject, TSchema } from '@sinclair/typebox';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { invalid, type RefusalCode } from '../base/refusal.js';
import { Strict } from '../contract/building-blocks.js';
import { readBody, readUrlValues } from '../contract/validate.js';

export interface Response {
  readonly description: string;
  /** Left out when there is no body. Without `mediaType` the body is JSON. */
  readonly schema?: TSchema;
  readonly mediaType?: string;
}

/** All that is said of one call, once: it routes, validates, types and documents. */
export interface Endpoint<
  Path extends TObject = TObject,
  Query extends TObject = TObject,
  Body extends TSchema = TSchema,
> {
  readonly method: 'GET' | 'PUT' | 'POST' | 'PATCH' | 'DELETE';
  /** As OpenAPI writes it: `/v1/maps/{id}`. */
  readonly path: string;
  readonly operationId: string;
  readonly tag: 'Maps' | 'Zones and links' | 'Places' | 'Profiles' | 'Questions' | 'Sites' | 'Service';
  readonly summary: string;
  readonly description: string;
  /** The key that it needs, where there are keys. */
  readonly access: 'none' | 'read' | 'write';
  readonly params?: Path;
  readonly query?: Query;
  readonly body?: Body;
  /** The body is one file or a form, and the options may be in either, so the handler reads both itself. */
  readonly takesUpload?: boolean;
  readonly responses: Readonly<Record<number, Response>>;
  /** Beside those that any call with its `access` can give. */
  readonly refusals?: readonly RefusalCode[];
  handle(call: Call<Path, Query, Body>, reply: FastifyReply): unknown;
}

/** Infers the types of a handler's call from the schemas beside it. */
export function endpoint<Path extends TObject, Query extends TObject, Body extends TSchema>(
  definition: Endpoint<Path, Query, Body>,
): Endpoint {
  return definition as unknown as Endpoint;
}

const NOTHING = Strict({});
const NO_BYTES = new Uint8Array(0);

/** A request whose URL has passed its endpoint's schemas. */
export class Call<Path extends TObject, Query extends TObject, Body extends TSchema> {
  readonly params: Static<Path>;
  readonly query: Static<Query>;

  constructor(
    private readonly definition: Endpoint<Path, Query, Body>,
    readonly request: FastifyRequest,
  ) {
    const { params = NOTHING, query = NOTHING, body = NOTHING, takesUpload } = definition;
    if (definition.access === 'write') ensureWhole(request.headers['content-range']);
    this.params = readUrlValues(params, request.params, 'path');
    const misplaced = Object.keys(request.query as object).find(
      (name) => hasField(body, name) && !hasField(query, name),
    );
    if (misplaced) throw invalid(`"${misplaced}" is a field of the JSON body. Move it there from the URL.`);
    this.query = takesUpload ? {} : readUrlValues(query, request.query, 'query');
  }

  get bytes(): Uint8Array {
    return (this.request.body as Uint8Array | undefined) ?? NO_BYTES;
  }

  readBody(): Static<Body> {
    return readBody(this.definition.body as Body, this.bytes);
  }
}

/** `curl -C` sends the end of a file, which must not be taken for all of it. */
function ensureWhole(range: string | undefined): void {
  const [, last, length] = /^bytes 0-(\d+)\/(\d+)$/.exec(range ?? '') ?? [];
  if (range === undefined || Number(last) + 1 === Number(length)) return;
  throw invalid('A write cannot be resumed or sent in parts. Send all of it, without Content-Range or curl -C.');
}

function hasField({ properties = {} }: TSchema, name: string): boolean {
  return Object.hasOwn(properties, name);
}

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: Endpoint['access'];
  }
}

export function serveEndpoint(app: FastifyInstance, definition: Endpoint): void {
  app.route({
    method: definition.method,
    url: definition.path.replace(/\{(\w+)\}/g, ':$1'),
    config: { access: definition.access },
    handler: (request, reply) => definition.handle(new Call(definition, request), reply),
  });
}
