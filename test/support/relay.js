import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Transform } from 'node:stream';

/** Passes each chunk on `ms` after it came. */
function delay(ms) {
  return new Transform({
    transform(chunk, _encoding, next) {
      setTimeout(() => this.push(chunk), ms);
      next();
    },
    flush: (done) => setTimeout(done, ms),
  });
}

/**
 * A loopback relay to a port of the test's own, whose answers come `delayMs` late. It can go silent as a broken network
 * does: no reset, no answer.
 */
export async function startRelay(t, port, delayMs = 0) {
  const sockets = new Set();
  let silent = false;
  const adopt = (socket) => {
    sockets.add(socket);
    return socket.on('error', () => {});
  };
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    adopt(near);
    if (!silent)
      near
        .pipe(adopt(connect(port, '127.0.0.1')))
        .pipe(delay(delayMs))
        .pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return {
    port: server.address().port,
    silence() {
      silent = true;
      for (const socket of sockets) socket.unpipe().pause();
    },
    /** New connections pass again. The old ones stay dead. */
    mend() {
      silent = false;
    },
  };
}
