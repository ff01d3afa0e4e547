import { type Command, InvalidArgumentError } from '@commander-js/extra-typings';
import { CATALOG_ITEMS, TRIGGER_EVENTS, type TriggerEvent } from '../../../core/model/ai-catalog.ts';
import { ExitCode } from '../../../core/model/exit-codes.ts';
import { print, printJson } from '../../../io/terminal/output.ts';

const EVENTS = Object.keys(TRIGGER_EVENTS) as TriggerEvent[];

export function addCatalog(program: Command): void {
  program
    .command('flow')
    .description('work with Duo flow definitions')
    .command('lint')
    .description('find what the AI Catalog would refuse in a flow, and what it would accept and then fail to run')
    .argument('[files...]', 'flows or chat agents, or - for standard input (default: those of this package)')
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', '\nExit: 0 nothing but warnings, 2 a finding, 1 wrong call.')
    .action(async (files, { json }) => {
      const lint = await (await import('../flow-lint/run.ts')).lintFlows(files);
      if (json) printJson(lint);
      else print((await import('../flow-lint/render.ts')).renderFlowLint(lint));
      process.exitCode = lint.ok ? ExitCode.ok : ExitCode.failed;
    });

  program
    .command('catalog')
    .description("work with GitLab's AI Catalog")
    .command('install')
    .description("create or update the flows and the chat agent, enable them, and trust the flow's account")
    .argument('[project]', "the project's URL or path (default: the repository's origin)")
    .option('--repo <dir>', 'the local repository that holds the policy (default: the current directory)')
    .option('--only <items>', `some of ${CATALOG_ITEMS.join(',')}`, someOf(CATALOG_ITEMS))
    .option('--triggers <events>', `some of ${EVENTS.join(',')} (default: all)`, someOf(EVENTS))
    .option('--image <name>', 'run the steps from this image (default: they are fetched from permit/executor)')
    .option('--dry-run', 'show the plan and change nothing')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', "\nNeeds GITLAB_TOKEN: a Maintainer's, with the api scope.")
    .action(async (project, { json, ...options }) => {
      const report = await (await import('./install.ts')).installCatalog({ project, ...options });
      if (json) printJson(report);
      else print((await import('./render.ts')).renderCatalogInstall(report));
    });
}

function someOf<T extends string>(known: readonly T[]): (text: string) => T[] {
  return (text) => {
    const words = text
      .toLowerCase()
      .trim()
      .split(/\s*,\s*/);
    if (!words.every((word) => known.some((name) => name === word)))
      throw new InvalidArgumentError(`Expected some of ${known.join(',')}.`);
    return known.filter((name) => words.includes(name));
  };
}
