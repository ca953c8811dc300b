import type { Limits } from '../../../base/limits.js';
import { unreadable } from '../../../base/refusal.js';
import { quote } from '../../../contract/quote.js';
import { DEGREE, type Point } from '../../../grid/point.js';
import { ensureFewParts } from '../../footprint.js';
import { plain } from '../../names.js';
import type { Upload } from '../../reader.js';
import { IDENTITY, type Matrix, product, rotation, scaling, translation } from '../matrix.js';
import { type Caption, captionOf, spelt } from './captions.js';
import type { Path } from './curves.js';
import { pathsOf, planeOf } from './entities.js';
import { type DxfRecord, recordsOf } from './records.js';

const DEEPEST_BLOCK = 32;

/** What is on this layer in a block takes the layer of the block's reference. */
const INHERITING_LAYER = '0';

/** It has `paths`, a `caption` or a `reference`, unless it is of a kind that is not read. */
export interface Entity {
  readonly type: string;
  readonly layer: string;
  readonly plane: Matrix;
  readonly paths?: readonly Path[];
  readonly caption?: Caption;
  readonly reference?: Reference;
}

/** Draws a block, perhaps in an array. */
interface Reference {
  readonly block: string;
  readonly placement: Matrix;
  readonly scale: Point;
  readonly counts: Point;
  readonly spacing: Point;
}

interface Block {
  readonly base: Point;
  readonly entities: Entity[];
}

/** An entity where the drawing shows it. `layers` are those of the references that it is in, and then its own. */
export interface Shown {
  readonly entity: Entity;
  readonly matrix: Matrix;
  readonly layers: readonly string[];
}

/** The model space of a DXF file, and its blocks. */
export class DxfDocument {
  /** The header's `$INSUNITS`. */
  units = 0;
  private readonly entities: Entity[] = [];
  private readonly blocks = new Map<string, Block>();
  private readonly limits: Limits;
  private parts = 0;

  constructor({ file, limits }: Upload) {
    this.limits = limits;
    let list: Entity[] | undefined;
    let polyline: DxfRecord[] = [];
    for (const record of recordsOf(file.bytes, limits)) {
      if (record.type === 'VERTEX' && polyline.length > 0) {
        this.count(record.codes.length / 2);
        polyline.push(record);
        continue;
      }
      if (list && polyline.length > 0) this.add(list, polyline[0], polyline.slice(1));
      polyline = record.type === 'POLYLINE' ? [record] : [];
      if (record.type === 'SECTION') list = this.openSection(record);
      else if (record.type === 'BLOCK') list = this.openBlock(record);
      else if (record.type === 'ENDSEC' || record.type === 'ENDBLK') list = undefined;
      else if (list && polyline.length === 0) this.add(list, record, []);
    }
    if (list) throw unreadable('The DXF is cut off among its entities. Send the whole file.');
    ensureFewParts(this.measure(this.entities, [], new Map()).parts, 'With its blocks drawn, the DXF', limits);
  }

  /** All that is drawn, with each reference to a block in place of its entities. One to a missing block stays. */
  *shown(entities = this.entities, outer = IDENTITY, outerLayers: readonly string[] = []): Generator<Shown> {
    for (const entity of entities) {
      const inherits = entity.layer === INHERITING_LAYER && outerLayers.length > 0;
      const layers = inherits ? outerLayers : [...outerLayers, entity.layer];
      const matrix = entity.plane === IDENTITY ? outer : product(outer, entity.plane);
      const block = entity.reference && this.blocks.get(entity.reference.block);
      if (!entity.reference || !block?.entities.length) {
        yield { entity, matrix, layers };
        continue;
      }
      const { placement, scale, counts, spacing } = entity.reference;
      const sizing = product(scaling(scale.x, scale.y), translation(-block.base.x, -block.base.y));
      for (let copy = 0; copy < counts.x * counts.y; copy++) {
        const step = translation((copy % counts.x) * spacing.x, Math.floor(copy / counts.x) * spacing.y);
        yield* this.shown(block.entities, product(matrix, placement, step, sizing), layers);
      }
    }
  }

  private openSection(section: DxfRecord): Entity[] | undefined {
    const units = section.split(9).find((variable) => variable.text(9).toUpperCase() === '$INSUNITS');
    this.units = units?.number(70) ?? this.units;
    return plain(section.text(2)) === 'entities' ? this.entities : undefined;
  }

  private openBlock(record: DxfRecord): Entity[] {
    const block = { base: record.point(10), entities: [] };
    this.count(1);
    this.blocks.set(plain(record.name(2)), block);
    return block.entities;
  }

  private add(list: Entity[], record: DxfRecord, vertices: readonly DxfRecord[]): void {
    const [isOnPaper, isInvisible] = [record.number(67) === 1, record.number(60) === 1];
    if (isOnPaper || isInvisible) return;
    // A spline has many points for each of its own, so they are counted before they are made.
    if (record.type === 'SPLINE' || record.type === 'HATCH') this.count(record.codes.length);
    const entity = {
      type: record.type,
      layer: spelt(record.name(8)) || INHERITING_LAYER,
      plane: planeOf(record),
      paths: pathsOf(record, vertices),
      caption: captionOf(record),
      reference: record.type === 'INSERT' ? referenceOf(record) : undefined,
    };
    this.count(partsOf(entity));
    list.push(entity);
  }

  private count(parts: number): void {
    this.parts += parts;
    ensureFewParts(this.parts, 'The DXF', this.limits);
  }

  /** How much some entities come to with their blocks drawn, and how deep those go. Each block is measured once. */
  private measure(entities: readonly Entity[], within: readonly Block[], known: Map<Block, Measure>): Measure {
    const total = { parts: 0, depth: 0 };
    for (const entity of entities) {
      total.parts += partsOf(entity);
      const block = entity.reference && this.blocks.get(entity.reference.block);
      if (!entity.reference || !block) continue;
      const { block: name, counts } = entity.reference;
      if (within.includes(block)) throw unreadable(`The DXF's block ${quote(name)} refers to itself. Mend the block.`);
      if (within.length + (known.get(block)?.depth ?? 0) >= DEEPEST_BLOCK) {
        throw unreadable(`The DXF's blocks are nested more than ${DEEPEST_BLOCK} deep. Explode some of them.`);
      }
      const inner = known.get(block) ?? this.measure(block.entities, [...within, block], known);
      known.set(block, inner);
      total.parts += counts.x * counts.y * (1 + inner.parts);
      total.depth = Math.max(total.depth, 1 + inner.depth);
    }
    return total;
  }
}

interface Measure {
  readonly parts: number;
  readonly depth: number;
}

function partsOf({ paths = [] }: Entity): number {
  return paths.reduce((sum, { length }) => sum + length, 1);
}

function referenceOf(insert: DxfRecord): Reference {
  const { x, y } = insert.point(10);
  const count = (code: number): number => Math.max(Math.floor(insert.number(code)), 1);
  return {
    block: plain(insert.name(2)),
    placement: product(translation(x, y), rotation(insert.number(50) * DEGREE)),
    scale: { x: insert.number(41, 1), y: insert.number(42, 1) },
    counts: { x: count(70), y: count(71) },
    spacing: { x: insert.number(44), y: insert.number(45) },
  };
}
