import type { Command } from '@commander-js/extra-typings';
import { print, printJson } from '../../../io/terminal/output.ts';

export function addInspect(parent: Command): void {
  parent
    .command('inspect')
    .description('show what is read from one report, manifest or lockfile')
    .argument('<file>', 'a report, known by its content, or a manifest or lockfile, known by its name')
    .option('--as <name>', 'the name that the file has in a repository, such as package.json')
    .option('--json', 'print JSON')
    .action(async (file, { as, json }) => {
      const { inspect } = await import('./inspect.ts');
      const { renderInspection } = await import('./render.ts');
      const inspection = await inspect({ file, as });
      if (json) printJson({ schema: 'permit-inspection/1', ...inspection });
      else print(renderInspection(inspection));
    });
}
