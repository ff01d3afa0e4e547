import { nameMatcher } from '../../../core/formats/globs.ts';
import { GROUP_BRANCH } from '../../../core/group/state.ts';
import { LEDGER_BRANCH } from '../../../core/ledger/layout.ts';
import { INBOX_PREFIX } from '../../../core/model/inbox.ts';
import { EXECUTOR_BRANCH } from '../../../core/model/setup.ts';
import { listOf } from '../../../core/model/words.ts';
import type { RefRule, Site } from '../installation.ts';
import {
  type Diagnosis,
  exposing,
  type InstallationFacts,
  mendedByInit,
  problem,
  type SetupCheck,
  warning,
} from './diagnosis.ts';

const BRANCH_RULES = 'Settings > Repository > Protected branches';

function rulesFor({ rules }: Site, branch: string): RefRule[] {
  return rules.filter(({ kind, name }) => kind === 'branch' && nameMatcher([name])(branch));
}

function admits(allowed: RefRule['push'], { token }: InstallationFacts): boolean {
  return allowed === true || (token.state === 'valid' && allowed.includes(token.id));
}

/** Where several rules cover a branch, the most permissive one wins. */
function* protection(site: Site, branch: string): Generator<Diagnosis> {
  const rules = rulesFor(site, branch);
  if (rules.length === 0) {
    const summary = `Protect ${branch}: only Maintainers push, and nobody by force`;
    yield mendedByInit(`${branch} is not protected in ${site.path}`, {
      type: 'protect_branch',
      project: site.path,
      branch,
      summary,
    });
  }
  for (const { name, openTo, forcePush } of rules) {
    const where = `the rule ${name} in ${site.path}, under ${BRANCH_RULES}`;
    if (openTo.length > 0)
      yield problem(`${listOf(openTo)} can write ${branch}`, `Allow only Maintainers in ${where}.`);
    if (forcePush) yield problem(`${branch} can be pushed by force`, `Turn force push off in ${where}.`);
  }
}

export const ledgerBranch: SetupCheck<InstallationFacts> = {
  name: 'ledger_branch',
  *faults(facts) {
    yield* protection(facts.ledger, LEDGER_BRANCH);
    const rules = rulesFor(facts.ledger, LEDGER_BRANCH);
    if (rules.length > 0 && !rules.some(({ push }) => admits(push, facts)))
      yield problem(
        `the executor may not push to ${LEDGER_BRANCH}`,
        `Let Maintainers push to it, under ${BRANCH_RULES}.`,
      );
  },
  passed: () => `${LEDGER_BRANCH} is protected`,
};

/** The one holds every project's policy, and the other the group's freeze and false claims. */
export const controlBranches: SetupCheck<InstallationFacts> = {
  name: 'control_branches',
  *faults({ home }) {
    yield* protection(home, home.defaultBranch);
    yield* protection(home, GROUP_BRANCH);
  },
  passed: ({ home }) => `${home.defaultBranch} and ${GROUP_BRANCH} are protected in ${home.path}`,
};

export const executorBranch: SetupCheck<InstallationFacts> = {
  name: 'executor_branch',
  *faults({ executorBranches, project }) {
    for (const { site, exists, outdated, serves = project.id } of executorBranches) {
      if (serves !== project.id && site.id !== project.id) {
        yield exposing(
          `${site.path} already runs the executor of project ${serves}`,
          'Name another project under `executor.project` in the policy: each runs one executor.',
        );
        continue;
      }
      yield* protection(site, EXECUTOR_BRANCH);
      const push = (summary: string) => ({ type: 'push_executor', project: site.path, summary }) as const;
      if (!exists)
        yield mendedByInit(
          `${site.path} has no branch ${EXECUTOR_BRANCH}`,
          push(`Push ${EXECUTOR_BRANCH}, with ${listOf(outdated, 4)}`),
        );
      else if (rulesFor(site, EXECUTOR_BRANCH).length === 0)
        yield mendedByInit(
          `any Developer may have changed ${EXECUTOR_BRANCH}`,
          push(`Replace all that is on ${EXECUTOR_BRANCH}`),
        );
      else if (outdated.length > 0)
        yield mendedByInit(
          `${EXECUTOR_BRANCH} in ${site.path} differs from this package and the policy, in ${listOf(outdated, 4)}`,
          push(`Update ${listOf(outdated, 4)} on ${EXECUTOR_BRANCH}`),
          'warning',
        );
    }
  },
  passed: () => `${EXECUTOR_BRANCH} is protected and holds this package's bundle`,
};

export const defaultBranch: SetupCheck<InstallationFacts> = {
  name: 'default_branch',
  *faults(facts) {
    const { project, home } = facts;
    const name = project.defaultBranch;
    const rules = rulesFor(project, name);
    const fix = `Allow only Maintainers to push and merge to ${name}, under ${BRANCH_RULES}.`;
    if (rules.length === 0)
      yield problem(`${name} is not protected, so an agent can push to it and change the policy`, fix);
    else if (!rules.some(({ push, merge }) => admits(push, facts) || admits(merge, facts)))
      yield problem(`the executor may not merge into ${name}`, `Let Maintainers merge into it, under ${BRANCH_RULES}.`);
    const openTo = [...new Set(rules.flatMap((rule) => rule.openTo))];
    // Where the executor runs in this project, the same rule is reported as exposing its secrets.
    if (openTo.length > 0 && home.id !== project.id)
      yield warning(`${listOf(openTo)} can write ${name}, so an agent with that role can merge without the gate`, fix);
  },
  passed: ({ project }) => `the executor may merge into ${project.defaultBranch}`,
};

export const inbox: SetupCheck<InstallationFacts> = {
  name: 'inbox',
  *faults({ project }) {
    const isInside = ({ kind, name }: RefRule): boolean => kind === 'branch' && name.startsWith(INBOX_PREFIX);
    for (const { name } of new Set([...rulesFor(project, `${INBOX_PREFIX}entry`), ...project.rules.filter(isInside)]))
      yield problem(
        `the rule ${name} protects ${INBOX_PREFIX}*, where flows push and the executor deletes`,
        `Narrow that rule, under ${BRANCH_RULES}. Do not open it to Developers: that would hand them the protected variables.`,
      );
  },
  passed: () => `${INBOX_PREFIX}* is not protected`,
};

export const pushRules: SetupCheck<InstallationFacts> = {
  name: 'push_rules',
  *faults({ project, home, ledger }) {
    for (const { path, pushRules: rules } of new Map([project, home, ledger].map((site) => [site.id, site])).values())
      if (rules.length > 0)
        yield warning(
          `the push rules of ${path} may refuse the unsigned commits on permit/ branches: ${listOf(rules, 8)}`,
          'Relax them, under Settings > Repository > Push rules. For a rule on committers, set GIT_COMMITTER_NAME and GIT_COMMITTER_EMAIL for the executor.',
        );
  },
  passed: () => undefined,
};
