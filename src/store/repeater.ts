/** Runs a task again and again, one run at a time, without keeping the process alive. The task must not reject. */
export class Repeater {
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;
  private running: Promise<void> = Promise.resolve();
  private readonly stopping = new AbortController();

  constructor(
    private readonly pauseMs: number,
    private readonly task: (stopping: AbortSignal) => Promise<void>,
  ) {}

  /** Starts the runs, or brings the next one forward. */
  runWithin(ms: number): void {
    const dueAt = performance.now() + ms;
    if (this.stopping.signal.aborted || dueAt >= this.dueAt) return;
    this.dueAt = dueAt;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.running = this.running.then(() => this.run());
    }, ms).unref();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    clearTimeout(this.timer);
    await this.running;
  }

  private async run(): Promise<void> {
    if (this.stopping.signal.aborted) return;
    this.dueAt = Infinity;
    await this.task(this.stopping.signal);
    this.runWithin(this.pauseMs);
  }
}
