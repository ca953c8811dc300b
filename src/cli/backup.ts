import { Command } from 'commander';
import { settingsFrom } from '../settings/settings.js';
import { printCopyReport } from './copy-report.js';

export function backupCommand(): Command {
  return new Command('backup')
    .summary('copy the store to a folder, while the service runs')
    .description(
      'Copy every map, as it is at one moment, to a new data folder. The service may keep running.\n' +
        'To restore, serve that folder with --data, or `pathbake copy` it to PostgreSQL.',
    )
    .requiredOption('--out <dir>', 'the folder to write')
    .option('--data <dir>', 'the data folder to back up (default: PATHBAKE_DATABASE_URL, PATHBAKE_DATA or ./data)')
    .action(async ({ out, data }: { out: string; data?: string }): Promise<void> => {
      const { backUp } = await import('../store/copy-store.js');
      const { PATHBAKE_DATA, PATHBAKE_DATABASE_URL } = process.env;
      const source = data ? { dataDir: data } : settingsFrom({ PATHBAKE_DATA, PATHBAKE_DATABASE_URL });
      printCopyReport(await backUp(source, out), out);
    });
}
