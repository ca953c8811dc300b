import type { Limits } from '../base/limits.js';
import { Refusal } from '../base/refusal.js';
import type { Suggestion } from '../base/suggestion.js';
import { UploadOptionsSchema } from '../contract/upload-options.js';
import type { Imported } from '../import/import-map.js';
import { asFlags, type UploadFlags } from './upload-flags.js';

export interface ImportedFile extends Imported {
  /** The warnings and their suggestions, as lines for the terminal. */
  readonly notes: readonly string[];
}

interface Circumstances {
  /** The flags are shared with other maps, so this one's own options belong in its `.options` file. */
  readonly isOneOfMany?: boolean;
  readonly onProgress?: (share: number) => void;
}

/** Reads a map from disk, with the files that it uses and its `.options` file. A refusal's message has its suggestions. */
export async function importFile(
  path: string,
  flags: UploadFlags,
  limits: Limits,
  { isOneOfMany = false, onProgress }: Circumstances = {},
): Promise<ImportedFile> {
  // Loaded late, so that the other commands start without the readers.
  const [{ optionsFileOf, readFound }, { importMap }] = await Promise.all([
    import('../import/folder.js'),
    import('../import/import-map.js'),
  ]);
  const names = Object.keys(UploadOptionsSchema.properties) as (keyof UploadFlags)[];
  const given = names.flatMap((name) => (flags[name] ?? []).map((value) => [name, value] as const));
  const { files, options, saved } = await readFound({ path }, limits, given);

  const home = `in ${await optionsFileOf(path)}${given.length > 0 ? ', in place of the flags' : ''}`;
  const show = ({ label, options: query }: Suggestion): string => {
    const asTyped = isOneOfMany || saved.length > 0 ? undefined : asFlags(query);
    return printable(`  ${label}: ${asTyped ?? `${query || 'nothing'} (${home})`}`);
  };
  const imported = await importMap(files, options, limits, onProgress).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    throw Refusal.from({ ...error.toData(), detail: [error.message, ...error.suggestions.map(show)].join('\n') });
  });
  const notes = imported.map.warnings.flatMap(({ code, message, suggestions = [] }) => [
    printable(`${path}: warning ${code}: ${message}`),
    // A baked file's suggestions are for the file that it was baked from.
    ...(imported.baked ? [] : suggestions.map(show)),
  ]);
  return { ...imported, notes };
}

/** A baked file's warnings are another's text, so no control character of theirs reaches the terminal. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}
