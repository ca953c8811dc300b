import type { BenchMap } from './maps/bench-map.js';

/** A program that speaks the Grid-based Path Planning Competition's protocol, or one of `fleets/solvers.ts`. */
export interface Peer {
  readonly name: string;
  readonly program: string;
}

export interface Setup {
  /** The Moving AI maps of the command line, or generated ones. */
  readonly maps: readonly BenchMap[];
  /** The command line's other maps, or the samples. Their pairs are drawn at random. */
  readonly otherMaps: readonly BenchMap[];
  readonly peers: readonly Peer[];
  /** The peers that plan for many agents, and the folder with their maps. */
  readonly solvers: readonly Peer[];
  readonly mapf?: string;
  /** An empty folder, removed at the end. */
  readonly scratch: string;
  /** Says what is being measured, on stderr. */
  progress(message: string): void;
}

/** Cells by column heading. `null` is a figure that could not be had. */
export type Row = Readonly<Record<string, string | number | null>>;

/** A figure that pathbake aims to keep above or below a bound. */
export type Target = { readonly what: string; readonly measured: number } & (
  | { readonly atLeast: number }
  | { readonly atMost: number }
);

export interface Findings {
  readonly rows: readonly Row[];
  readonly targets: readonly Target[];
}

/** One table of the benchmark. It throws when an answer is wrong; a missed target is only reported. */
export interface Section {
  /** For `--only`. */
  readonly name: string;
  readonly title: string;
  /** What is measured and how, in Markdown. It is printed above the rows. */
  readonly method: string;
  /** It takes so long that it runs only when `--only` names it. */
  readonly isOnRequest?: boolean;
  run(setup: Setup): Promise<Findings>;
}

/** A section that has been run. */
export interface Result extends Findings, Pick<Section, 'name' | 'title' | 'method'> {
  readonly machine: string;
}
