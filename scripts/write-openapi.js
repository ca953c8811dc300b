// Writes the document that the service serves to openapi/, where a test holds the two equal.
import { writeFileSync } from 'node:fs';
import { buildApp } from '#src/index.js';

const app = await buildApp({ env: { PATHBAKE_LOG_LEVEL: 'silent' } });
const document = (await app.inject('/openapi.json')).json();
writeFileSync(new URL('../openapi/openapi.json', import.meta.url), `${JSON.stringify(document, null, 2)}\n`);
await app.close();
