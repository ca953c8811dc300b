import t from 'tap';
import { createClient } from '#src/client/index.js';

const client = createClient({ baseUrl: 'http://localhost', fetch: async (request) => new Response(request.body) });
const sent = async (body) =>
  (await client.PUT('/v1/maps/{id}', { params: { path: { id: 'yard' } }, body, parseAs: 'text' })).data;

t.test('a file is sent as it is, and anything else as JSON', async (t) => {
  const drawing = '.#\n..\n';
  const bytes = new TextEncoder().encode(drawing);
  for (const body of [drawing, Buffer.from(drawing), bytes, bytes.buffer, new Blob([drawing])]) {
    t.equal(await sent(body), drawing, body.constructor.name);
  }
  const form = new FormData();
  form.append('file', new Blob([drawing]), 'yard.txt');
  t.match(await sent(form), /filename="yard\.txt".*\.#\n\.\.\n/s);
  t.equal(await sent({ active: true }), '{"active":true}');
});
