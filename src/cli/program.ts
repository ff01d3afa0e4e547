import { Command } from '@commander-js/extra-typings';
import manifest from '../../package.json' with { type: 'json' };
import { plainLines } from '../render/plain.ts';
import { addAfterMerge } from './commands/after-merge.ts';
import { addCatalog } from './commands/catalog.ts';
import { addDashboard } from './commands/dashboard.ts';
import { addInspect } from './commands/inspect.ts';
import { addLedger } from './commands/ledger.ts';
import { addMcp } from './commands/mcp.ts';
import { addMerge } from './commands/merge.ts';
import { addReplay } from './commands/replay.ts';
import { addSetup } from './commands/setup.ts';
import { addVerdictApi } from './commands/verdict-api.ts';
import { addVerdictI18n } from './commands/verdict-i18n.ts';
import { addVerdictJobs } from './commands/verdict-jobs.ts';
import { addVerdictMeasured } from './commands/verdict-measured.ts';
import { addVerdictUpgrade } from './commands/verdict-upgrade.ts';
import { addVerify } from './commands/verify.ts';

/** Each command imports its work only when it runs, which keeps start-up near Node's own. */
export function createProgram(): Command {
  const program = new Command('permit')
    .description("Checks an agent's claims against the evidence of the exact commit.")
    .version(manifest.version)
    .configureOutput({ outputError: (text, write) => write(plainLines(text)) })
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see the usage.');

  for (const add of [
    addSetup,
    addVerify,
    addInspect,
    addLedger,
    addMerge,
    addDashboard,
    addCatalog,
    addMcp,
    addAfterMerge,
    addReplay,
  ])
    add(program);

  const verdict = program.command('verdict').description('run one verifier and end with its VERDICT line');
  for (const add of [addVerdictMeasured, addVerdictUpgrade, addVerdictApi, addVerdictI18n, addVerdictJobs])
    add(verdict);
  return program;
}
