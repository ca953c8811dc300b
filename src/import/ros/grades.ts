import type { Terrain } from '../../grid/terrain.js';
import { alphaOf, type Color, greyOf } from '../picture/color.js';
import type { RosSettings } from './settings.js';

// A pixel's grade runs from free to occupied, or is unknown.
export const FREE = 0;
export const OCCUPIED = 100;
export const UNKNOWN = 101;

export const KEEPOUT: Terrain = { name: 'keepout', cost: null };

export function gradeOf(color: Color, { mode, negate, free, occupied }: RosSettings): number {
  if (alphaOf(color) < 255) return UNKNOWN;
  const grey = greyOf(color);
  if (mode === 'raw') return Math.min(Math.round(grey), UNKNOWN);
  const occupancy = negate ? grey / 255 : 1 - grey / 255;
  if (occupancy >= occupied) return OCCUPIED;
  if (occupancy <= free) return FREE;
  return mode === 'scale' ? Math.round((OCCUPIED * (occupancy - free)) / (occupied - free)) : UNKNOWN;
}
