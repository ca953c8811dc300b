import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { encodeBaked } from '#src/baked/baked-map.js';
import { MIB } from '#src/base/limits.js';
import type { MapDescription } from '#src/contract/maps.js';
import type { GridMap } from '#src/grid/grid-map.js';

const PATHBAKE = [fileURLToPath(import.meta.resolve('#src/cli/main.js')), 'serve'];
const BARE_FASTIFY = [fileURLToPath(new URL('bare-fastify.js', import.meta.url))];

type Environment = Readonly<Record<string, string>>;

/** A server in a process of its own, on loopback. */
export class Server {
  constructor(
    readonly url: URL,
    private readonly pid: number,
  ) {}

  /** Calls `/v1/maps/PATH`, which must succeed. */
  async call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    return JSON.parse(
      (await this.send(method, path, body instanceof Uint8Array ? body : JSON.stringify(body))) || '{}',
    );
  }

  /** As `call`, with the JSON left as text. */
  async send(method: string, path: string, body?: string | Uint8Array): Promise<string> {
    const reply = await fetch(new URL(`/v1/maps/${path}`, this.url), { method, body });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${path} gave ${reply.status}: ${text}`);
    return text;
  }

  /** Resolves once the map has its index. */
  put(id: string, map: GridMap): Promise<MapDescription> {
    return this.call('PUT', `${id}?wait=index`, encodeBaked(map));
  }

  async metric(name: string): Promise<number> {
    const text = await (await fetch(new URL('/metrics', this.url))).text();
    return Number(new RegExp(`^${name} (.*)`, 'm').exec(text)?.[1]);
  }

  async residentMib(): Promise<number> {
    return (await this.metric('process_resident_memory_bytes')) / MIB;
  }

  /** To files and sockets, since its start. Only Linux tells. */
  async writtenBytes(): Promise<number> {
    if (process.platform !== 'linux') return Number.NaN;
    return Number(/^wchar: (\d+)/m.exec(await readFile(`/proc/${this.pid}/io`, 'utf8'))?.[1]);
  }
}

export async function bytesIn(folder: string): Promise<number> {
  const paths = (await readdir(folder, { recursive: true })).map((name) => join(folder, name));
  // A lock's file may go at any moment.
  const sizes = paths.map((path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  return sizes.reduce((sum, size) => sum + size, 0);
}

export function withPathbake<Result>(
  data: string,
  env: Environment,
  use: (server: Server) => Promise<Result>,
): Promise<Result> {
  return withServer(PATHBAKE, { PATHBAKE_PORT: '0', PATHBAKE_DATA: data, ...env }, use);
}

export function withBareFastify<Result>(use: (server: Server) => Promise<Result>): Promise<Result> {
  return withServer(BARE_FASTIFY, {}, use);
}

async function withServer<Result>(
  args: string[],
  env: Environment,
  use: (server: Server) => Promise<Result>,
): Promise<Result> {
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  try {
    const url = await new Promise<string>((resolve, reject) => {
      createInterface(child.stdout).on('line', (line) => {
        const address = /listening at (http[^"]+)/.exec(line);
        if (address) resolve(address[1]);
      });
      exited.then(([code]) => reject(new Error(`The server exited with ${code}.`)));
    });
    return await use(new Server(new URL(url), child.pid as number));
  } finally {
    child.kill('SIGKILL');
    await exited;
  }
}
