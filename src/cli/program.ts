import { Command } from '@commander-js/extra-typings';
import manifest from '../../package.json' with { type: 'json' };
import { plainLines } from '../core/render/plain.ts';
import { addAfterMerge } from '../features/after-merge/command.ts';
import { addDashboard } from '../features/dashboard/command.ts';
import { addMerge } from '../features/executor/command.ts';
import { addCatalog } from '../features/install/ai-catalog/command.ts';
import { addSetup } from '../features/install/command.ts';
import { addLedger } from '../features/ledger/command.ts';
import { addReplay } from '../features/replay/command.ts';
import { addVerify } from '../features/verify/command.ts';
import { addInspect } from '../features/verify/inspect/command.ts';
import { addMcp } from './mcp-command.ts';

/** Each command imports its work only when it runs, which keeps start-up near Node's own. */
export async function createProgram(args: readonly string[]): Promise<Command> {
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
  // The registry brings zod and the claims with it.
  if (args.includes('verdict')) await (await import('../features/verdict/command.ts')).addVerdictCommands(verdict);
  return program;
}
