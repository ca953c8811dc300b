import type { Warning } from '../../../grid/grid-map.js';
import type { Evidence } from './evidence.js';
import { blueOrWhite, clearFloor, darkTheme, drawnFloor } from './floor-choice.js';
import { greyAreas, greyLines, straddledThreshold } from './greys.js';
import { nearMisses, walledMarks } from './stray-colors.js';

/** Warnings, each with the readings that would cure it, where a picture's own greys and colours speak against its rule. */
export function misfitsOf(evidence: Evidence): Warning[] {
  return [...doubtsAboutRule(evidence), nearMisses(evidence)].filter((warning) => warning !== undefined);
}

/** What the caller has named is not doubted: neither the floor, after `walkable`, nor the walls, after `threshold`. */
function doubtsAboutRule(evidence: Evidence): (Warning | undefined)[] {
  const { rule, options } = evidence;
  const isAuto = options.walkable === 'auto';
  if (isAuto && rule === 'blue') return [blueOrWhite(evidence)];
  if (isAuto && rule === 'opaque') return [drawnFloor(evidence)];
  if (rule !== 'light' && rule !== 'dark') return [];
  const clear = isAuto ? clearFloor(evidence) : undefined;
  // If the floor itself was missed, nothing can be told of the lines and marks on it.
  const splitFloor = straddledThreshold(evidence);
  if (splitFloor) return [splitFloor, clear];
  const marks = options.threshold === undefined ? walledMarks(evidence) : undefined;
  // A maze of thin passages in a wide margin looks like a dark theme too.
  const darkFloor = isAuto ? darkTheme(evidence) : undefined;
  if (darkFloor) return [marks, darkFloor, clear];
  const lines = options.threshold === undefined ? greyLines(evidence) : undefined;
  return [lines, marks, isAuto ? greyAreas(evidence) : undefined, clear];
}
