import type { FastifyInstance } from 'fastify';
import { appFor } from './http/app.js';
import { settingsFrom } from './settings/settings.js';

export interface AppOptions {
  /**
   * The settings of `pathbake serve`, by the names of their environment variables. The process's own environment is
   * read only if it is passed here. Maps are kept in memory unless `PATHBAKE_DATA` or `PATHBAKE_DATABASE_URL` is set.
   */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

/** The service as a Fastify app that is not yet listening. `close` stops its threads and closes its store. */
export async function buildApp({ env = {} }: AppOptions = {}): Promise<FastifyInstance> {
  return appFor(settingsFrom({ ...env, PATHBAKE_DATA: env.PATHBAKE_DATA || ':memory:' }), { standsAlone: false });
}
