// Writes the client's types from the OpenAPI document. They are made by every build and never committed, so they
// cannot drift from it.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { isStale } from './is-stale.js';

const DOCUMENT = 'openapi/openapi.json';
const TYPES = 'src/client/schema.ts';

if (isStale(TYPES, [DOCUMENT, 'package-lock.json', fileURLToPath(import.meta.url)])) {
  // Loading the generator takes longer than the rest of a build that has nothing to do.
  const { default: generate, astToString, stringToAST } = await import('openapi-typescript');
  const typeOf = (text) => stringToAST(`type It = ${text}`)[0].type;
  const transform = (schema, { path }) => {
    if (path?.includes('multipart')) return typeOf('FormData');
    return schema.format === 'binary' ? typeOf('string | Blob | Uint8Array | ArrayBuffer') : undefined;
  };
  // Types throw on no value, so here a choice is its known values, and a `switch` over them is checked for gaps.
  const closed = (_key, schema) => (schema?.anyOf?.[1]['x-future'] ? schema.anyOf[0] : schema);
  const document = JSON.parse(readFileSync(DOCUMENT, 'utf8'), closed);
  const types = await generate(document, { defaultNonNullable: false, transform });
  writeFileSync(TYPES, astToString(types));
}
