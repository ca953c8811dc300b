import type { ImageView } from '../contract/image-view.js';
import type { Point } from '../grid/point.js';
import type { Ground } from '../movement/ground.js';

export interface DrawnRoute {
  /** On the plane. */
  readonly points: readonly Point[];
  /** The places of those from which a link is taken. */
  readonly hopEntries: ReadonlySet<number>;
  readonly marksPoints: boolean;
}

/** What a picture shows beside the terrain. */
export interface Sketch {
  /** The traveller's, so that the picture has its zones, links and radius. */
  readonly ground: Ground;
  readonly view?: ImageView;
  readonly route?: DrawnRoute;
  /** On the plane. They are marked also when there is no route, unless they are off the map. */
  readonly start?: Point;
  readonly goal?: Point;
  /** The cells that A* expanded. */
  readonly explored?: ArrayLike<number>;
}
