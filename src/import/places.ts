import type { Limits } from '../base/limits.js';
import { byName, LONGEST_LABEL, MOST_DATA_BYTES, type Place } from '../grid/features.js';
import type { Ruler, Units } from '../grid/frame.js';
import type { Warning } from '../grid/grid-map.js';
import type { Point } from '../grid/point.js';
import { FARTHEST_COORDINATE } from '../grid/shape.js';
import { Box } from './box.js';
import type { Fields } from './part.js';
import type { Landmark } from './reader.js';
import { quoteAll } from './wording.js';

const LONGEST_NAME = 128;
/** For a landmark with no letter or digit that a name can hold. Its label tells it apart. */
const NAMELESS = 'place';
/** Objects that share a template may have far more points than their file. So many times the limit are looked at. */
const POINTS_LOOKED_AT = 20;
const DEEPEST_DATA = 32;

/** The places of an upload. They never cause a refusal: `omissions` tells what passed a limit and was left out. */
export function placesOf(
  landmarks: Iterable<Landmark>,
  turn: (point: Point) => Point,
  ruler: Ruler,
  limits: Limits,
): { places: Place[]; omissions: Warning[] } {
  const gazetteer = new Gazetteer((point) => ruler.pointAt(turn(point)), ruler.units, limits);
  for (const landmark of landmarks) if (!gazetteer.add(landmark)) break;
  const told = [...gazetteer.lost].map(([what, names]) => `${what} ${quoteAll(names)}`);
  const message = `Of the file's places, these were left out: ${told.join('; ')}.`;
  return {
    places: numbered(gazetteer.places).sort(byName),
    omissions: told.length > 0 ? [{ code: 'PLACES_LEFT_OUT', message }] : [],
  };
}

/** Makes places of landmarks, with as much of each as the limits allow. */
class Gazetteer {
  readonly places: Place[] = [];
  /** The names of the places that lost something, by the words for what. */
  readonly lost = new Map<string, Set<string>>();
  private readonly weights = new WeakMap<Fields, number>();
  private points = 0;

  constructor(
    private readonly pointOf: (point: Point) => Point,
    private readonly units: Units,
    private readonly limits: Limits,
  ) {}

  /** False once there is no more room. */
  add(landmark: Landmark): boolean {
    const { places, limits, units } = this;
    const name = nameOf(landmark);
    if (places.length === limits.features || this.points > POINTS_LOOKED_AT * limits.shapePoints) {
      this.lose(`all but the first ${places.length}, from`, name);
      return false;
    }
    const site = this.siteOf(landmark, name);
    if (site)
      places.push({
        name,
        ...site,
        ...this.labelOf(landmark, name),
        ...this.dataOf(landmark, name),
        units,
        imported: true,
      });
    return true;
  }

  private siteOf({ at, outline = [] }: Landmark, name: string): Pick<Place, 'at' | 'shape'> | undefined {
    const { shapePoints } = this.limits;
    const points = outline.map(this.pointOf);
    const spot = at ? this.pointOf(at) : Box.round(points).middle;
    this.points += points.length;
    if (!isWithinReach(spot) || !points.every(isWithinReach)) return this.lose('what lies too far off, as does', name);
    if (points.length < 3) return { at: spot };
    if (this.points <= shapePoints) return { ...(at && { at: spot }), shape: { type: 'polygon', points } };
    this.lose(`shapes past ${shapePoints} points in all, of`, name);
    return { at: spot };
  }

  private labelOf({ name: own, label = own }: Landmark, name: string): Pick<Place, 'label'> | undefined {
    const isLong = label.length > 2 * LONGEST_LABEL || [...label].length > LONGEST_LABEL;
    if (isLong) return this.lose(`labels of over ${LONGEST_LABEL} characters, of`, name);
    // JSON can spell half a surrogate pair, which UTF-8 cannot hold.
    return { label: label.replace(/\p{Cs}/gu, '\uFFFD') };
  }

  /** A set of properties that many places share is weighed once. */
  private dataOf({ properties = [] }: Landmark, name: string): Pick<Place, 'data'> | undefined {
    const { weights } = this;
    for (const set of properties) if (!weights.has(set)) weights.set(set, leastBytesOf(set, 0));
    if (properties.every((set) => (weights.get(set) as number) <= MOST_DATA_BYTES)) {
      const json = JSON.stringify(Object.fromEntries(properties.flatMap((set) => Object.entries(set))));
      if (Buffer.byteLength(json) <= MOST_DATA_BYTES) return json === '{}' ? undefined : { data: JSON.parse(json) };
    }
    return this.lose(`data of over ${MOST_DATA_BYTES} bytes, of`, name);
  }

  private lose(what: string, name: string): undefined {
    this.lost.set(what, (this.lost.get(what) ?? new Set<string>()).add(name));
  }
}

function nameOf({ name, className = '' }: Landmark): string {
  const [prefix, own] = [className, name].map((text) => text.slice(0, 8 * LONGEST_NAME).trim());
  const dashed = (prefix ? `${prefix}.${own}` : own).replace(/[^\w.-]+/g, '-');
  return dashed.replace(/^[._-]+/, '').slice(0, LONGEST_NAME) || NAMELESS;
}

/** Repeats end in `.2`, `.3` and so on, but for the names that the file itself gives. */
function numbered(places: readonly Place[]): Place[] {
  const taken = new Set(places.map(({ name }) => name));
  const counts = new Map<string, number>();
  return places.map((place) => {
    let count = (counts.get(place.name) ?? 0) + 1;
    const withCount = (): string => `${place.name.slice(0, LONGEST_NAME - `.${count}`.length)}.${count}`;
    while (count > 1 && taken.has(withCount())) count++;
    counts.set(place.name, count);
    if (count === 1) return place;
    taken.add(withCount());
    return { ...place, name: withCount() };
  });
}

function isWithinReach({ x, y }: Point): boolean {
  return Math.abs(x) <= FARTHEST_COORDINATE && Math.abs(y) <= FARTHEST_COORDINATE;
}

/** `JSON.stringify` would overflow the stack on what is deeply nested. */
function leastBytesOf(value: unknown, depth: number): number {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value.length : 1;
  if (depth > DEEPEST_DATA) return Infinity;
  return Object.values(value).reduce<number>((sum, member) => sum + 1 + leastBytesOf(member, depth + 1), 0);
}
