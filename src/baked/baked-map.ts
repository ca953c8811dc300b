import { crc32 } from 'node:zlib';
import protobuf from 'protobufjs';
import { ensureWithin, type Limits, WIDEST_LIMITS } from '../base/limits.js';
import { Refusal } from '../base/refusal.js';
import { MOST_SUGGESTIONS } from '../base/suggestion.js';
import type { GridMap } from '../grid/grid-map.js';
import { fromMessage } from './from-message.js';
import { BAKED_MAP, damaged, FORMAT_VERSION, MAGIC, type MapMessage } from './message.js';
import { toMessage } from './to-message.js';

export const BAKED_EXTENSION = '.pathbake';

const SIGNATURE = Buffer.from(BAKED_MAP.encode({ magic: MAGIC }).finish());
const CHECKSUM_BYTES = BAKED_MAP.encode({ checksum: 0 }).finish().length;
const MOST_WARNINGS = 100;
const SUGGESTIONS_FIELD = BAKED_MAP.root.lookupType('pathbake.v1.Warning').fields.suggestions.id;

/** The same map always gives the same bytes. */
export function encodeBaked(map: GridMap): Uint8Array {
  const bytes = BAKED_MAP.encode({ ...toMessage(map), checksum: 0 }).finish();
  new DataView(bytes.buffer, bytes.byteOffset).setUint32(bytes.length - 4, checksumOf(bytes), true);
  return bytes;
}

export function isBaked(bytes: Uint8Array): boolean {
  return SIGNATURE.equals(bytes.subarray(0, SIGNATURE.length));
}

export function decodeBaked(bytes: Uint8Array, limits: Limits): GridMap {
  if (!isBaked(bytes)) throw damaged('it does not start as one');
  const message = parse(bytes, limits);
  if (message.checksum != null && message.checksum !== checksumOf(bytes)) throw damaged('its checksum does not match');
  return fromMessage(message, limits);
}

function checksumOf(bytes: Uint8Array): number {
  return crc32(bytes.subarray(0, -CHECKSUM_BYTES));
}

function parse(bytes: Uint8Array, limits: Limits): MapMessage {
  try {
    inspect(protobuf.Reader.create(bytes), limits);
    return BAKED_MAP.decode(bytes) as unknown as MapMessage;
  } catch (error) {
    throw error instanceof Refusal ? error : damaged('it is cut off, or is not a protobuf message');
  }
}

/** Checks the version and counts the lists without building them: two bytes of a file can ask for an object. */
function inspect(reader: protobuf.Reader, limits: Limits): void {
  const counts = {
    formatVersion: 0,
    terrains: 0,
    warnings: 0,
    suggestions: 0,
    zones: 0,
    links: 0,
    places: 0,
    importedPlaces: 0,
    profiles: 0,
  };
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    const name = BAKED_MAP.fieldsById[tag >>> 3]?.name;
    if (name === 'formatVersion') ensureReadable(reader.uint32());
    else if (name === 'warnings') counts.suggestions += suggestionsIn(protobuf.Reader.create(reader.bytes()));
    else reader.skipType(tag & 7);
    if (name in counts) counts[name as keyof typeof counts]++;
  }
  if (counts.formatVersion === 0) throw damaged('it has no format version');
  if (counts.warnings > MOST_WARNINGS) throw damaged(`it has ${counts.warnings} warnings`);
  if (counts.suggestions > MOST_SUGGESTIONS) throw damaged(`it has ${counts.suggestions} suggestions`);
  if (counts.importedPlaces > WIDEST_LIMITS.features) throw damaged(`it has ${counts.importedPlaces} imported places`);
  ensureWithin(limits, 'terrains', counts.terrains, 'terrains');
  ensureWithin(limits, 'features', counts.zones + counts.links + counts.places, 'zones, links and places');
  ensureWithin(limits, 'profiles', counts.profiles, 'profiles');
}

function suggestionsIn(warning: protobuf.Reader): number {
  let count = 0;
  while (warning.pos < warning.len) {
    const tag = warning.uint32();
    if (tag >>> 3 === SUGGESTIONS_FIELD) count++;
    warning.skipType(tag & 7);
  }
  return count;
}

function ensureReadable(version: number): void {
  if (version <= FORMAT_VERSION) return;
  throw new Refusal(
    'UNSUPPORTED_FORMAT',
    `The baked map has format version ${version}, and this release reads up to version ${FORMAT_VERSION}. ` +
      'Upgrade pathbake, or upload the file that it was baked from.',
  );
}
