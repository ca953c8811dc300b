import type { RouteAnswer } from '#src/contract/questions/routes.js';
import type { Point } from '#src/grid/point.js';
import type { Surface } from '#src/movement/surface.js';
import { checkCost } from '../engine/check.js';
import { cellsOf } from '../engine/trial.js';
import { type BenchMap, type Pair, surfaceOf } from '../maps/bench-map.js';
import { anyUsableCell, anyWallFace, diceOf, doorAt, editAt, pointOf } from '../maps/changes.js';
import type { Server } from './server.js';
import { endsOf } from './subjects.js';

/** Does what a game does to a map, or to copies of it, the same on every run. */
export class Player {
  readonly dice = diceOf(4);

  private readonly surface: Surface;
  private readonly pairs: readonly Pair[];

  constructor(
    private readonly server: Server,
    { map, pairs }: BenchMap,
  ) {
    this.surface = surfaceOf(map);
    this.pairs = pairs;
  }

  /** Builds or digs 3×3 cells, and gives their centre. */
  async edit(id: string): Promise<Point> {
    const { surface, dice } = this;
    const [pick, terrain] = dice(2) === 0 ? ([anyUsableCell, 'wall'] as const) : ([anyWallFace, 'open'] as const);
    const center = pointOf(surface, pick(surface, dice));
    await this.server.call('PATCH', id, editAt(center, terrain));
    return center;
  }

  /** Makes the cells of an edit as they first were. */
  undo(id: string, { x, y }: Point): Promise<unknown> {
    const { surface } = this;
    const points = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => ({ x: x + across, y: y + down })));
    const edits = points
      .filter((point) => surface.lattice.contains(point.x, point.y))
      .map((point) => ({
        shape: { type: 'cells', points: [point] },
        terrain: surface.isUsable(surface.lattice.cellAt(point.x, point.y)) ? 'open' : 'wall',
      }));
    return this.server.call('PATCH', id, { edits });
  }

  shutDoor(id: string, name: string, more: object = {}): Promise<unknown> {
    const door = doorAt(this.surface, anyUsableCell(this.surface, this.dice));
    return this.server.call('PUT', `${id}/zones/${name}`, { ...door, ...more });
  }

  ask(id: string): Promise<RouteAnswer> {
    return this.server.call('POST', `${id}/route`, endsOf(this.anyPair()));
  }

  /** Both routes are of one revision, since they are in one batch. */
  async askAndCheck(id: string): Promise<void> {
    const pair = this.anyPair();
    const pairs = [endsOf(pair), { ...endsOf(pair), algorithm: 'astar' }];
    const { routes } = await this.server.call<{ routes: RouteAnswer[] }>('POST', `${id}/routes`, { pairs });
    const [given, right] = routes.map(({ cost }) => cost ?? Infinity);
    const [from, to] = cellsOf(this.surface, pair);
    checkCost(`Map ${id}`, this.surface, { from, to, cost: right }, given);
  }

  private anyPair(): Pair {
    return this.pairs[this.dice(this.pairs.length)];
  }
}
