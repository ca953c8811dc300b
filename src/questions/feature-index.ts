import Flatbush from 'flatbush';
import { mapKey } from '../grid/cached-maps.js';
import type { Features, Place, Zone } from '../grid/features.js';
import { boxRound, Footprint } from '../grid/footprint.js';
import { type Rulers, rulersOf } from '../grid/frame.js';
import type { Point } from '../grid/point.js';
import type { Traveller } from './traveller.js';

type Shaped = 'zones' | 'places';

/** No point of a cell is farther than this from its centre along an axis. */
const CELL_REACH = 1;
const UNITS_TO_INDEX_A_FEATURE = 6;

/** By list of features. A change to anything else keeps the very same list, and so its tree. */
const trees = new WeakMap<object, { readonly rulers: Rulers; readonly tree: Flatbush }>();

/** Those whose boxes come within a distance of a point of the plane, and a few more, in the order of their names. */
export function featuresNear<List extends Shaped>(
  traveller: Traveller,
  list: List,
  { x, y }: Point,
  distance = 0,
): Features[List][number][] {
  const features = traveller.map[list];
  if (features.length === 0) return [];
  const reach = distance + CELL_REACH;
  const found = treeOf(traveller, list).search(x - reach, y - reach, x + reach, y + reach);
  traveller.meter.spend(4 + found.length);
  return found.sort((one, other) => one - other).map((at) => features[at]);
}

/** It is cached in shared memory too: a tree that was too much work for the event loop then comes back to it. */
function treeOf(traveller: Traveller, list: Shaped): Flatbush {
  const { map, context } = traveller;
  const rulers = rulersOf(map);
  const key = `${list} of ${map.id}`;
  const shared = context.cache.get<{ revision: number; data: SharedArrayBuffer }>(key);
  const isShared = shared?.revision === map.revision;
  let known = trees.get(map[list]);
  if (known?.rulers !== rulers) {
    known = { rulers, tree: isShared ? Flatbush.from(shared.data) : newTree(traveller, map[list]) };
    trees.set(map[list], known);
  }
  const { data } = known.tree;
  if (!isShared)
    context.cache.set(
      key,
      { revision: map.revision, data },
      { bytes: data.byteLength, needs: [mapKey(map.id)], isShared: true },
    );
  return known.tree;
}

function newTree({ map, meter }: Traveller, features: readonly (Zone | Place)[]): Flatbush {
  meter.spend(features.length * UNITS_TO_INDEX_A_FEATURE);
  const tree = new Flatbush(features.length, undefined, Float64Array, SharedArrayBuffer);
  const { lattice } = rulersOf(map).cells;
  const far = lattice.centerOf(lattice.width + 1, lattice.height + 1);
  // Flatbush sorts boxes by where they lie among all of them, so one far off the map would crowd the rest together.
  const clamped = (value: number, most: number): number => Math.min(Math.max(value, -2), most);
  for (const feature of features) {
    const ruler = rulersOf(map)[feature.units];
    const points = 'at' in feature && feature.at ? [ruler.toPlane(feature.at)] : [];
    const box = feature.shape && Footprint.of(feature.shape, ruler).box(meter);
    if (box && box[0] <= box[2]) points.push({ x: box[0], y: box[1] }, { x: box[2], y: box[3] });
    const [left, top, right, bottom] = boxRound(points);
    meter.spend(ruler.effort);
    tree.add(clamped(left, far.x), clamped(top, far.y), clamped(right, far.x), clamped(bottom, far.y));
  }
  tree.finish();
  return tree;
}
