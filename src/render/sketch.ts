import type { ImageView } from '../contract/image-view.js';
import type { CellRoute } from '../movement/cell-route.js';
import type { Ground } from '../movement/ground.js';

/** What a picture shows beside the terrain. */
export interface Sketch {
  /** The traveller's, so that the picture has its zones, links and radius. */
  readonly ground: Ground;
  readonly view?: ImageView;
  readonly route?: CellRoute;
  /** The cell of the start, which is marked also when no route leaves it; `NO_CELL` when it is off the map. */
  readonly start?: number;
  readonly goal?: number;
  /** The cells that A* expanded. */
  readonly explored?: ArrayLike<number>;
}
