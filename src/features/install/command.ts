import type { Command } from '@commander-js/extra-typings';
import { PermitError } from '../../core/model/errors.ts';
import { ExitCode } from '../../core/model/exit-codes.ts';
import type { GroupInitReport, InitReport, SettingChange, SetupFinding } from '../../core/model/setup.ts';
import { plain } from '../../core/render/plain.ts';
import { groupOption, printForGroup } from '../../io/terminal/group.ts';
import { print, printAside, printJson, useColour } from '../../io/terminal/output.ts';

const PROJECT = "the project's URL or path (default: the repository's origin)";
const REPO = 'the checkout (default: the current directory)';

const INIT_HELP = `
Without GITLAB_TOKEN it only writes files. With a Maintainer's (api scope) it also sets up the executor.
Set PERMIT_TOKEN to give the executor a token of your choice in place of a new service account.

Exit: 0 done, 2 a problem is left, 3 the plan was not confirmed, 1 wrong call, 5 failure.`;

export function addSetup(program: Command): void {
  program
    .command('init')
    .description('set a project up: the policy, AGENTS.md, the verifier job and the executor; run it again to upgrade')
    .argument('[project]', PROJECT)
    .option('--repo <dir>', REPO)
    .option('--executor-project <path>', 'run the executor, and keep its secrets, in this other project')
    .option('--mcp', 'add `permit mcp` to the MCP servers of GitLab Duo')
    .option('-y, --yes', "change the project's settings without asking")
    .option('--dry-run', 'show the plan and change nothing')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', INIT_HELP)
    .addOption(
      groupOption("set up one control project for this whole group; takes an Owner's token").conflicts([
        'repo',
        'executorProject',
        'mcp',
      ]),
    )
    .action(async (project, { json, yes, group, ...options }) => {
      const confirm = yes ? async (): Promise<boolean> => true : askOnTerminal;
      if (group !== undefined) {
        if (project !== undefined)
          throw new PermitError('USAGE', "With --group, name no project: it joins by a line in the group's policy.");
        const whole = await (await import('./group/init.ts')).initGroup({ group, confirm, dryRun: options.dryRun });
        if (json) printJson(whole);
        else print((await import('./render/reports.ts')).renderGroupInit(whole, useColour()));
        process.exitCode = initExitCode(whole);
        return;
      }
      const { init } = await import('./init.ts');
      const report = await init({ project, ...options, confirm });
      if (json) printJson(report);
      else print((await import('./render/reports.ts')).renderInit(report, useColour()));
      process.exitCode = initExitCode(report);
    });

  program
    .command('doctor')
    .description('check the set-up and what keeps it safe, and print the fix for each fault; writes nothing')
    .argument('[project]', PROJECT)
    .option('--repo <dir>', REPO)
    .option('--json', 'print the findings as JSON')
    .addHelpText(
      'after',
      "\nGitLab's settings need GITLAB_TOKEN: a Maintainer's.\n\nExit: 0 nothing but warnings, 2 a problem, 3 something could not be checked, 1 wrong call, 5 failure.",
    )
    .addOption(groupOption())
    .action(async (project, { json, group, ...options }) => {
      if (group !== undefined) {
        const whole = await (await import('./group/doctor.ts')).doctorGroup({ group, url: project, ...options });
        const { renderGroupDoctor } = await import('./render/reports.ts');
        process.exitCode = doctorExitCode([whole, ...whole.projects].flatMap(({ findings }) => findings));
        return printForGroup(whole, () => renderGroupDoctor(whole, useColour()), json);
      }
      const report = await (await import('./doctor.ts')).doctor({ project, ...options });
      if (json) printJson(report);
      else print((await import('./render/reports.ts')).renderDoctor(report, useColour()));
      process.exitCode = doctorExitCode(report.findings);
    });

  program
    .command('check-pages')
    .description("exit 2 unless the dashboard can be published without replacing a project's own Pages site")
    .argument('[project]', "the gated project's URL or path (default: CI_PROJECT_PATH)")
    .option('--json', 'print JSON')
    .action(async (project, { json }) => {
      const check = await (await import('./check-pages.ts')).checkPages({ project });
      if (json) printJson(check);
      else
        print(
          `${check.publish ? 'The dashboard may be published' : 'The dashboard stays an artifact'}: ${plain(check.reason)}.`,
        );
      process.exitCode = check.publish ? ExitCode.ok : ExitCode.failed;
    });
}

function doctorExitCode(findings: readonly SetupFinding[]): ExitCode {
  if (findings.some(({ status }) => status === 'problem')) return ExitCode.failed;
  return findings.some(({ status }) => status === 'unknown') ? ExitCode.unsure : ExitCode.ok;
}

function initExitCode({ dryRun, settings, findings }: InitReport | GroupInitReport): ExitCode {
  if (settings.some(({ state }) => state === 'failed')) return ExitCode.broken;
  if (findings.some(({ status }) => status === 'problem')) return ExitCode.failed;
  return !dryRun && settings.some(({ state }) => state === 'planned') ? ExitCode.unsure : ExitCode.ok;
}

/** On standard error, so that --json stays JSON. Ctrl-C and Ctrl-D are a no. */
async function askOnTerminal(changes: readonly SettingChange[]): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const { renderPlan } = await import('./render/reports.ts');
  const terminal = (await import('node:readline')).createInterface({ input: process.stdin, output: process.stderr });
  printAside(renderPlan(changes));
  const answer = await new Promise<string>((resolve) =>
    terminal.on('close', () => resolve('')).question('Go ahead? [y/N] ', resolve),
  );
  terminal.close();
  process.stderr.write('\n');
  return /^y(es)?$/i.test(answer.trim());
}
