import { Command, Option } from 'commander';
import { invalid } from '../base/refusal.js';
import { SETTINGS } from '../settings/settings.js';
import { printCopyReport } from './copy-report.js';

export function copyCommand(): Command {
  const { dataDir, databaseUrl } = SETTINGS;
  return new Command('copy')
    .summary('copy a data folder or a backup to PostgreSQL')
    .description(
      'Copy a data folder or a backup into an empty PostgreSQL database: all of it or nothing.\n' +
        'Maps keep their revisions, zones, links, source files and indexes.',
    )
    .addOption(new Option('--data <dir>', 'the folder to copy').env(dataDir.variable).default(dataDir.standard))
    .addOption(
      new Option('--to <url>', 'the database, as postgres://…').env(databaseUrl.variable).makeOptionMandatory(),
    )
    .action(async ({ data, to }: { data: string; to: string }): Promise<void> => {
      if (!databaseUrl.reader.read(to)) throw invalid(`--to must be ${databaseUrl.reader.expects}.`);
      const { copyStore } = await import('../store/copy-store.js');
      printCopyReport(await copyStore({ dataDir: data }, { dataDir: data, databaseUrl: to }), 'PostgreSQL');
    });
}
