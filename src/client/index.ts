import createFetchClient, { type Client, type ClientOptions, defaultBodySerializer } from 'openapi-fetch';
import type { components, paths } from './schema.js';

/** The named schemas of the OpenAPI document, such as `Schemas['RouteAnswer']`. */
export type Schemas = components['schemas'];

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
