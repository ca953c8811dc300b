import { answerTo, service } from './service.js';

/** The files that a map was uploaded as. */
export function sourceFiles(id: string, names: readonly string[]): Promise<File[]> {
  const download = async (name: string): Promise<File> => {
    const call = service.GET('/v1/maps/{id}/source', { params: { path: { id }, query: { name } }, parseAs: 'blob' });
    return new File([await answerTo(call)], name);
  };
  return Promise.all(names.map(download));
}
