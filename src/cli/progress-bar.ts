const CELLS = 24;
const CLEAR_LINE = '\r\x1b[K';

/** Work that is over sooner than this needs no bar. */
const PATIENCE_MS = 300;

interface Terminal {
  readonly isTTY?: boolean;
  readonly columns?: number;
  write(text: string): unknown;
}

/** One line that is redrawn in place. It stays out of pipes and logs. */
export class ProgressBar {
  private readonly timer: NodeJS.Timeout;
  private readonly due: number;
  private line = '';
  private isShown = false;

  constructor(
    private readonly terminal: Terminal,
    patienceMs = PATIENCE_MS,
  ) {
    this.due = performance.now() + patienceMs;
    this.timer = setTimeout(() => this.draw(), patienceMs).unref();
  }

  /** `share` is from 0 to 1. */
  update(share: number, label: string): void {
    const bar = '█'.repeat(Math.round(share * CELLS)).padEnd(CELLS, '░');
    this.line = `${bar} ${String(Math.floor(share * 100)).padStart(3)}% ${label}`;
    if (performance.now() >= this.due) this.draw();
  }

  /** Makes way for other output, until the next update. */
  clear(): void {
    if (this.isShown) this.terminal.write(CLEAR_LINE);
    this.isShown = false;
  }

  close(): void {
    clearTimeout(this.timer);
    this.clear();
  }

  private draw(): void {
    if (!this.terminal.isTTY) return;
    this.terminal.write(CLEAR_LINE + this.line.slice(0, (this.terminal.columns || 80) - 1));
    this.isShown = true;
  }
}
