import type { Point } from '../../grid/point.js';
import type { CodesById } from '../id-ranges.js';
import { type BlockRule, COLLISION_PROPERTIES, matcherOf, NOTHING } from './block-rule.js';
import type { Stamp } from './canvas.js';
import { ID_MASK } from './chunks.js';
import { DrawnTile, keepsToCell } from './drawn-tile.js';
import type { Layer } from './layers.js';
import { ensurePresent, missingFile } from './missing-files.js';
import type { MapObject } from './objects.js';
import { type Outline, outlineOf, shift, transformed } from './outlines.js';
import { eachTile, type TiledMap, type TileLayer } from './tiled-map.js';
import type { PlacedTile } from './tilesets.js';

/** What a tile of a layer blocks. */
interface Footprint {
  readonly ownCell: boolean;
  /** Its shapes, where they leave its cell: on an even row and column, then on an odd one. */
  readonly stamps?: readonly Stamp[];
}

/** 1 for each cell that any of the rules finds blocked. The tiles that option `terrain` names are `declared`. */
export function wallsBy(rules: readonly BlockRule[], map: TiledMap, declared: CodesById, overhang = 0): Uint8Array {
  const walls = new Uint8Array(map.area.width * map.area.height);
  for (const rule of rules) new Judge(rule, map, declared, walls).markWalls(overhang);
  return walls;
}

/** Applies one rule to everything on a map. */
class Judge {
  private readonly isMarked: ReturnType<typeof matcherOf>;
  private readonly blockingLayers: ReadonlySet<Layer>;
  private readonly readsTiles: boolean;

  constructor(
    private readonly rule: BlockRule,
    private readonly map: TiledMap,
    private readonly declared: CodesById,
    private readonly walls: Uint8Array,
  ) {
    const { layers = [], terms = [], heedsShapes = false } = rule;
    this.isMarked = matcherOf(terms);
    this.readsTiles = terms.length > 0 || heedsShapes;
    const marked = map.layers.filter(({ marks }) => marks.some((one) => this.isMarked([one])));
    this.blockingLayers = new Set([...layers, ...marked]);
  }

  markWalls(overhang: number): void {
    const { floorIds, floorProperty } = this.rule;
    const { tileLayers, objects, canvas } = this.map;
    for (const tileLayer of tileLayers) this.markTiles(tileLayer);
    for (const object of objects) canvas.fill(this.walls, this.blockingOutlines(object), overhang);
    if (floorIds && floorIds.get(0) === undefined) this.markFloorless(() => true);
    if (floorProperty) this.markFloorless((gid) => this.tileOf(gid).tile?.marks.get(floorProperty) === 'true');
  }

  private markTiles(tileLayer: TileLayer): void {
    const { layer } = tileLayer;
    if (!this.blockingLayers.has(layer) && !this.readsTiles && !this.rule.floorIds) return;
    const { area, canvas, projection } = this.map;
    const shiftsColumns = projection.kind.endsWith('-q');
    eachTile(
      tileLayer,
      (gid) => this.footprintOf(gid, layer),
      ({ ownCell, stamps }, x, y) => {
        if (ownCell) this.walls[y * area.width + x] = 1;
        if (stamps) canvas.press(this.walls, stamps[(shiftsColumns ? x : y) & 1], x, y);
      },
    );
  }

  private footprintOf(gid: number, layer: Layer): Footprint {
    const { floorIds, heedsShapes } = this.rule;
    if (this.declared.get(gid & ID_MASK) !== undefined) return { ownCell: false };
    if (this.blockingLayers.has(layer)) return { ownCell: true };
    if (floorIds) return { ownCell: floorIds.get(gid & ID_MASK) === undefined };
    const placed = this.tileOf(gid);
    const ownCell = this.isMarked([placed.tile?.marks]);
    if (!heedsShapes || !placed.tile?.shapes.length) return { ownCell };
    const { canvas, projection, limits } = this.map;
    const shapesAt = (cell: Point): Outline[] =>
      canvas.collect(DrawnTile.inCell(placed, cell, layer.offset, projection).shapes(limits));
    const [even, odd] = [0, 1].map((line) => ({ x: line, y: line }));
    const shapes = shapesAt(even);
    if (shapes.every((shape) => keepsToCell(shape, even, projection))) return { ownCell: true };
    return { ownCell, stamps: [canvas.stampOf(shapes, even), canvas.stampOf(shapesAt(odd), odd)] };
  }

  private *blockingOutlines({ part, layer, marks, placed, lacks }: MapObject): Generator<Outline> {
    const { projection, limits } = this.map;
    const isOnBlockingLayer = this.blockingLayers.has(layer);
    if (!isOnBlockingLayer && !this.readsTiles) return;
    if (!isOnBlockingLayer && !this.isMarked(marks)) ensurePresent(placed?.tileset);
    const blocksWhole = isOnBlockingLayer || this.isMarked([...marks, placed?.tile?.marks]);
    if (lacks !== undefined) {
      if (blocksWhole) throw missingFile(lacks);
    } else if (placed === undefined) {
      if (blocksWhole) yield transformed(outlineOf(part, projection.toScreen, limits), shift(layer.offset));
    } else {
      const hasShapes = this.rule.heedsShapes && placed.tile?.shapes.length && !isSwitchedOff(marks);
      if (!blocksWhole && !hasShapes) return;
      const drawn = DrawnTile.asObject(placed, part, layer.offset, projection);
      if (blocksWhole) yield drawn.ground;
      if (hasShapes) yield* drawn.shapes(limits);
    }
  }

  /** Marks the cells with no tile of floor. A tile that option `terrain` names is one, as is its id 0 for no tile. */
  private markFloorless(isFloor: (gid: number) => boolean): void {
    const [BARE, COVERED, FLOORED] = [0, 1, 2];
    const states = new Uint8Array(this.walls.length);
    const { width } = this.map.area;
    for (const tileLayer of this.map.tileLayers) {
      eachTile(
        tileLayer,
        (gid) => (this.declared.get(gid & ID_MASK) !== undefined || isFloor(gid) ? FLOORED : COVERED),
        (state, x, y) => {
          states[y * width + x] = Math.max(states[y * width + x], state);
        },
      );
    }
    const bareIsFloor = this.declared.get(0) !== undefined;
    for (let cell = 0; cell < states.length; cell++) {
      if (states[cell] === COVERED || (states[cell] === BARE && !bareIsFloor)) this.walls[cell] = 1;
    }
  }

  private tileOf(gid: number): PlacedTile {
    const placed = this.map.library.tileOf(gid);
    ensurePresent(placed.tileset);
    return placed;
  }
}

/** An open door is often the closed one's tile, on an object that says `collides: false`. */
function isSwitchedOff(marks: MapObject['marks']): boolean {
  return COLLISION_PROPERTIES.some((name) => NOTHING.test(marks.find((one) => one.has(name))?.get(name) ?? ''));
}
