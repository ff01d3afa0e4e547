import type { Command } from '@commander-js/extra-typings';
import { ExitCode } from '../../core/model/exit-codes.ts';
import { wholeNumber } from '../../io/terminal/arguments.ts';
import { groupOption, printForGroup } from '../../io/terminal/group.ts';
import { print, printJson, useColour } from '../../io/terminal/output.ts';
import type { ReplayReport } from './model.ts';

export function addReplay(program: Command): void {
  program
    .command('replay')
    .description("show what a policy would have done with a project's past; changes nothing there and grants no level")
    .argument('[project-url]', "a GitLab project's merged merge requests, in place of a local repository's commits")
    .option('--repo <dir>', 'the local repository (default: the current directory)')
    .option('--head <rev>', 'where its history ends (default: HEAD)')
    .option('--limit <n>', 'the last so many (default: 1000 first-parent commits, or 100 merge requests)', wholeNumber)
    .option('--policy <file>', "the policy to try (default: the default branch's, else the built-in one)")
    .option('--all-authors', 'treat each author as an agent (default: only when the policy lists none)')
    .option('--assume-ci', "take required CI claims to hold where a green pipeline's reports have expired")
    .option('--no-assume-ci', 'never take them to hold, not even in a local repository, which has no CI results')
    .option('--no-outcomes', 'do not look for the changes that a later fix rewrote')
    .option('--changes', 'also list each change with its outcome')
    .option('--json', 'print JSON')
    .option('--html <dir>', 'also write a page to show your team, as index.html')
    .addOption(groupOption().conflicts('html'))
    .action(async (url, { group, html, ...options }) => {
      const site = html === undefined ? undefined : await (await import('./site.ts')).openReplaySite(html);
      const { replay } = await import('./run.ts');
      const { withRunContext } = await import('../../io/terminal/run-context.ts');
      const { renderReplay } = await import('./render/report.ts');
      const render = (report: ReplayReport): string =>
        renderReplay(report, { colour: useColour(), everyChange: options.changes, page: site?.page });
      if (group !== undefined) {
        const { renderGroupReplay, replayGroup } = await import('./group.ts');
        const all = await withRunContext((context) => replayGroup({ group, url, ...options }, context));
        return printForGroup(
          all,
          () => (url || options.changes ? all.projects.map(render) : renderGroupReplay(all)),
          options.json,
        );
      }
      const report = await withRunContext((context) => replay({ url, ...options }, context));
      await site?.write(report);
      if (options.json) printJson(report);
      else print(render(report));
      if (report.changes.length === 0 && report.unread.length > 0) process.exitCode = ExitCode.broken;
    });
}
