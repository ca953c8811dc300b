import { computed, signal } from '@preact/signals';
import type { Corners, Moves, RouteRequest } from '../api/types.js';
import { geometry, map, perMap } from './open-map.js';

/** A click snaps to open ground within this share of the map's longer side. */
const SNAP_SHARE = 0.05;

// `undefined` leaves the map's own default, and keeps the field out of the request.
export const moves = perMap<Moves | undefined>(undefined);
export const corners = perMap<Corners | undefined>(undefined);
/** In cells. */
export const radius = perMap(0);
/** By terrain name; `null` is blocked. */
export const terrainCosts = perMap<ReadonlyMap<string, number | null>>(new Map());
export const snaps = signal(true);
export const smooths = perMap(false);

export const movesInUse = computed(() => moves.value ?? map.value?.moves);

/** The fields that a picture takes too. */
export const movement = computed(() => ({
  moves: moves.value,
  corners: movesInUse.value === 8 ? corners.value : undefined,
  radius: geometry.value?.lengthOf(radius.value) || undefined,
}));

/** The fields that every question takes. */
export const traveller = computed(() => ({ ...movement.value, terrain: terrainOverrides(), snap: snapDistance() }));

function terrainOverrides(): RouteRequest['terrain'] {
  const overrides = (map.value?.terrains ?? []).flatMap(({ name, cost: standard }) => {
    const cost = terrainCosts.value.get(name);
    return cost === undefined || cost === standard ? [] : [[name, cost === null ? { blocked: true } : { cost }]];
  });
  return overrides.length > 0 ? Object.fromEntries(overrides) : undefined;
}

function snapDistance(): number | undefined {
  if (!snaps.value || geometry.value === undefined) return undefined;
  const { width, height } = geometry.value.facts;
  return geometry.value.lengthOf(Math.ceil(Math.max(width, height) * SNAP_SHARE + radius.value));
}
