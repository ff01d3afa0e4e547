import type { Command } from '@commander-js/extra-typings';
import { wholeNumber } from '../../io/terminal/arguments.ts';
import { groupOption, printForGroup } from '../../io/terminal/group.ts';
import { print, printJson } from '../../io/terminal/output.ts';

export function addDashboard(program: Command): void {
  program
    .command('dashboard')
    .description('build a static site from the ledger: levels, what waits for a person, claims and evidence')
    .argument('[project]', "a GitLab project's URL or path (default: CI_PROJECT_PATH, else a local repository)")
    .requiredOption('--out <dir>', 'where the pages go; no other file there is touched')
    .option('--repo <dir>', 'a clone that has the permit/ledger branch (default: the current directory)')
    .option('--policy <file>', "the policy (default: the default branch's)")
    .option('--expect <commit>', 'a commit that the ledger once held, to check for a rewind')
    .option('--limit <n>', 'detail the newest so many merge requests, or 0 for all (default: 2000)', wholeNumber)
    .option('--audit', 'check every signature and commit, even past 5,000 records')
    .option('--dry-run', 'show what would be written')
    .option('--json', 'print JSON')
    .addOption(groupOption())
    .action(async (url, { group, ...options }) => {
      const { dashboard } = await import('./build.ts');
      const { renderGroupSummary, renderSummary } = await import('./render/summary.ts');
      const { withRunContext } = await import('../../io/terminal/run-context.ts');
      if (group !== undefined) {
        const { groupDashboard } = await import('./group.ts');
        const all = await withRunContext((context) => groupDashboard({ group, url, ...options }, context));
        return printForGroup(all, renderGroupSummary, options.json);
      }
      const report = await withRunContext((context) => dashboard({ url, ...options }, context));
      // A damaged ledger does not fail the command: that is when the page most needs publishing.
      if (options.json) printJson(report);
      else print(renderSummary(report));
    });
}
