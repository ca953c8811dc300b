import { type Limits, overLimit } from '../base/limits.js';
import { unreadable } from '../base/refusal.js';
import { lineNumberAt } from './text.js';
import { causeOf } from './wording.js';

/** `subject` opens a sentence: "The Tiled map". */
export function parseJson(text: string, subject: string, limits: Limits): unknown {
  ensureFewNodes(text, /[[{]|"\s*[:,]/g, subject, limits);
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const place = position === undefined ? '' : ` at line ${lineNumberAt(text, Number(position))}`;
    throw unreadable(
      `${subject} is not valid JSON${place}: ${causeOf((error as Error).message.replace(/\s+/g, ' '))}. Mend it, or send the whole file.`,
    );
  }
}

/** About the least that a parsed object, array or element takes in memory. */
const NODE_BYTES = 64;

/** Refuses a document whose tree would outweigh the upload limit, by counting the marks that open a node. */
export function ensureFewNodes(text: string, opening: RegExp, subject: string, limits: Limits): void {
  for (let nodes = 1; opening.test(text); nodes++) ensureFewParts(nodes, subject, limits);
}

/** A part is an object, an element or a point that is kept in memory. */
export function ensureFewParts(parts: number, subject: string, limits: Limits): void {
  const most = Math.floor(limits.uploadBytes / NODE_BYTES);
  if (parts > most) throw overLimit(limits, 'uploadBytes', `${subject} has over ${most} parts of ${NODE_BYTES} bytes`);
}
