import { once } from 'node:events';
import { connect, type Socket } from 'node:net';

/** A POST to `/v1/maps/PATH`, ready for the wire. */
export function requestOf(path: string, body: object, more: Readonly<Record<string, string>> = {}): Buffer {
  const json = JSON.stringify(body);
  const all = { host: 'localhost', 'content-type': 'application/json', 'content-length': json.length, ...more };
  const headers = Object.entries(all)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\r\n');
  return Buffer.from(`POST /v1/maps/${path} HTTP/1.1\r\n${headers}\r\n\r\n${json}`);
}

/** Sends one request at a time and reads only the status, so that it costs far less than the server it measures. */
export class Connection {
  private status = 0;
  /** Bytes of the current answer that are still to come; 0 between answers. */
  private awaited = 0;
  private settle: { resolve(status: number): void; reject(error: Error): void } | undefined;

  private constructor(private readonly socket: Socket) {
    socket.on('data', (chunk: Buffer) => this.receive(chunk));
    socket.on('error', (error) => this.settle?.reject(error));
    socket.on('close', () => this.settle?.reject(new Error('The server closed a connection.')));
  }

  static async to({ hostname, port }: URL): Promise<Connection> {
    const socket = connect({ host: hostname, port: Number(port), noDelay: true });
    await once(socket, 'connect');
    return new Connection(socket);
  }

  /** Resolves with the status once all of the answer is here. */
  send(request: Buffer): Promise<number> {
    return new Promise((resolve, reject) => {
      this.settle = { resolve, reject };
      this.socket.write(request);
    });
  }

  /** As `send`, for a request that must get 200. */
  async ask(request: Buffer): Promise<void> {
    const status = await this.send(request);
    if (status !== 200) throw new Error(`A question got ${status}.`);
  }

  close(): void {
    this.socket.destroy();
  }

  private receive(chunk: Buffer): void {
    if (this.awaited === 0) {
      const bodyStart = chunk.indexOf('\r\n\r\n') + 4;
      const head = chunk.toString('latin1', 0, bodyStart);
      this.status = Number(head.slice(9, 12));
      this.awaited = bodyStart + Number(/content-length: (\d+)/i.exec(head)?.[1]);
    }
    this.awaited -= chunk.length;
    if (this.awaited === 0) this.settle?.resolve(this.status);
  }
}

/** Has each of several connections do `turn` over and over, for this long. Gives the turns a second. */
export async function keepBusy(
  url: URL,
  connections: number,
  ms: number,
  turn: (connection: Connection, count: number) => Promise<unknown>,
): Promise<number> {
  const open = await Promise.all(Array.from({ length: connections }, () => Connection.to(url)));
  const start = performance.now();
  let turns = 0;
  await Promise.all(
    open.map(async (connection) => {
      while (performance.now() - start < ms) await turn(connection, turns++);
      connection.close();
    }),
  );
  return (1000 * turns) / (performance.now() - start);
}
