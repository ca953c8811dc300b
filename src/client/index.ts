import createFetchClient, { type Client, type ClientOptions, defaultBodySerializer } from 'openapi-fetch';
import type { components, paths } from './schema.js';

/** The named schemas of the OpenAPI document, such as `ApiSchemas['RouteRequest']`. They are what the calls take. */
export type ApiSchemas = components['schemas'];

/**
 * As `ApiSchemas`, but the first release's requests hold points and never the names of places, and `Edits` always has
 * `edits`. So a program that reads a request back, as in `request.from.x`, still compiles.
 */
export type Schemas = Omit<ApiSchemas, FirstRequest | 'Edits'> & {
  [Name in FirstRequest]: WithPoints<ApiSchemas[Name]>;
} & { Edits: ApiSchemas['Edits'] & Required<Pick<ApiSchemas['Edits'], 'edits'>> };

type FirstRequest =
  'Pair' | `${'Route' | 'Routes' | 'Matrix' | 'Nearest' | 'Reach' | 'Flow' | 'Check' | 'Locate'}Request`;

type WithPoints<Request> = {
  [Field in keyof Request]: Field extends 'pairs'
    ? WithPoints<ApiSchemas['Pair']>[]
    : Field extends 'from' | 'to' | 'via' | 'sources' | 'targets' | 'points'
      ? WithoutNames<Request[Field]>
      : Request[Field];
};

type WithoutNames<Where> = Where extends (infer Each)[] ? Exclude<Each, string>[] : Exclude<Where, string>;

export type PathbakeClient = Client<paths>;

/**
 * An openapi-fetch client that knows every call of the service. It takes that library's options, such as `baseUrl`
 * and `headers`. The body of an upload is a map's bytes or text, a `Blob`, or a `FormData` of several files.
 */
export function createClient(options: ClientOptions = {}): PathbakeClient {
  return createFetchClient<paths>({ bodySerializer: serializeBody, ...options });
}

/** openapi-fetch would turn a file into JSON too. */
function serializeBody(body: unknown): unknown {
  const isFile =
    typeof body === 'string' || body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body);
  return isFile ? body : defaultBodySerializer(body);
}
