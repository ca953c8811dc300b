import type { Outline } from '../maps/outline.js';

export interface Build {
  /** Builds with one name are one build. */
  readonly name: string;
  readonly mapId: string;
  /** The lightest of those that are due goes first, so that a huge map does not hold up all others. */
  readonly weight: number;
  /** Such builds go last and one at a time, so that they never hold up an upload's index. */
  readonly isOptional: boolean;
  /** Whether a later revision of its map makes it a waste. */
  isOutdatedBy(later: Outline): boolean;
  /** May resolve with a time after which it is to run again. Must not reject. */
  run(signal: AbortSignal): Promise<number | undefined>;
}

interface Ticket {
  readonly build: Build;
  readonly controller: AbortController;
  readonly ended: Promise<void>;
  readonly end: () => void;
  /** Set while it is not yet due. */
  delay: NodeJS.Timeout | undefined;
}

/** Background builds, a few at a time, each of which can be put off, awaited and called off. */
export class BuildQueue {
  private readonly tickets = new Map<string, Ticket>();
  private readonly due = new Set<Ticket>();
  private readonly running = new Set<Ticket>();
  private closed = false;

  constructor(private readonly places: number) {}

  get size(): number {
    return this.tickets.size;
  }

  /** Resolves when the build of this name has ended or been called off. */
  add(build: Build, delayMs: number): Promise<void> {
    if (this.closed) return Promise.resolve();
    const queued = this.tickets.get(build.name);
    if (queued) return queued.ended;
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    const ticket: Ticket = { build, controller: new AbortController(), ended, end, delay: undefined };
    ticket.delay = setTimeout(() => this.hurry(build.name), delayMs);
    this.tickets.set(build.name, ticket);
    return ended;
  }

  /** Ends a build's delay. */
  hurry(name: string): void {
    const ticket = this.tickets.get(name);
    if (ticket?.delay === undefined) return;
    clearTimeout(ticket.delay);
    ticket.delay = undefined;
    this.due.add(ticket);
    this.startNext();
  }

  callOff(matches: (build: Build) => boolean): void {
    for (const ticket of this.tickets.values()) {
      if (!matches(ticket.build)) continue;
      ticket.controller.abort();
      this.retire(ticket);
    }
  }

  /** Resolves once no build is running. */
  async close(): Promise<void> {
    this.closed = true;
    const running = [...this.running];
    this.callOff(() => true);
    await Promise.all(running.map(({ ended }) => ended));
  }

  private startNext(): void {
    const ticket = this.running.size < this.places ? this.nextDue() : undefined;
    if (ticket === undefined) return;
    this.due.delete(ticket);
    this.running.add(ticket);
    const { build, controller } = ticket;
    build.run(controller.signal).then((againMs) => {
      this.running.delete(ticket);
      this.retire(ticket);
      if (againMs !== undefined && !controller.signal.aborted) void this.add(build, againMs);
      this.startNext();
    });
  }

  private nextDue(): Ticket | undefined {
    const due = [...this.due].sort((one, other) => one.build.weight - other.build.weight);
    const mayAddOptional = ![...this.running].some(({ build }) => build.isOptional);
    return due.find(({ build }) => !build.isOptional) ?? (mayAddOptional ? due[0] : undefined);
  }

  private retire(ticket: Ticket): void {
    clearTimeout(ticket.delay);
    this.due.delete(ticket);
    if (this.tickets.get(ticket.build.name) === ticket) this.tickets.delete(ticket.build.name);
    if (!this.running.has(ticket)) ticket.end();
  }
}
