import { MIB } from '../base/limits.js';
import type { CopyReport } from '../store/copy-rows.js';

/** Damage fails the command, though all the rest was copied, so that a scheduled backup does not hide it. */
export function printCopyReport({ maps, sites, bytes, damage }: CopyReport, destination: string): void {
  const what = counted(maps, 'map') + (sites > 0 ? ` and ${counted(sites, 'site')}` : '');
  console.log(`Copied ${what} (${(bytes / MIB).toFixed(1)} MiB) to ${destination}.`);
  for (const fault of damage) console.error(`${fault} Upload that map again, or take it from an older backup.`);
  if (damage.length > 0) process.exitCode = 1;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
