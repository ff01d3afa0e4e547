import type { Command } from '@commander-js/extra-typings';

export default function addCommand(parent: Command): void {
  parent
    .command('i18n')
    .description('check a translation against its source, or what a change made worse in any catalog')
    .argument('[source]', 'the catalog in the source language')
    .argument('[target]', 'its translation')
    .option('--locale <locale>', "the target's locale (default: from its path or header)")
    .option('--repo <dir>', 'the repository (default: the current directory)')
    .option('--base <rev>', 'judge what changed since this revision (default: the default branch)')
    .option('--head <rev>', 'the end of the change (default: the working tree)')
    .option('--out <file>', 'write the verdict with every finding to this file')
    .option('--json', 'print only the verdict, as JSON')
    .action(async (source, target, options) => {
      const [{ emitVerdict }, { verdictI18n }] = await Promise.all([import('../emit-verdict.ts'), import('./run.ts')]);
      await emitVerdict('i18n', options, (context) => verdictI18n({ ...options, source, target }, context));
    });
}
