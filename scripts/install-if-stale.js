// Lets `npm start` and `npm test` work on a fresh clone, and after a pull that changed the lockfile.
import { execSync } from 'node:child_process';
import { isStale } from './is-stale.js';

if (isStale('node_modules/.package-lock.json', ['package-lock.json'])) {
  execSync('npm ci --include=dev --ignore-scripts', { stdio: 'inherit' });
}
