import type { Limits } from '../base/limits.js';
import { unreadable } from '../base/refusal.js';
import { ensureFewNodes } from './footprint.js';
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
