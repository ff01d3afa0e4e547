import type { Command } from '@commander-js/extra-typings';
import { inSeconds, startingCommand } from '../running/flags.ts';

export default function addCommand(parent: Command): void {
  startingCommand(parent.command('a11y'), 'page')
    .description('run axe-core on pages of base and head, and list the new accessibility violations')
    .option('--dir <dir>', 'in place of --start: serve this built folder of each checkout')
    .option('--page <path...>', 'the pages to check (default: /)')
    .action(async ({ page: pages, ...flags }) => {
      const [{ emitVerdict }, { verdictA11y }] = await Promise.all([import('../emit-verdict.ts'), import('./run.ts')]);
      const options = { ...inSeconds(flags), pages, pictures: flags.out !== undefined };
      await emitVerdict('a11y', flags, (context) => verdictA11y(options, context));
    });
}
