import { type Limits, overLimit } from '../base/limits.js';

/** About the least that a parsed object, array or element takes in memory. */
export const NODE_BYTES = 64;

/** Refuses a document whose tree would outweigh the upload limit, by counting the marks that open a node. */
export function ensureFewNodes(text: string, opening: RegExp, subject: string, limits: Limits): void {
  for (let nodes = 1; opening.test(text); nodes++) ensureFewParts(nodes, subject, limits);
}

/** A part is an object, an element or a point that is kept in memory. */
export function ensureFewParts(parts: number, subject: string, limits: Limits): void {
  const most = Math.floor(limits.uploadBytes / NODE_BYTES);
  if (parts > most) throw overLimit(limits, 'uploadBytes', `${subject} has over ${most} parts of ${NODE_BYTES} bytes`);
}
