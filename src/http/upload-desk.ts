import type { Readable } from 'node:stream';
import type { Multipart } from '@fastify/multipart';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Limits, MIB, overLimit } from '../base/limits.js';
import { released } from '../base/reclaim.js';
import { invalid, Refusal } from '../base/refusal.js';
import { sharedArray } from '../base/shared-memory.js';
import { StoreOptionsSchema } from '../contract/maps.js';
import { quote } from '../contract/quote.js';
import { UploadOptionsSchema } from '../contract/upload-options.js';
import type { UploadFile } from '../import/reader.js';
import type { Log } from '../service/log.js';
import type { Upload } from '../workers/map-tasks.js';
import { Budget } from './budget.js';

/** All uploads in progress may together hold as much as this many of the largest. */
const UPLOADS_IN_MEMORY = 4;

const OPTIONS = { ...UploadOptionsSchema.properties, ...StoreOptionsSchema.properties };
const FORM = {
  limits: { parts: 1000, fieldSize: 64 * 1024, fileSize: Infinity },
  // Generated clients may give a file neither a name nor a type.
  isPartAFile: (field = '', type?: string, fileName?: string): boolean =>
    fileName !== undefined || type === 'application/octet-stream' || !Object.hasOwn(OPTIONS, field),
};
const LONGEST_LINE = 256;
/** A file's name, or what JavaScript makes of files that it turns into text. */
const MEANT_AS_FILE = /\w\.[a-z]\w{1,7}$|^\[(\{\},?)+\]$|^\[object \w+\]/i;
/** What a form's boundaries and headers may add to the size of its files. */
const FORM_OVERHEAD = MIB;

/** Takes uploads off the wire, straight into shared memory, within a budget that they all share. */
export class UploadDesk {
  private readonly budget: Budget;

  constructor(
    private readonly limits: Limits,
    log: Log,
  ) {
    this.budget = new Budget({ bytes: (UPLOADS_IN_MEMORY - 1) * limits.uploadBytes, of: 'uploads', log });
  }

  /** The upload counts against the budget until `use` is done with it. */
  async receive<Result>({ request, raw }: FastifyReply, use: (upload: Upload) => Promise<Result>): Promise<Result> {
    const { budget, limits } = this;
    const claim = budget.open(raw);
    const count = (bytes: number): void => {
      if (claim.bytes + bytes > limits.uploadBytes) throw this.tooLarge(claim.bytes + bytes);
      budget.received(claim, bytes);
    };
    try {
      const upload = await this.read(request, count);
      claim.waitingSince = Infinity;
      return await use(upload);
    } finally {
      budget.release(claim);
      released(claim.bytes);
    }
  }

  private async read(request: FastifyRequest, count: (bytes: number) => void): Promise<Upload> {
    const declared = Number(request.headers['content-length'] ?? 0);
    const isForm = request.isMultipart();
    const options = [...new URL(request.url, 'http://localhost').searchParams];
    try {
      if (declared > this.limits.uploadBytes + (isForm ? FORM_OVERHEAD : 0)) throw this.tooLarge(declared);
      if (isForm) return await readForm(request.parts(FORM), options, count);
      const bytes = await readAll(request.raw, declared, count);
      return { files: bytes.length > 0 ? [{ name: '', bytes }] : [], options };
    } catch (error) {
      // The rest is thrown away as it comes, so that a caller who is still sending gets to read the answer.
      request.raw.unpipe().resume();
      if (error instanceof Refusal) throw error;
      throw invalid(`The upload cannot be read (${(error as Error).message}). Send it with curl -T or -F.`);
    }
  }

  private tooLarge(bytes: number): Refusal {
    return overLimit(this.limits, 'uploadBytes', `Too many bytes in the upload: ${bytes}`);
  }
}

async function readForm(
  parts: AsyncIterable<Multipart>,
  queryOptions: Upload['options'],
  count: (bytes: number) => void,
): Promise<Upload> {
  const files: UploadFile[] = [];
  const options = [...queryOptions];
  for await (const part of parts) {
    if (part.type === 'field') {
      if (part.valueTruncated)
        throw invalid(`The option "${part.fieldname}" is over ${FORM.limits.fieldSize} bytes long.`);
      count(String(part.value).length);
      options.push([part.fieldname, String(part.value)]);
      continue;
    }
    const bytes = await readAll(part.file, 0, count);
    const text = part.filename === undefined ? lineOf(bytes) : undefined;
    if (text !== undefined && MEANT_AS_FILE.test(text)) throw notAFile(part.fieldname, text);
    if (text !== undefined && part.fieldname !== 'file' && part.mimetype === 'text/plain')
      options.push([part.fieldname, text]);
    // A browser sends an input where no file was chosen as a nameless, empty one.
    else if (bytes.length > 0 || part.filename) files.push({ name: part.filename ?? '', bytes });
  }
  return { files, options };
}

/** The text, if it is one short line, as the value of a misspelt option is. */
function lineOf(bytes: Uint8Array): string | undefined {
  const text = bytes.length <= LONGEST_LINE ? Buffer.from(bytes).toString() : undefined;
  return text === undefined || /\p{Cc}/u.test(text) ? undefined : text;
}

function notAFile(field: string, text: string): Refusal {
  return invalid(
    `The form field "${field}" is the text ${quote(text)}, not a file. Send a file as -F file=@map.png, with the @; ` +
      'from code, put each file in a field of its own.',
  );
}

async function readAll(stream: Readable, expected: number, count: (bytes: number) => void): Promise<Uint8Array> {
  let bytes = sharedArray(Uint8Array, expected);
  let length = 0;
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    count(chunk.length);
    if (length + chunk.length > bytes.length) {
      const larger = sharedArray(Uint8Array, 2 * length + chunk.length);
      larger.set(bytes);
      bytes = larger;
    }
    bytes.set(chunk, length);
    length += chunk.length;
  }
  return bytes.subarray(0, length);
}
