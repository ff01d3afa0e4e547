import type { Command } from '@commander-js/extra-typings';

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description('check the claims of a local change or a GitLab merge request; writes nothing')
    .argument('[mr-url]', 'a merge request; reads GITLAB_HOST and GITLAB_TOKEN')
    .option('--repo <dir>', 'the local repository (default: the current directory)')
    .option('--base <rev>', 'compare from the merge base with this revision (default: the default branch)')
    .option('--head <rev>', 'the revision to judge (default: the working tree)')
    .option(
      '--claims <file>',
      "a description with a Claims section or plain statements, or - for standard input (default: the branch's commit messages)",
    )
    .option('--reports <path>', "the head's test, coverage, lint and security reports: a file or a folder")
    .option('--base-reports <path>', "the base's reports")
    .option('--policy <file>', "a policy to use in place of the default branch's or the built-in one")
    .option('--json', 'print the verification as JSON')
    .addHelpText(
      'after',
      '\nExit: 0 all verified, 2 blocked, 3 waiting or not all verified, 6 a guard fired, 1 wrong call, 5 failure.',
    )
    .action(async (url, options) => (await import('./run.ts')).runVerify(url, options));

  program
    .command('claims')
    .description('print the Claims section that is true of a local change, ready to paste; writes nothing')
    .option('--repo <dir>', 'the local repository (default: the current directory)')
    .option('--base <rev>', 'compare from the merge base with this revision (default: the default branch)')
    .option('--head <rev>', 'the revision to judge (default: the working tree)')
    .option('--reports <path>', "the head's test, coverage, lint and security reports: a file or a folder")
    .option('--base-reports <path>', "the base's reports")
    .option('--policy <file>', "a policy to use in place of the default branch's or the built-in one")
    .option('--json', 'print the section, and the verdict on each claim, as JSON')
    .addHelpText('after', '\nExit: 0 a section was printed, 3 no claim holds, 1 wrong call, 5 failure.')
    .action(async (options) => (await import('./run.ts')).runClaims(options));
}
