import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import type { FastifyReply, FastifyRequest, onSendHookHandler } from 'fastify';
import { MIB, overLimit } from '../base/limits.js';
import type { Log } from '../service/log.js';
import { SETTINGS, type Settings } from '../settings/settings.js';
import { Budget, type Claim } from './budget.js';
import { hungUp } from './hang-up.js';

/** No more than a connection's own buffers hold, and so not worth counting. Larger answers go in pieces of this size. */
const SMALL_BYTES = 64 * 1024;

/** Answers up to this size have a share of their own, so that a few long downloads cannot shut out every batch. */
const ORDINARY_BYTES = MIB;
const ORDINARY_SHARE = 1 / 4;

type Payload = string | Uint8Array;

export function isSmall(payload: Payload): boolean {
  return payload.length <= SMALL_BYTES;
}

/** Keeps JSON bodies within a budget until they are answered, and answers within another until they are read. */
export class Transit {
  private readonly bodies: Budget;
  private readonly ordinaryAnswers: Budget;
  private readonly largeAnswers: Budget;

  constructor(
    private readonly settings: Settings,
    log: Log,
  ) {
    const budget = (of: string, share: number): Budget =>
      new Budget({ of, bytes: share * settings.transitMib * MIB, setting: SETTINGS.transitMib.variable, log });
    this.bodies = budget('bodies', 1);
    this.ordinaryAnswers = budget('answers', ORDINARY_SHARE);
    this.largeAnswers = budget('answers', 1);
  }

  /** A hook that replaces the stream in `request.body` with its bytes. */
  readonly readBody = async (request: FastifyRequest, reply: FastifyReply): Promise<void> => {
    if (!(request.body instanceof Readable)) return;
    this.ensureAllowed(Number(request.headers['content-length']));
    request.body = await this.bytesOf(request.body, reply.raw);
  };

  /** A hook that sends a large answer in pieces. That of a write is never refused, since the write has been made. */
  readonly sendAnswer: onSendHookHandler = (request, reply, payload, done) => {
    const isLarge = (typeof payload === 'string' || payload instanceof Uint8Array) && !isSmall(payload);
    if (isLarge && !reply.raw.destroyed) {
      const mayRefuse = request.routeOptions.config.access === 'read' && reply.statusCode < 400;
      const pieces = this.piecesOf(payload, reply.raw, { mayRefuse });
      reply.header('content-length', Buffer.byteLength(payload));
      done(null, pieces);
    } else {
      done(null, payload);
    }
  };

  /** Sent in pieces, an answer shows whether it is being read. A caller who stops is dropped. */
  piecesOf(payload: Payload, response: ServerResponse, { mayRefuse }: { mayRefuse: boolean }): Readable {
    const bytes = typeof payload === 'string' ? Buffer.from(payload) : payload;
    const budget = bytes.length <= ORDINARY_BYTES ? this.ordinaryAnswers : this.largeAnswers;
    const claim = budget.open(response);
    if (mayRefuse) budget.ensureRoom(claim);
    budget.add(claim, bytes.length);
    // Piping a stream adds a few listeners to ours, and so passes the ten at which Node suspects a leak.
    response.setMaxListeners(20);
    const stall = setTimeout(() => budget.drop(claim), this.settings.sendMs).unref();
    response.once('close', () => clearTimeout(stall));
    response.on('drain', () => {
      claim.waitingSince = performance.now();
      stall.refresh();
    });
    return Readable.from(slicesOf(bytes), { objectMode: false });
  }

  private bytesOf(stream: Readable, response: ServerResponse): Promise<Buffer> {
    const { bodies } = this;
    const chunks: Buffer[] = [];
    let length = 0;
    let claim: Claim | undefined;
    return new Promise((resolve, reject) => {
      const onData = (chunk: Buffer): void => {
        try {
          length += chunk.length;
          this.ensureAllowed(length);
          if (length > SMALL_BYTES) claim ??= bodies.open(response);
          if (claim) bodies.received(claim, length - claim.bytes);
          chunks.push(chunk);
        } catch (error) {
          // The stream flows on, so that a caller who is still sending gets to read the refusal.
          stream.off('data', onData);
          chunks.length = 0;
          if (claim) bodies.release(claim);
          reject(error);
        }
      };
      stream.on('data', onData).on('error', () => reject(hungUp()));
      stream.on('end', () => {
        if (claim) claim.waitingSince = Infinity;
        resolve(Buffer.concat(chunks.splice(0)));
      });
    });
  }

  private ensureAllowed(bodyBytes: number): void {
    const { limits } = this.settings;
    if (bodyBytes > limits.bodyBytes) throw overLimit(limits, 'bodyBytes', 'The body is too large');
  }
}

function* slicesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += SMALL_BYTES) yield bytes.subarray(start, start + SMALL_BYTES);
}
