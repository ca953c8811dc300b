/** Runs a task again and again, one run at a time, without keeping the process alive. The task must not reject. */
export class Repeater {
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;
  private running: Promise<void> = Promise.resolve();
  stopped = false;

  constructor(
    private readonly pauseMs: number,
    private readonly task: () => Promise<void>,
  ) {}

  /** Starts the runs, or brings the next one forward. */
  runWithin(ms: number): void {
    const dueAt = performance.now() + ms;
    if (this.stopped || dueAt >= this.dueAt) return;
    this.dueAt = dueAt;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.running = this.running.then(() => this.run());
    }, ms).unref();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.running;
  }

  private async run(): Promise<void> {
    if (this.stopped) return;
    this.dueAt = Infinity;
    await this.task();
    this.runWithin(this.pauseMs);
  }
}
