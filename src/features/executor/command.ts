import type { Command } from '@commander-js/extra-typings';
import { PermitError } from '../../core/model/errors.ts';
import { ExitCode } from '../../core/model/exit-codes.ts';
import { plainJson } from '../../core/render/plain.ts';
import { wholeNumber } from '../../io/terminal/arguments.ts';
import { groupOption } from '../../io/terminal/group.ts';
import { fail, print, printJson, useColour } from '../../io/terminal/output.ts';
import type { OrderReport } from './orders.ts';

const PROJECT = "the project's URL or path (default: CI_PROJECT_PATH)";

export function addMerge(program: Command): void {
  program
    .command('merge')
    .description('run the executor: verify open merge requests, write the ledger, merge what is allowed')
    .argument('[project]', PROJECT)
    .option('--dry-run', 'show what would be done; needs no signing key')
    .option('--all', 'visit every open merge request, changed or not')
    .option('--linger <duration>', 'keep going for up to this long while a candidate waits for its pipeline')
    .option('--watch', 'keep going until stopped')
    .option('--interval <duration>', 'the pause between sweeps (default: 15s)')
    .option('--json', 'print each sweep as one line of JSON')
    .addOption(groupOption())
    .option('--shard <i/n>', "with --group: only this job's share of the projects, such as 2/4")
    .action(async (project, { group, ...options }) => {
      if (group !== undefined)
        return (await import('./group/command.ts')).mergeGroupCommand({ group, project, ...options });
      if (options.shard !== undefined)
        throw new PermitError('USAGE', '--shard shares out the projects of a group. Add --group PATH.');
      const { runExecutor } = await import('./run.ts');
      const { renderSweep } = await import('./render/sweep.ts');
      const { withRunContext } = await import('../../io/terminal/run-context.ts');
      let sweeps = 0;
      const last = await withRunContext(({ signal }) =>
        runExecutor(
          { project, ...options },
          {
            signal,
            onError: fail,
            onSweep(report) {
              const isNews =
                sweeps++ === 0 || report.actions.length + report.warnings.length + report.failures.length > 0;
              if (isNews) print(options.json ? plainJson(report) : renderSweep(report, useColour()));
            },
          },
        ),
      );
      if (!last && !options.json) print("Woken by the executor's own change. Nothing to do.");
      process.exitCode = last?.failures.length ? ExitCode.broken : ExitCode.ok;
    });

  order(program.command('revoke').argument('<agent>', "the agent's name in the policy"))
    .description('return an agent to assisted')
    .option('--category <names...>', 'only in these categories')
    .action(async (agent, { category, ...options }) =>
      emit(await (await orders()).revoke(agent, { ...options, categories: category }), options),
    );

  order(program.command('pardon'))
    .description('withdraw a wrong contradiction, revert, breakage, rejection or revocation')
    .option('--mr <number>', "all of this merge request's contradictions", wholeNumber)
    .option('--record <seq>', 'this record; may be repeated', (text, earlier: number[] = []) => [
      ...earlier,
      wholeNumber(text),
    ])
    .action(async ({ record, ...options }) =>
      emit(await (await orders()).pardon({ ...options, records: record }), options),
    );

  order(program.command('freeze'))
    .description('stop all merging by the executor')
    .option('--lift', 'end the freeze')
    .addOption(groupOption('in every project of this group'))
    .action(async ({ group, ...options }) =>
      group === undefined
        ? emit(await (await orders()).freeze(options), options)
        : (await import('./group/command.ts')).freezeGroupCommand({ group, ...options }),
    );
}

type OrderCommand<Args extends unknown[]> = Command<
  Args,
  { project?: string; reason: string; dryRun?: true; json?: true }
>;

function order<Args extends unknown[]>(command: Command<Args>): OrderCommand<Args> {
  return command
    .option('--project <project>', PROJECT)
    .requiredOption('--reason <text>', 'why, for the ledger')
    .option('--dry-run', 'check the order and send nothing')
    .option('--json', 'print the order as JSON');
}

function orders(): Promise<typeof import('./orders.ts')> {
  return import('./orders.ts');
}

function emit(report: OrderReport, { json }: { json?: true }): void {
  if (json) printJson(report);
  else if (!report.branch) print('The order is valid. Nothing was sent.');
  else {
    const cleared = (report.leftTrain ?? []).map((iid) => `Took !${iid} off the merge train.`);
    print([`Sent as ${report.branch}. It takes effect at the executor's next run.`, ...cleared].join('\n'));
  }
}
