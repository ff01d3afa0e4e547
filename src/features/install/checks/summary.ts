import { DUO_MCP_PATH, type InitReport } from '../../../core/model/setup.ts';
import { categorizer, categoryNames, ceilingOf } from '../../../core/policy/categories.ts';
import type { Policy } from '../../../core/policy/schema.ts';

export function sensitiveFiles(policy: Policy, paths: readonly string[]): InitReport['sensitive'] {
  const categoryOf = categorizer(policy);
  const sorted = paths.toSorted();
  return categoryNames(policy)
    .map((category) => ({ category, ceiling: ceilingOf(policy, category) }))
    .filter(({ ceiling }) => ceiling !== 'hands_off')
    .map((entry) => ({ ...entry, paths: sorted.filter((path) => categoryOf(path) === entry.category) }));
}

export function nextSteps(
  { dryRun, files, settings, findings }: Omit<InitReport, 'next'>,
  policy: Policy,
  paths: readonly string[],
): string[] {
  const changed = files.filter(({ change }) => change !== 'unchanged').map(({ path }) => path);
  if (dryRun)
    return changed.length + settings.length > 0 ? ['Nothing was changed. Run this without --dry-run to do it.'] : [];
  const states = settings.map(({ state }) => state);
  const isFirstRun = files.some(({ change }) => change === 'created');
  const steps: [when: boolean, step: string][] = [
    [states.includes('failed'), 'Run `permit init` again once that failure is mended. It does only what is missing.'],
    [
      states.includes('planned') && !states.includes('failed'),
      'No setting was changed. To make those changes, run `permit init --yes`.',
    ],
    [findings.some(({ status }) => status === 'problem'), 'Mend the problems above, and run `permit init` again.'],
    [isFirstRun && policy.trust.flowAccounts.length === 0, 'With GitLab Duo: run `permit catalog install`.'],
    [
      isFirstRun && !paths.includes(DUO_MCP_PATH),
      'To let Duo in an editor check its claims as it works: run `permit init --mcp`.',
    ],
    [changed.length > 0, `Read ${changed.join(', ')}, and commit to the default branch. Then run \`permit doctor\`.`],
  ];
  return steps.filter(([when]) => when).map(([, step]) => step);
}
