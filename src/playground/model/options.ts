/** By option, all its new values. None leaves it out. */
export type OptionChanges = ReadonlyMap<string, readonly string[]>;

/** A line that was copied from an upload's URL may have these, which say nothing about the map. */
const OF_STORING = ['wait', 'copyOf', 'force', 'reframe'];

/** As the command line reads it: a query string, which may be spread over lines, with comments. */
export async function readOptionsFile(file: File): Promise<string> {
  // Unlike `file.text()`, it heeds the mark of UTF-16, in which PowerShell saves.
  const reader = new FileReader();
  reader.readAsText(file);
  await new Promise((resolve, reject) =>
    Object.assign(reader, { onload: resolve, onerror: () => reject(reader.error) }),
  );
  const lines = String(reader.result)
    .split(/[\r\n]+/)
    .map((line) => line.trim());
  const query = lines.filter((line) => line !== '' && !line.startsWith('#')).join('&');
  return withChanges(query, new Map(OF_STORING.map((name) => [name, []])));
}

export function changesBetween(before: string, after: string): OptionChanges {
  const [old, fresh] = [before, after].map((options) => new URLSearchParams(options.trim()));
  const differs = (name: string): boolean => JSON.stringify(old.getAll(name)) !== JSON.stringify(fresh.getAll(name));
  return new Map([...old.keys(), ...fresh.keys()].filter(differs).map((name) => [name, fresh.getAll(name)]));
}

export function withChanges(options: string, changes: OptionChanges): string {
  const kept = [...new URLSearchParams(options.trim())].filter(([name]) => !changes.has(name));
  const added = [...changes].flatMap(([name, values]) => values.map((value) => [name, value]));
  return new URLSearchParams([...kept, ...added]).toString();
}
