import { type Limits, overLimit } from '../../base/limits.js';
import { CELLS_PER_UNIT, type Meter } from '../../base/meter.js';
import { cover } from '../../grid/cover.js';
import { PLAIN_FRAME, Ruler } from '../../grid/frame.js';
import { type GridKind, Lattice } from '../../grid/lattice.js';
import type { Shape } from '../../grid/shape.js';
import { OPEN, type Terrain, VOID, WALL } from '../../grid/terrain.js';
import { type Area, ID_MASK } from './chunks.js';

/** In place of a code: a tile that neither blocks nor has a cost. It is floor, and leaves what lies under it as it is. */
export const PLAIN = -1;

/** How many times over the objects may cover the largest map. */
const MOST_COATS = 16;

/** The cells of a map, painted layer upon layer. What blocks stays; otherwise the topmost terrain shows. */
export class Canvas {
  private readonly rows: Uint8Array;
  private readonly ruler: Ruler;
  private readonly meter: Meter;

  constructor(
    private readonly area: Area,
    kind: GridKind,
    private readonly terrains: readonly Terrain[],
    limits: Limits,
  ) {
    this.rows = new Uint8Array(area.width * area.height);
    this.ruler = new Ruler(new Lattice({ ...area, kind }), PLAIN_FRAME, 'world');
    let budget = (MOST_COATS * limits.cells) / CELLS_PER_UNIT;
    this.meter = {
      reserve(): void {},
      spend(units: number): void {
        budget -= units;
        if (budget < 0) throw overLimit(limits, 'cells', `The objects cover over ${MOST_COATS} times the largest map`);
      },
    };
  }

  paintTiles(chunk: Area, ids: ArrayLike<number>, codeOf: (id: number) => number): void {
    const { area, rows } = this;
    let lastId = 0;
    let code = PLAIN;
    for (let y = 0, tile = 0; y < chunk.height; y++) {
      const start = (chunk.y - area.y + y) * area.width + chunk.x - area.x;
      for (let cell = start; cell < start + chunk.width; cell++) {
        const id = ids[tile++] & ID_MASK;
        if (id === 0) continue;
        if (id !== lastId) code = codeOf(id);
        lastId = id;
        if (code === PLAIN) rows[cell] ||= OPEN;
        else if (code === WALL || !this.blocks(rows[cell])) rows[cell] = code;
      }
    }
  }

  block(shape: Shape): void {
    const { width } = this.area;
    this.meter.spend('points' in shape ? shape.points.length : 1);
    cover(shape, this.ruler, this.meter, (y, left, right) =>
      this.rows.fill(WALL, y * width + left, y * width + right + 1),
    );
  }

  /** `bare` is the code of the cells that nothing was painted on. */
  finish(bare: number): Uint8Array {
    return this.rows.map((code) => code || bare);
  }

  private blocks(code: number): boolean {
    return code !== VOID && this.terrains[code - 1].cost === null;
  }
}
