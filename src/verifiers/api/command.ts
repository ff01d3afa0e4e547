import type { Command } from '@commander-js/extra-typings';

export default function addCommand(parent: Command): void {
  parent
    .command('api')
    .description('class every change to an OpenAPI or Swagger contract as breaking, additive or cosmetic')
    .argument('[base-file]', 'the contract before the change')
    .argument('[head-file]', 'the contract after it')
    .option('--repo <dir>', 'the repository (default: the current directory)')
    .option('--base <rev>', 'judge what changed since this revision (default: the default branch)')
    .option('--head <rev>', 'the end of the change (default: the working tree)')
    .option('--out <file>', 'write the verdict with every change to this file')
    .option('--json', 'print only the verdict, as JSON')
    .action(async (baseFile, headFile, options) => {
      const [{ emitVerdict }, { verdictApi }] = await Promise.all([import('../emit-verdict.ts'), import('./run.ts')]);
      await emitVerdict('api', options, (context) => verdictApi({ ...options, baseFile, headFile }, context));
    });
}
