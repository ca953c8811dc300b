import { once } from 'node:events';
import { get } from 'node:http';
import t from 'tap';
import { Events } from '#src/service/maps/events.js';
import { at, callsTo, metric, problem, rect, YARD } from '../support/calls.js';
import { eventually } from '../support/eventually.js';
import { newFolder } from '../support/new-folder.js';
import { startApp } from '../support/service.js';

t.setTimeout(300_000);

async function listening(t, env) {
  const app = await startApp(t, env);
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  async function follow(id) {
    const [reply] = await once(get(`${url}/v1/maps/${id}/events`), 'response');
    let text = '';
    reply.on('error', () => {}).on('data', (chunk) => (text += chunk));
    const closed = new Promise((resolve) => reply.on('close', resolve));
    const next = async () => {
      const [event] = await eventually('an event comes', () => /^event:.*?\n\n/ms.exec(text));
      text = text.slice(text.indexOf(event) + event.length);
      return /^event: deleted/.test(event)
        ? 'deleted'
        : JSON.parse(/^event: revision\nid: \d+\ndata: (.*)/.exec(event)[1]);
    };
    return { reply, next, closed };
  }
  return { app, call: callsTo(url), follow };
}

const box = (left, top, right, bottom) => ({ from: at(left, top), to: at(right, bottom) });

t.test("each change is told with its bounds, also another process's", async (t) => {
  const env = { PATHBAKE_DATA: newFolder(t) };
  const [{ call, follow }, other] = await Promise.all([listening(t, env), startApp(t, env).then(callsTo)]);
  await call('PUT', 'yard', YARD);
  const { reply, next, closed } = await follow('yard');
  t.match([reply.headers['content-type'], await next()], [/^text\/event-stream/, { revision: 1 }]);
  const changes = [
    [call, 'PUT', '/zones/door', { shape: rect(1, 1, 2, 1), blocked: true }, box(1, 1, 2, 1)],
    [other, 'PUT', '/zones/door', { shape: rect(5, 3, 9, 9), blocked: true }, box(1, 1, 6, 4)],
    [
      call,
      'PATCH',
      '',
      { edits: [{ shape: rect(3, 2), terrain: 'open' }], links: { lift: { ...box(0, 4, 1, 3), cost: 1 } } },
      box(0, 2, 3, 4),
    ],
    [call, 'PUT', '/places/dock', { at: at(6, 0), shape: rect(4, 1) }, box(4, 0, 6, 1)],
    [other, 'DELETE', '/places/dock', undefined, box(4, 0, 6, 1)],
    [other, 'PATCH', '', { terrains: { mud: { cost: 2 } } }, null],
    [call, 'PUT', '/profiles/cart', {}, null],
    [call, 'PUT', '?force=true', YARD, null],
  ];
  for (const [place, [by, method, path, body, bounds]] of changes.entries()) {
    await by(method, `yard${path}`, body);
    t.same(await next(), { revision: place + 2, bounds });
  }
  await other('DELETE', 'yard');
  await other('PUT', 'yard', YARD);
  t.equal(await next(), 'deleted', 'even if it is back at once');
  await closed;
  t.match(await call('GET', 'nowhere/events'), problem(404, 'MAP_NOT_FOUND'));
});

t.test('streams have a limit, free their places, and end at a stop', async (t) => {
  const { app, call, follow } = await listening(t, { PATHBAKE_MAX_EVENT_STREAMS: '2' });
  await call('PUT', 'yard', YARD);
  const [leaving, staying] = [await follow('yard'), await follow('yard')];
  t.match(await call('GET', 'yard/events'), problem(503, 'OVERLOADED', /PATHBAKE_MAX_EVENT_STREAMS/));
  leaving.reply.destroy();
  await eventually('a place is free', async () => (await metric(call, 'pathbake_event_streams')) === 1);
  await Promise.all([app.close(), staying.closed]);
  t.ok(staying.reply.complete);
});

t.test('a listener that falls behind gets one event for all that it missed', async (t) => {
  const log = [];
  const head = () => ({ revision: log.length, bornAt: 0 });
  let [news, looks] = [undefined, 0];
  const store = {
    head: async () => head(),
    boundsSince: async (_, after) => ++looks && { head: head(), bounds: log.slice(after) },
  };
  const events = new Events(store, { on: (_, listener) => (news = listener) }, { eventStreams: 1 });
  const told = [];
  const { resume, end } = await events.follow('yard', { revised: (event) => told.push(event) < 0 });
  for (const x of [4, 2, 7]) {
    const before = looks;
    log.push(JSON.stringify(box(x, 0, x, x)));
    news('yard');
    await eventually('it has looked', () => looks > before);
  }
  resume();
  end();
  t.same(told, [{ revision: 0 }, { revision: 3, bounds: box(2, 0, 7, 7) }]);
});
