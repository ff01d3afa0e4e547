import type { Command } from '@commander-js/extra-typings';
import { ExitCode } from '../../core/model/exit-codes.ts';
import { wholeNumber } from '../../io/terminal/arguments.ts';
import { groupOption, printForGroup } from '../../io/terminal/group.ts';
import { print, printJson } from '../../io/terminal/output.ts';

type Reader = Command<[string | undefined], { repo?: string; policy?: string; expect?: string; json?: true }>;

export function addLedger(parent: Command): void {
  reader(parent.command('levels'))
    .description("show each agent's level in each category, and the records behind it")
    .option('--agent <name>', 'only this agent')
    .option('--all', 'list the categories with no record too, with their ceilings')
    .addOption(groupOption())
    .action(async (url, { group, ...options }) => {
      if (group !== undefined) {
        const { readGroupLevels, renderGroupLevels } = await import('./group-levels.ts');
        const report = await readGroupLevels({ group, url, ...options });
        if (report.projects.some(({ problems }) => problems.length > 0)) process.exitCode = ExitCode.failed;
        return printForGroup(report, () => renderGroupLevels(report, options.all), options.json);
      }
      const { readLevels } = await import('./levels.ts');
      const { renderLevels } = await import('./render/levels.ts');
      emit(await readLevels({ url, ...options }), (report) => renderLevels(report, options.all), options);
    });

  const ledger = parent.command('ledger').description('read, check and repair the signed record');

  reader(ledger.command('log'))
    .description('list records, newest first')
    .option('--mr <number>', 'only those about this merge request', wholeNumber)
    .option('--agent <name>', 'only those that name this agent')
    .option('--type <type>', 'only this type, such as merge')
    .option('--limit <n>', 'the newest so many, or 0 for all (default: 50)', wholeNumber)
    .action(async (url, options) => {
      const { ledgerLog } = await import('./log.ts');
      const { renderLog } = await import('./render/log.ts');
      emit(await ledgerLog({ url, ...options }), renderLog, options);
    });

  reader(ledger.command('audit'))
    .description('check every record, signature and commit; exit 2 on a problem')
    .action(async (url, options) => {
      const { ledgerAudit } = await import('./audit.ts');
      const { renderAudit } = await import('./render/audit.ts');
      const { withRunContext } = await import('../../io/terminal/run-context.ts');
      emit(await withRunContext((context) => ledgerAudit({ url, ...options }, context)), renderAudit, options);
    });

  reader(ledger.command('repair'))
    .description('push a record, signed with PERMIT_SIGNING_KEY, that sets the damage aside and keeps the history')
    .option('--reason <text>', 'why, for the record')
    .option('--start-over', 'allow a repair that keeps no record')
    .option('--dry-run', 'show what would be done; needs no key')
    .action(async (url, options) => {
      const { repairLedger } = await import('./repair.ts');
      const { renderRepair } = await import('./render/audit.ts');
      emit(await repairLedger({ url, ...options }), renderRepair, options);
    });

  ledger
    .command('keygen')
    .description('print a new signing key and its public key')
    .option('--json', 'print JSON')
    .action(async (options) => {
      const { ledgerKeygen } = await import('./keygen.ts');
      const { renderKey } = await import('./render/audit.ts');
      emit(ledgerKeygen(), renderKey, options);
    });
}

function reader(command: Command): Reader {
  return command
    .argument('[project-url]', 'a GitLab project, in place of a local repository')
    .option('--repo <dir>', 'a clone that has the permit/ledger branch (default: the current directory)')
    .option('--policy <file>', "the policy (default: the default branch's)")
    .option('--expect <commit>', 'a commit that the ledger once held, to check for a rewind')
    .option('--json', 'print JSON');
}

function emit<T extends { schema: string; problems?: unknown[] }>(
  report: T,
  render: (report: T) => string,
  { json }: { json?: boolean },
): void {
  if (json) printJson(report);
  else print(render(report));
  if (report.problems?.length) process.exitCode = ExitCode.failed;
}
