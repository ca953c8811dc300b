import dns from 'node:dns';
import { once } from 'node:events';
import { type AddressInfo, createServer, isIPv6, type Server } from 'node:net';
import { promisify } from 'node:util';
import type { FastifyInstance } from 'fastify';

const announcement = (url: string): string => `pathbake is listening at ${url}`;

/**
 * Listens on a host, and for `localhost` on each of its addresses. Fastify would give the further ones servers of their
 * own, which it neither sets up like the first nor waits for at a stop. Here all hand their connections to the first.
 */
export async function listen(app: FastifyInstance, host: string, port: number): Promise<void> {
  const [first, ...others] = host === 'localhost' ? await addressesOf(host) : [host];
  const acceptors: Server[] = [];
  let closed: Promise<unknown> | undefined;
  app.addHook('preClose', async () => {
    closed = Promise.all(acceptors.map((acceptor) => once(acceptor.close(), 'close')));
  });
  app.addHook('onClose', async () => void (await closed));

  await app.listen({ host: first, port, listenTextResolver: announcement });
  const bound = (app.server.address() as AddressInfo).port;
  for (const address of others) {
    const acceptor = createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
      app.server.emit('connection', socket),
    );
    try {
      await once(acceptor.listen(bound, address), 'listening');
      acceptors.push(acceptor);
      app.log.info(announcement(`http://${isIPv6(address) ? `[${address}]` : address}:${bound}`));
    } catch (err) {
      // A container often names ::1 without having it.
      app.log.warn({ err }, `could not also listen on ${address}`);
    }
  }
}

async function addressesOf(host: string): Promise<Set<string>> {
  const found = await promisify(dns.lookup)(host, { all: true });
  return new Set(found.map(({ address }) => address));
}
