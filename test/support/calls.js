export const YARD = '.......\n...#...\n...#...\n...#...\n.......\n';

export const at = (x, y) => ({ x, y });
export const rect = (left, top, right = left, bottom = top) => ({
  type: 'rect',
  from: at(left, top),
  to: at(right, bottom),
});
export const ACROSS_YARD = { from: at(0, 2), to: at(6, 2) };

/** An open square of this side, as a drawing. */
export const field = (side) => `${'.'.repeat(side)}\n`.repeat(side);

/** A square that one corridor winds through, so that a search from corner to corner visits half of its cells. */
export function serpentine(side) {
  const wall = '#'.repeat(side - 1);
  const rows = Array.from({ length: side }, (_, y) =>
    y % 2 === 0 ? '.'.repeat(side) : y % 4 === 1 ? `${wall}.` : `.${wall}`,
  );
  return `${rows.join('\n')}\n`;
}

/** Calls `/v1/maps/PATH` on an app, or on a service at a URL. Gives the status, the headers and the body. */
export function callsTo(target) {
  return async (method, path, payload, headers = {}) => {
    const url = path.startsWith('/') ? path : `/v1/maps/${path}`;
    const body = payload?.constructor === Object ? JSON.stringify(payload) : payload;
    if (typeof target !== 'string') {
      const reply = await target.inject({ method, url, payload: body, headers });
      return replyOf(reply.statusCode, reply.headers, reply.rawPayload);
    }
    const reply = await fetch(target + url, { method, body, headers, duplex: 'half' });
    return replyOf(reply.status, Object.fromEntries(reply.headers), Buffer.from(await reply.arrayBuffer()));
  };
}

function replyOf(status, headers, bytes) {
  return {
    status,
    headers,
    bytes,
    body: bytes.length > 0 && headers['content-type']?.includes('json') ? JSON.parse(bytes) : undefined,
  };
}

/** A pattern for `t.match`. */
export function problem(status, code, detail = /./) {
  return { status, headers: { 'content-type': /^application\/problem\+json/ }, body: { status, code, detail } };
}

/** The value of one series in `/metrics`; 0 when it is not there yet. */
export async function metric(call, series) {
  const lines = String((await call('GET', '/metrics')).bytes).split('\n');
  return Number(lines.find((line) => line.startsWith(`${series} `))?.slice(series.length) ?? 0);
}
