import { batch, computed, signal } from '@preact/signals';
import type { Corners, Moves, RouteRequest, Terrain } from '../api/types.js';
import { geometry, map, perMap } from './open-map.js';
import { topic } from './topic.js';
import { isInMetres } from './words.js';

export type Body = 'point' | 'disc' | 'block';

/** A marker snaps to open ground within this share of the map's longer side. */
const SNAP_SHARE = 0.05;

/** How much dearer it is right beside a wall, for a traveller that keeps away. */
const KEEP_AWAY_COST = 8;

/** Of a person, or of a small robot. On a map that is not to scale, a disc starts with the radius of one cell. */
const USUAL_RADIUS_METRES = 0.3;

// `undefined` leaves the map's own default, and keeps the field out of the request.
export const moves = perMap<Moves | undefined>(undefined);
export const corners = perMap<Corners | undefined>(undefined);
const body = perMap<Body>('point');
/** Of a disc, in the map's units. */
const chosenRadius = perMap<number | undefined>(undefined);
/** Of a block, in cells. */
export const size = perMap(2);
/** In the map's units. */
export const keepAway = perMap(0);
/** By terrain name, where they differ from the map's own; `null` is blocked. */
export const terrainCosts = perMap<ReadonlyMap<string, number | null>>(new Map());
export const snaps = signal(true);
export const smooths = perMap(false);

const usualRadius = computed(() =>
  map.value && isInMetres(map.value) ? USUAL_RADIUS_METRES : geometry.value?.lengthOf(1),
);

export const radius = computed(() => (body.value === 'disc' ? (chosenRadius.value ?? usualRadius.value) : undefined));

export function chooseRadius(length: number): void {
  chosenRadius.value = length;
}

/** A block moves from cell to cell, so of a block and any angle the later choice wins. */
export function chooseMoves(choice: Moves): void {
  batch(() => {
    moves.value = choice;
    if (choice === 'any' && body.value === 'block') body.value = 'point';
  });
}

export function chooseBody(choice: Body): void {
  batch(() => {
    body.value = choice;
    if (choice === 'block' && moves.value === 'any') moves.value = 8;
  });
}

export function chooseCost({ name, cost: standard }: Terrain, cost: number | null): void {
  const costs = new Map(terrainCosts.peek()).set(name, cost);
  if (cost === standard) costs.delete(name);
  terrainCosts.value = costs;
}

/** Only a route can be a line at any angle. For the other questions, 8 ways come nearest. */
const movesAsked = computed(() => (moves.value === 'any' && topic.value !== 'route' ? 8 : moves.value));

/** Nor can a fleet be of blocks. */
export const bodyInUse = computed(() => (body.value === 'block' && topic.value === 'fleet' ? 'point' : body.value));

export const movesInUse = computed(() => movesAsked.value ?? map.value?.moves);

/** Those of the open map's terrains. A site's other floors may have more. */
export const terrainChanges = computed(() =>
  [...terrainCosts.value].filter(([name]) => map.value?.terrains.some((terrain) => terrain.name === name)),
);

const movement = computed(() => ({
  moves: movesAsked.value,
  corners: movesInUse.value === 8 ? corners.value : undefined,
  radius: radius.value,
  size: bodyInUse.value === 'block' ? size.value : undefined,
}));

/** The fields that every question takes. */
export const traveller = computed(() => ({
  ...movement.value,
  keepAway:
    keepAway.value > 0 && bodyInUse.value !== 'block' ? { distance: keepAway.value, cost: KEEP_AWAY_COST } : undefined,
  terrain: asOverrides(terrainChanges.value),
  snap: snapDistance(),
}));

/** Those of them that say where it can stand and go, as a picture takes them. */
export const pictureFields = computed(() => {
  const terrain = terrainChanges.value.map(([name, cost]) => `${name}:${cost ?? 'blocked'}`);
  return {
    ...movement.value,
    size: movement.value.size?.toString(),
    terrain: terrain.length > 0 ? terrain : undefined,
  };
});

export function asOverrides(costs: Iterable<[string, number | null]>): RouteRequest['terrain'] {
  const overrides = [...costs].map(([name, cost]) => [name, cost === null ? { blocked: true } : { cost }]);
  return overrides.length > 0 ? Object.fromEntries(overrides) : undefined;
}

function snapDistance(): number | undefined {
  const grid = geometry.value;
  if (!snaps.value || grid === undefined) return undefined;
  const bulk = movement.value.size ?? (radius.value ?? 0) / grid.cellLength;
  return grid.lengthOf(Math.ceil(grid.longerSide * SNAP_SHARE + bulk));
}
