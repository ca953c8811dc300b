import type { Readable } from 'node:stream';
import type { Multipart } from '@fastify/multipart';
import type { FastifyRequest } from 'fastify';
import { type Limits, MIB, overLimit } from '../base/limits.js';
import { released } from '../base/reclaim.js';
import { invalid, Refusal } from '../base/refusal.js';
import { sharedArray } from '../base/shared-memory.js';
import type { UploadFile } from '../import/reader.js';
import type { Upload } from '../workers/map-tasks.js';

/** All uploads in progress may together hold as much as this many of the largest. */
const UPLOADS_IN_MEMORY = 4;

const FORM_LIMITS = { parts: 1000, fieldSize: 64 * 1024, fileSize: Infinity };
/** What a form's boundaries and headers may add to the size of its files. */
const FORM_OVERHEAD = MIB;

/** Takes uploads off the wire, straight into shared memory, within a budget that they all share. */
export class UploadDesk {
  private heldBytes = 0;

  constructor(private readonly limits: Limits) {}

  /** The upload counts against the budget until `use` is done with it. */
  async receive<Result>(request: FastifyRequest, use: (upload: Upload) => Promise<Result>): Promise<Result> {
    const { limits } = this;
    let received = 0;
    const count = (bytes: number): void => {
      received += bytes;
      this.heldBytes += bytes;
      if (received > limits.uploadBytes) throw this.tooLarge(received);
      if (this.heldBytes > UPLOADS_IN_MEMORY * limits.uploadBytes) {
        throw new Refusal('OVERLOADED', 'Too many large uploads are in progress. Try again shortly.');
      }
    };
    try {
      return await use(await this.read(request, count));
    } finally {
      this.heldBytes -= received;
      released(received);
    }
  }

  private async read(request: FastifyRequest, count: (bytes: number) => void): Promise<Upload> {
    const declared = Number(request.headers['content-length'] ?? 0);
    const isForm = request.isMultipart();
    const options = [...new URL(request.url, 'http://localhost').searchParams];
    try {
      if (declared > this.limits.uploadBytes + (isForm ? FORM_OVERHEAD : 0)) throw this.tooLarge(declared);
      if (isForm) return await readForm(request.parts({ limits: FORM_LIMITS }), options, count);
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
    if (part.type === 'file') {
      const bytes = await readAll(part.file, 0, count);
      // A browser sends an input where no file was chosen as a nameless, empty one.
      if (bytes.length > 0 || part.filename) files.push({ name: part.filename ?? '', bytes });
    } else if (part.valueTruncated || part.fieldname === 'file') {
      throw invalid(
        `The form field "${part.fieldname}" is text, not a file. Send a file as -F file=@map.png, with the @.`,
      );
    } else {
      count(String(part.value).length);
      options.push([part.fieldname, String(part.value)]);
    }
  }
  return { files, options };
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
