#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { Refusal } from '../base/refusal.js';
import { VERSION } from '../base/version.js';
import { backupCommand } from './backup.js';
import { bakeCommand } from './bake.js';
import { copyCommand } from './copy.js';
import { routeCommand } from './route.js';
import { serveCommand } from './serve.js';

const FAILED = 1;
const MISUSED = 2;

const program = new Command('pathbake')
  .description('Bake maps into grids, and find cheapest routes on them.')
  .version(VERSION)
  .showHelpAfterError('Add --help for the options.')
  .exitOverride();

const commands = [serveCommand(), bakeCommand(), routeCommand(), backupCommand(), copyCommand()];
for (const command of commands) program.addCommand(command.copyInheritedSettings(program));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : MISUSED;
  } else {
    // A refusal, or the system's word on a file or a port, says all there is to say. Anything else is a bug.
    const isExpected = error instanceof Refusal || (error instanceof Error && 'syscall' in error);
    console.error(isExpected ? `pathbake: ${error.message}` : error);
    process.exitCode = FAILED;
  }
}
