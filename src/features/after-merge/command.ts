import type { Command } from '@commander-js/extra-typings';
import { ExitCode } from '../../core/model/exit-codes.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { print, printAside, printJson } from '../../io/terminal/output.ts';
import type { DeployedReport, MonitorReport } from './model/production.ts';

const PROJECT = "the project's URL or path (default: CI_PROJECT_PATH)";
const DRY_RUN = 'look, and show what would be done; needs no signing key';

export function addAfterMerge(program: Command): void {
  program
    .command('deployed')
    .description('wait until production names the merged commit, record it, and tell the issues that the work closed')
    .argument('[project]', PROJECT)
    .option('--expected <commit>', 'exit 2 unless this commit or tag goes live; also records a rollback')
    .option('--wait <duration>', "how long to keep looking; 0s looks once (default: the policy's deployTimeout)")
    .option('--dry-run', DRY_RUN)
    .option('--json', 'print JSON')
    .action(async (project, options) => {
      const { deployed } = await import('./deployed.ts');
      await watch((context) => deployed({ project, ...options }, context), options);
    });

  program
    .command('monitor')
    .description('check production; open, follow or end its incident; exit 2 while one is open')
    .argument('[project]', PROJECT)
    .option('--dry-run', DRY_RUN)
    .option('--json', 'print JSON')
    .action(async (project, options) => {
      const { monitor } = await import('./monitor.ts');
      await watch((context) => monitor({ project, ...options }, context), options);
    });

  program
    .command('release-notes')
    .description('write release notes in Markdown from the ledger, and a GitLab release on request')
    .argument('[range]', 'FROM..TO, or TO alone for what came since the tag before it (default: HEAD)')
    .option('--project <project>', "a GitLab project's URL or path, in place of a local repository")
    .option('--repo <dir>', 'a clone that has the permit/ledger branch (default: the current directory)')
    .option('--policy <file>', "the policy (default: the default branch's)")
    .option('--publish', 'create the GitLab release of the tag TO')
    .option('--publish-new', 'create a release for each new tag, if the policy sets releaseNotes.publish')
    .option('--dry-run', 'show the releases that would be created')
    .option('--json', 'print JSON')
    .action(async (range, options) => {
      const { releaseNotes } = await import('./release-notes.ts');
      const { renderPublished } = await import('./render/release-notes.ts');
      const { damageNotice } = await import('../../core/render/table.ts');
      const report = await releaseNotes({ range, ...options });
      if (report.problems.length > 0) process.exitCode = ExitCode.failed;
      if (options.json) return printJson(report);
      for (const notes of report.notes) {
        if (notes.release) print(renderPublished(notes));
        if (!notes.release || notes.release === 'would_create') print(notes.markdown);
      }
      if (report.notes.length === 0) print('No release to publish.');
      for (const line of damageNotice(report.problems)) printAside(line);
    });
}

async function watch(
  work: (context: RunContext) => Promise<DeployedReport | MonitorReport>,
  { json }: { json?: true },
): Promise<void> {
  const { renderProduction } = await import('./render/production.ts');
  const { withRunContext } = await import('../../io/terminal/run-context.ts');
  const report = await withRunContext(work);
  if (json) printJson(report);
  else print(renderProduction(report));
  if (report.status === 'missed' || report.status === 'incident') process.exitCode = ExitCode.failed;
}
