import { VERSION } from '../../base/version.js';
import type { Endpoint } from '../endpoint.js';
import { nameSchemas } from './name-schemas.js';
import { operationOf } from './operation.js';

export const YARD = `.......
...#...
...#...
...#...
.......
`;

const INTRODUCTION = `Upload a picture of a map once, then ask for cheapest routes on it.

- Bodies are JSON whatever the \`Content-Type\` says; only uploads are not.
- Bodies and query strings are strict: an unknown field or a wrong type is a 400 that names it. A null optional field counts as absent.
- A well-formed question about a stored map gets 200 and a \`status\`, also when there is no route.
- Errors are \`application/problem+json\` with a stable \`code\`.
- Expect new fields and new enum values in answers.

The examples use the sample map \`yard\`, which is this text:

\`\`\`
${YARD}\`\`\``;

const TAGS: Record<Endpoint['tag'], string> = {
  Maps: 'Upload, edit, look at and download maps.',
  Questions: 'Routes and all else that can be asked of a map. None of them changes it.',
  'Zones and links': 'Doors, slow areas, one-way aisles, stairs and portals, which change without a new bake.',
  Places: 'Rooms, docks and spawns, whose names stand for points in questions.',
  Profiles: 'Kinds of traveller that a map keeps, each with an index.',
  Sites: 'Maps joined by lifts and stairs. The examples join `yard` to a copy of it, `roof`.',
  Service: 'For whoever runs it. These need no key.',
};

/** OpenAPI 3.1, whose schemas are JSON Schema and so are the very ones that validate. */
export function openApiDocument(endpoints: readonly Endpoint[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const endpoint of endpoints) {
    paths[endpoint.path] = { ...paths[endpoint.path], [endpoint.method.toLowerCase()]: operationOf(endpoint) };
  }
  const schemas = new Map<string, Record<string, unknown>>();
  return {
    openapi: '3.1.0',
    info: { title: 'pathbake', version: VERSION, description: INTRODUCTION },
    servers: [{ url: '/', description: 'The service that serves this document.' }],
    tags: Object.entries(TAGS).map(([name, description]) => ({ name, description })),
    security: [{ key: [] }, {}],
    paths: nameSchemas(paths, schemas),
    components: {
      schemas: Object.fromEntries([...schemas].sort(([one], [other]) => (one < other ? -1 : 1))),
      securitySchemes: {
        key: { type: 'http', scheme: 'bearer', description: 'A read or write key, where the service has any set.' },
      },
    },
  };
}
