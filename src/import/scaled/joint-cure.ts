import type { Warning } from '../../grid/grid-map.js';
import { together } from '../suggestions.js';

/** Where warnings are cured by different options, the first also offers the likeliest cures of all at once. */
export function withJointCure(warnings: readonly Warning[]): Warning[] {
  const cures = warnings.flatMap(({ suggestions = [] }) => suggestions.slice(0, 1));
  const names = cures.flatMap(({ options }) => [...new Set(new URLSearchParams(options).keys())]);
  if (cures.length < 2 || new Set(names).size < names.length) return [...warnings];
  return warnings.map((warning) =>
    warning.suggestions?.[0] === cures[0]
      ? { ...warning, suggestions: [together(cures), ...warning.suggestions] }
      : warning,
  );
}
