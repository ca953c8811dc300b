import { key } from './key.js';
import { BASE_URL } from './service.js';

/** A question as a command for a POSIX shell. It names the key by a variable, so that it is safe to pass on. */
export function curlToAsk(path: string, body: object): string {
  return `${curlAt(path)} \\\n  -d ${quoted(JSON.stringify(body))}`;
}

export function curlToDraw(id: string, query: object): string {
  const given = Object.entries(query).flatMap(([name, values]) => [values ?? []].flat().map((value) => [name, value]));
  const search = given.length > 0 ? `?${new URLSearchParams(given)}` : '';
  // Not the id alone, which is likely the name of the user's own picture.
  return `${curlAt(`maps/${id}/image${search}`)} \\\n  -o ${quoted(`${id}-baked.png`)}`;
}

function curlAt(path: string): string {
  const authorization = key.value ? ' -H "Authorization: Bearer $PATHBAKE_KEY"' : '';
  return `curl ${quoted(`${BASE_URL}/v1/${path}`)}${authorization}`;
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
