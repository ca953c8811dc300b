import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import t from 'tap';
import { callsTo, YARD } from '../support/calls.js';
import { startApp } from '../support/service.js';

const call = callsTo(await startApp(t));
const document = (await call('GET', '/openapi.json')).body;
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
);

/** Callers must allow for fields and values that the document lacks, but this service should send none. */
function closed(_key, value) {
  if (value?.anyOf?.[1]['x-future']) return value.anyOf[0];
  return value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value;
}

const ajv = new Ajv2020({ strict: false, validateFormats: false });
const components = JSON.parse(JSON.stringify(document.components), closed);
const faultsIn = (schema, value) => (ajv.validate({ ...schema, components }, value) ? [] : ajv.errors);
const jsonOf = (part) => part?.content?.['application/json'];

async function freshYard() {
  await call('DELETE', 'yard');
  await call('PUT', 'yard?wait=index', YARD);
}

async function freshCampus() {
  await call('PUT', 'roof?copyOf=yard');
  await call('PUT', '/v1/sites/campus', jsonOf(document.paths['/v1/sites/{id}'].put.requestBody).example);
}

t.test('openapi/openapi.json is what the service serves (npm run openapi writes it)', async (t) => {
  t.strictSame(JSON.parse(readFileSync(new URL('../../openapi/openapi.json', import.meta.url))), document);
});

t.test("every call's examples work, and its answer is as documented", async (t) => {
  for (const { path, method, operationId, parameters, requestBody, responses } of operations) {
    // Its answer has no end. events.test.js reads it.
    if (operationId === 'followMap') continue;
    const url = path.replace(/\{(\w+)\}/g, (_, name) => parameters.find((each) => each.name === name).example);
    const json = jsonOf(requestBody);
    const examples = json ? document.components.schemas[json.schema.$ref.split('/').pop()].examples : [undefined];
    for (const example of examples) {
      await freshYard();
      if (path.startsWith('/v1/sites')) await freshCampus();
      const putBody = path.endsWith('{name}') && jsonOf(document.paths[path].put.requestBody).example;
      if (putBody) await call('PUT', url, putBody);

      const { status, headers, body } = await call(method, url, requestBody && (example ?? YARD));
      t.ok(status < 300 && responses[status], `${operationId} gives a documented success`, { body });
      const { content = {}, headers: promised = {} } = responses[status];
      t.same(Object.keys(content), headers['content-type']?.split(';', 1) ?? []);
      t.equal('etag' in headers, 'ETag' in promised);
      if (body) t.same(faultsIn(jsonOf(responses[status]).schema, body), []);
    }
  }
});

t.test('every call documents the problem that it gives', async (t) => {
  for (const { path, method, operationId, responses } of operations) {
    const { status, body } = await call(method, `${path.replace(/[{}]/g, '')}?unknown=1`);
    t.match(responses[status].description, body.code, operationId);
    t.same(faultsIn(responses[status].content['application/problem+json'].schema, body), []);
  }
});

t.test('a choice is open wherever an answer holds it, and closed in requests', async (t) => {
  const choicesIn = (node, isOpen = false) => {
    if (typeof node !== 'object' || node === null) return [];
    if (node.$ref) return choicesIn(document.components.schemas[node.$ref.split('/').pop()], isOpen);
    if (node.enum?.length > 1 || node.discriminator) return [isOpen];
    const { example, examples, ...parts } = node;
    return Object.values(parts).flatMap((part) => choicesIn(part, node[1]?.['x-future'] === true));
  };
  const among = (part) => [...new Set(choicesIn(operations.map((operation) => operation[part])))];
  t.same([among('responses'), among('requestBody'), among('parameters')], [[true], [false], [false]]);
});
