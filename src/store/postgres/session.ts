import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { type Release, reasonOf, type StoreLog, unavailable } from '../database.js';
import { Repeater } from '../repeater.js';
import type { Notice, Watchers } from '../watchers.js';
import { clientConfig, setServerTimeouts } from './client-config.js';

export const CHANNEL = 'pathbake';
const HEARTBEAT_MS = 1000;

/** The server ends the session of a replica that has frozen or been cut off, and its locks with it. */
const OPENING = `set idle_session_timeout = '60s'; listen ${CHANNEL}`;
const LOCK_KEY = 'hashtextextended($1, 0)';

/** The one lasting connection. It hears notices and holds locks, and a heartbeat replaces it when it is lost. */
export class Session {
  private client: pg.Client | undefined;
  private lastQuery: Promise<unknown> = Promise.resolve();
  private readonly heartbeat = new Repeater(HEARTBEAT_MS, () => this.beat());

  constructor(
    private readonly url: string,
    private readonly watchers: Watchers,
    private readonly log: StoreLog,
  ) {}

  async start(): Promise<void> {
    await this.connect();
    this.heartbeat.runWithin(HEARTBEAT_MS);
  }

  /** Whether what another connection sends arrives here. A pooler that shares sessions out drops it without a word. */
  async hears(notify: (channel: string) => Promise<unknown>): Promise<boolean> {
    const client = this.connected();
    const probe = `${CHANNEL} ${randomUUID()}`;
    let heard = false;
    client.on('notification', ({ channel }) => {
      heard ||= channel === probe;
    });
    await this.query(client, `listen "${probe}"`);
    await notify(probe);
    // The server passes on what it has for this session before it answers.
    await this.query(client, `unlisten "${probe}"`);
    return heard;
  }

  async tryLock(name: string): Promise<Release | undefined> {
    const client = this.connected();
    const [{ taken }] = await this.query(client, `select pg_try_advisory_lock(${LOCK_KEY}) as taken`, name);
    if (!taken) return undefined;
    return async () => {
      // A failure ends the session, and the lock with it.
      await this.query(client, `select pg_advisory_unlock(${LOCK_KEY})`, name).catch(() => {});
    };
  }

  async close(): Promise<void> {
    await this.heartbeat.stop();
    const { client } = this;
    this.client = undefined;
    if (client) hangUp(client);
  }

  private connected(): pg.Client {
    if (!this.client) throw unavailable('down', 'not connected');
    return this.client;
  }

  private async connect(): Promise<void> {
    const client = new pg.Client(clientConfig(this.url));
    client.on('error', (error) => this.lose(client, error));
    client.on('notification', ({ channel, payload }) => {
      if (channel === CHANNEL) this.hear(payload);
    });
    try {
      await client.connect();
      await setServerTimeouts(client);
      await client.query(OPENING);
    } catch (error) {
      hangUp(client);
      throw error;
    }
    this.client = client;
  }

  private async beat(): Promise<void> {
    try {
      if (this.client) {
        await this.query(this.client, 'select 1');
      } else {
        await this.connect();
        this.log.info({}, 'connected to PostgreSQL again');
      }
      this.watchers.inTouch();
    } catch {
      // The loss was logged once, when it happened. The next beat tries again.
    }
  }

  /** A client takes one query at a time. */
  private query(client: pg.Client, text: string, ...values: string[]): Promise<pg.QueryResultRow[]> {
    const rows = this.lastQuery.then(async () => (await client.query(text, values)).rows);
    this.lastQuery = rows.catch((error) => this.lose(client, error));
    return rows.catch((error) => Promise.reject(unavailable('down', error)));
  }

  private hear(payload = ''): void {
    try {
      this.watchers.hear(JSON.parse(payload) as Notice);
    } catch {
      // Not a notice of ours, such as an operator's bare NOTIFY: check everything.
      this.watchers.lostTouch();
    }
  }

  private lose(client: pg.Client, error: unknown): void {
    if (client !== this.client) return;
    this.client = undefined;
    this.log.warn({ reason: reasonOf(error) }, 'lost the connection to PostgreSQL; cached maps may be stale');
    this.watchers.lostTouch();
    hangUp(client);
  }
}

/** Says goodbye without waiting for an answer, which a silent server would never give. */
function hangUp(client: pg.Client): void {
  client.end().catch(() => {});
  client.connection.stream.destroy();
}
