/** What the makers of tile maps call their collisions, in lower case. */

export const COLLISION_LAYERS = ['collision', 'collisions', 'walls'];

/** Such a layer counts only where nothing more certain says what blocks. */
export const OBSTACLE_LAYER = 'obstacles';

const BLOCKING = /colli[sd]|colis|solid|block|obsta[ck]|obstruct|impass|[uo]n.?(walk|pass)|barrier|wall(?!et|paper)/i;
const DENIED = /(\b|_)(no[nt]?|un).?(colli|solid|block)/i;

export function soundsLikeCollision(name: string): boolean {
  return BLOCKING.test(name) && !DENIED.test(name);
}
