import { SETTINGS, type Settings } from '../settings/settings.js';
import { openStore } from '../store/open-store.js';
import { Pool } from '../workers/pool.js';
import { BUILDS_AT_ONCE, Indexer } from './indexing/indexer.js';
import type { Log } from './log.js';
import { Events } from './maps/events.js';
import { MapAnswerer } from './maps/map-answerer.js';
import { MapReader } from './maps/map-reader.js';
import { Repository } from './maps/repository.js';
import { Metrics } from './metrics/metrics.js';
import { queueFor } from './queue-for.js';
import { SiteAnswerer } from './sites/site-answerer.js';
import { Sites } from './sites/sites.js';
import { Expirer } from './writes/expirer.js';
import { FeatureWriter } from './writes/feature-writer.js';
import { MapWriter } from './writes/map-writer.js';
import { Reviser } from './writes/reviser.js';
import { seedFolder } from './writes/seed.js';

/** The use cases, which know nothing of HTTP. */
export interface Service {
  readonly answerer: MapAnswerer;
  readonly siteAnswerer: SiteAnswerer;
  readonly sites: Sites;
  readonly reader: MapReader;
  readonly writer: MapWriter;
  readonly features: FeatureWriter;
  readonly events: Events;
  readonly metrics: Metrics;
  /** Refuses when the store does not answer. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

type Pools = Record<'questions' | 'bakes' | 'indexes', Pool>;

const BAKES_AT_ONCE = 2;
/** A door is written in far less time than a task takes, so more of them may wait. */
const WRITES_FOR_A_TASK = 8;

export async function openService(settings: Settings, log: Log): Promise<Service> {
  const { dataDir, databaseUrl, mapsDir, limits } = settings;
  const store = await openStore({ dataDir, databaseUrl, log });
  const pools = startPools(settings);
  const metrics = new Metrics(settings.processes);
  const common = { store, metrics, limits, log };
  const repository = new Repository({ ...common, pool: pools.questions });
  const indexer = new Indexer({ ...common, repository, pool: pools.indexes });
  const reviser = new Reviser({ ...common, repository, line: WRITES_FOR_A_TASK * settings.queue });
  const expirer = new Expirer({ ...common, repository, reviser });
  const events = new Events(store, repository, limits);
  watchLoad(metrics, repository, indexer, pools);
  metrics.watchLevel('pathbake_event_streams', 'Event streams that are open.', () => events.count);

  const sites = new Sites({ ...common, repository, reviser });
  const forAnswers = { ...common, repository, indexer, pool: pools.questions };
  const service: Service = {
    answerer: new MapAnswerer(forAnswers),
    siteAnswerer: new SiteAnswerer(forAnswers, sites),
    sites,
    reader: new MapReader({ ...common, repository, indexer }),
    writer: new MapWriter({ ...common, repository, reviser, pool: pools.bakes }),
    features: new FeatureWriter(reviser, limits),
    events,
    metrics,
    ping: () => store.ping(),
    async close() {
      await expirer.close();
      await indexer.builds.close();
      await Promise.all(Object.values(pools).map((pool) => pool.close()));
      await store.close();
    },
  };
  try {
    await expirer.start();
    if (mapsDir !== undefined) await seedFolder(mapsDir, { ...common, writer: service.writer, sites });
  } catch (error) {
    await service.close();
    throw error;
  }
  return service;
}

/** Each kind of work has its own threads, so that none can starve another. */
function startPools(settings: Settings): Pools {
  const { workers, limits } = settings;
  const forQuestions = { ...queueFor(settings, 'queryMs'), limits, warmThreads: 1 };
  const forWrites = { ...queueFor(settings, 'writeMs'), limits, warmThreads: 1 };
  return {
    questions: new Pool({
      ...forQuestions,
      of: 'questions',
      places: workers,
      waitSetting: `${SETTINGS.workers.variable}, if cores are idle, or ${forQuestions.waitSetting}`,
      niceness: 3,
    }),
    bakes: new Pool({ ...forWrites, of: 'uploads and edits', places: BAKES_AT_ONCE, niceness: 5 }),
    indexes: new Pool({
      ...forWrites,
      of: 'indexes',
      places: BUILDS_AT_ONCE,
      queue: BUILDS_AT_ONCE,
      niceness: 10,
      warmThreads: 0,
    }),
  };
}

function watchLoad(metrics: Metrics, repository: Repository, indexer: Indexer, pools: Pools): void {
  const { cache, maps } = repository;
  const byPool = (level: 'waiting' | 'running') => (): Record<string, number> =>
    Object.fromEntries(Object.entries(pools).map(([name, { semaphore }]) => [name, semaphore[level]]));
  metrics.watchLevels('pathbake_queue_depth', 'Tasks that wait for a thread.', 'pool', byPool('waiting'));
  metrics.watchLevels('pathbake_busy_threads', 'Threads that are at a task.', 'pool', byPool('running'));
  metrics.watchLevel('pathbake_pending_indexes', 'Indexes that are due or being built.', () => indexer.builds.size);
  metrics.watchLevel('pathbake_cache_bytes', 'Bytes of maps and indexes in the cache.', () => cache.bytes);
  metrics.watchLevel('pathbake_cache_maps', 'Maps in the cache.', () => maps.ids.length);
  metrics.watchCount('pathbake_cache_hits_total', 'Times that a map was in the cache.', () => maps.counts.hits);
  metrics.watchCount('pathbake_cache_misses_total', 'Times that a map had to be read.', () => maps.counts.misses);
  metrics.watchCount('pathbake_cache_evictions_total', 'Maps pushed out of the cache.', () => repository.evictions);
}
