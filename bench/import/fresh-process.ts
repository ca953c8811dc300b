import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** Runs a program of the benchmark, so that the peak of memory is its own, and gives the JSON that it prints. */
export async function inFreshProcess<Result>(program: URL, paths: readonly string[]): Promise<Result> {
  // A child starts with its parent's peak of memory, so a small shell stands between the two.
  const command = [process.execPath, fileURLToPath(program), ...paths];
  const { stdout } = await promisify(execFile)('sh', ['-c', '"$@"; exit $?', 'sh', ...command]);
  return JSON.parse(stdout);
}
