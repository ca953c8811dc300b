import { answerTo, service } from './service.js';

/** The files that a map was uploaded as. */
export function sourceFiles(id: string, names: readonly string[], signal?: AbortSignal): Promise<File[]> {
  const download = async (name: string): Promise<File> => {
    const params = { path: { id }, query: { name } };
    return new File([await answerTo(service.GET('/v1/maps/{id}/source', { params, parseAs: 'blob', signal }))], name);
  };
  return Promise.all(names.map(download));
}

/** Hands the user the baked file. A plain link could not carry the key. */
export async function downloadCopy(id: string): Promise<void> {
  const baked = await answerTo(service.GET('/v1/maps/{id}/baked', { params: { path: { id } }, parseAs: 'blob' }));
  const href = URL.createObjectURL(baked);
  Object.assign(document.createElement('a'), { href, download: `${id}.pathbake` }).click();
  URL.revokeObjectURL(href);
}
