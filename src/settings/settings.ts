import { availableParallelism } from 'node:os';
import { LIMITS, type LimitDefinition, type Limits, MIB } from '../base/limits.js';
import { nearMiss } from '../base/near-miss.js';
import { invalid } from '../base/refusal.js';
import { isLoopback } from './loopback.js';
import { anyText, keys, oneOf, origins, postgresUrl, type ValueReader, wholeNumber, yesOrNo } from './values.js';

export type Environment = Readonly<Record<string, string | undefined>>;

interface Setting<Value> {
  readonly variable: string;
  readonly reader: ValueReader<Value>;
  readonly standard: Value;
  /** A secret's value is left out of messages. */
  readonly secret?: boolean;
}

function setting<Value>(variable: string, reader: ValueReader<Value>, standard: Value): Setting<Value> {
  return { variable, reader, standard };
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;

export const SETTINGS = {
  port: setting('PATHBAKE_PORT', wholeNumber(0, 65_535), 8080),
  host: setting('PATHBAKE_HOST', anyText, '127.0.0.1'),
  dataDir: setting('PATHBAKE_DATA', anyText, './data'),
  mapsDir: setting<string | undefined>('PATHBAKE_MAPS', anyText, undefined),
  open: setting('PATHBAKE_OPEN', yesOrNo, false),
  databaseUrl: { ...setting<string | undefined>('PATHBAKE_DATABASE_URL', postgresUrl, undefined), secret: true },
  logLevel: setting('PATHBAKE_LOG_LEVEL', oneOf(LOG_LEVELS), 'info'),
  corsOrigins: setting('PATHBAKE_CORS_ORIGINS', origins, []),
  readKeys: { ...setting('PATHBAKE_READ_KEYS', keys, []), secret: true },
  writeKeys: { ...setting('PATHBAKE_WRITE_KEYS', keys, []), secret: true },
  /** Requests a second from one key, or from one address where there are no keys. 0 is no limit. */
  rateLimit: setting('PATHBAKE_RATE_LIMIT', wholeNumber(0, 1e9), 0),
  /** How long a caller may take to send one request. */
  receiveMs: setting('PATHBAKE_RECEIVE_TIMEOUT_MS', wholeNumber(1, LONGEST_TIMER_MS), 60_000),
  /** How long a caller may go without reading any of a large answer. */
  sendMs: setting('PATHBAKE_SEND_TIMEOUT_MS', wholeNumber(1, LONGEST_TIMER_MS), 30_000),
  /** For large JSON bodies that are not yet answered, and as much again for large answers that are not yet read. */
  transitMib: setting('PATHBAKE_TRANSIT_MB', wholeNumber(1, 2 ** 20), 64),
  processes: setting('PATHBAKE_PROCESSES', wholeNumber(1, 256), 1),
  /** Threads for long questions. Never fewer than four, so that a couple of worst cases leave room for others. */
  workers: setting('PATHBAKE_WORKERS', wholeNumber(1, 256), Math.max(availableParallelism(), 4)),
  /** How many questions, and how many writes, may wait for a thread. */
  queue: setting('PATHBAKE_QUEUE', wholeNumber(0, 1e6), 128),
} as const;

export type Settings = { readonly [Name in keyof typeof SETTINGS]: (typeof SETTINGS)[Name]['standard'] } & {
  readonly limits: Limits;
};

/** Refuses a wrong setting by name. A variable that is empty counts as unset. */
export function settingsFrom(env: Environment): Settings {
  ensureNoMisspelling(env);
  const values = Object.entries<Setting<unknown>>(SETTINGS).map(([name, each]) => [name, read(env, each)]);
  const settings: Settings = { ...Object.fromEntries(values), limits: limitsFrom(env) };
  if (isLocalOnly(settings) && !isLoopback(settings.host)) {
    throw invalid(
      `PATHBAKE_HOST (--host) is ${settings.host}, which other machines could reach with no key. ` +
        'Set PATHBAKE_WRITE_KEYS, or pass --open (PATHBAKE_OPEN=true) to let anyone read and write.',
    );
  }
  return settings;
}

export function limitsFrom(env: Environment): Limits {
  const values = Object.entries<LimitDefinition>(LIMITS).map(([name, { setting: variable, standard, ceiling }]) => {
    const unit = variable.endsWith('_MB') ? MIB : 1;
    const reader = wholeNumber(1, Math.floor((ceiling ?? Number.MAX_SAFE_INTEGER) / unit));
    return [name, read(env, setting(variable, reader, standard / unit)) * unit];
  });
  return Object.fromEntries(values);
}

export function hasKeys({ readKeys, writeKeys }: Settings): boolean {
  return readKeys.length + writeKeys.length > 0;
}

export function isLocalOnly(settings: Settings): boolean {
  return !settings.open && !hasKeys(settings);
}

function read<Value>(env: Environment, { variable, reader, standard, secret }: Setting<Value>): Value {
  const text = env[variable]?.trim() ?? '';
  if (text === '') return standard;
  const value = reader.read(text);
  if (value === undefined) throw invalid(`${variable} must be ${reader.expects}${secret ? '' : `, not "${text}"`}.`);
  return value;
}

/** Other unknown names pass: an orchestrator makes its own, such as PATHBAKE_SERVICE_HOST. */
function ensureNoMisspelling(env: Environment): void {
  const known = [
    ...Object.values(SETTINGS).map(({ variable }) => variable),
    ...Object.values(LIMITS).map((limit) => limit.setting),
  ];
  for (const name of Object.keys(env)) {
    const meant = name.startsWith('PATHBAKE_') && !known.includes(name) && nearMiss(name, known);
    if (meant) throw invalid(`${name} is not a setting. Did you mean ${meant}?`);
  }
}
