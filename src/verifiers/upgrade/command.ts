import type { Command } from '@commander-js/extra-typings';

export default function addCommand(parent: Command): void {
  parent
    .command('upgrade')
    .description('find the lines that break with a new version of an npm dependency')
    .argument('[package]', 'the one package to judge (default: every changed dependency)')
    .option('--from <version>', 'the exact version that the code was written for')
    .option('--to <version>', 'the exact version to judge')
    .option('--outdated', 'judge each outdated direct dependency against its latest version')
    .option('--repo <dir>', 'the project (default: the current directory)')
    .option('--base <rev>', 'compare with the merge base of this revision (default: the default branch)')
    .option('--head <rev>', 'the revision to judge (default: the working tree)')
    .option('--node <range>', 'the Node versions to support (default: engines.node, .nvmrc, the running Node)')
    .option('--exclude <glob>', 'leave out these files; repeat for more', (glob, globs?: string[]) => [
      ...(globs ?? []),
      glob,
    ])
    .option('--max-packages <n>', 'the most packages to compare (default: 25)', Number)
    .option('--out <file>', 'write the verdict, with nothing cut, to this file')
    .option('--json', 'print only the verdict, as JSON')
    .action(async (name, options) => {
      const [{ verdictUpgrade }, { emitVerdict }] = await Promise.all([
        import('./run.ts'),
        import('../emit-verdict.ts'),
      ]);
      await emitVerdict('upgrade', options, (context) => verdictUpgrade({ ...options, package: name }, context));
    });
}
