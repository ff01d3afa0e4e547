import { EXECUTOR_ENVIRONMENT, KEY_VARIABLE, TOKEN_VARIABLE } from '../../../core/model/setup.ts';
import { listOf } from '../../../core/model/words.ts';
import {
  exposing,
  type InstallationFacts,
  mendedByInit,
  OR_SEPARATE,
  problem,
  type SetupCheck,
  warning,
} from './diagnosis.ts';

/** Any job on any protected ref can name the executor's environment, and then gets its variables. */
export const protectedRefs: SetupCheck<InstallationFacts> = {
  name: 'protected_refs',
  *faults({ home }) {
    for (const { kind, name, openTo, alsoOpenTo } of home.rules) {
      const what = `can write the protected ${kind} ${name} in ${home.path}, where a job can read the executor's token and key`;
      const fix = `Allow only Maintainers in that rule, under Settings > Repository. ${OR_SEPARATE}`;
      if (openTo.length > 0) yield exposing(`${listOf(openTo)} ${what}`, fix);
      if (alsoOpenTo.length > 0)
        yield warning(`${listOf(alsoOpenTo)} ${what}`, `Check that only Maintainers are behind it. ${OR_SEPARATE}`);
    }
  },
  passed: ({ home }) => `only Maintainers write the protected branches and tags of ${home.path}`,
};

/** Any Developer may make a project of the control project's name, and is then its Maintainer. */
export const controlMembers: SetupCheck<InstallationFacts> = {
  name: 'control_members',
  *faults({ outsiders = [], home, group, token }) {
    if (outsiders.length === 0) return;
    const message = `${listOf(outsiders)} can read the executor's token in ${home.path}, and so act as a Maintainer of all of ${group}`;
    const fix = 'Lower that role, under Manage > Members, or give the same role in the group.';
    yield token.state === 'missing' ? exposing(message, fix) : warning(message, fix);
  },
  passed: ({ group }) => `only Maintainers of ${group} maintain its control project`,
};

/** They outrank all others, and code in a Maintainer's pipeline can start the executor's with its job token. */
export const pipelineVariables: SetupCheck<InstallationFacts> = {
  name: 'pipeline_variables',
  *faults({ home, schedules, pipelineVariableUses }) {
    if (home.pipelineVariablesRole === 'no_one_allowed') return;
    const message = `${home.path} accepts pipeline variables, with which a caller can run its own code in the executor's job`;
    const uses = [
      ...pipelineVariableUses,
      ...schedules.filter(({ hasVariables }) => hasVariables).map(({ description }) => `the schedule "${description}"`),
    ];
    if (home.pipelineVariablesRole === undefined)
      yield exposing(message, 'Upgrade GitLab: this release cannot refuse them.');
    else if (uses.length > 0)
      yield exposing(
        `${message}, and needs them for ${listOf(uses)}`,
        `Change those to inputs, and run \`permit init\` again. ${OR_SEPARATE}`,
      );
    else {
      const summary =
        'Refuse pipeline variables in the whole project, from triggers and manual runs too. Only an Owner can undo this';
      yield mendedByInit(message, { type: 'refuse_pipeline_variables', project: home.path, summary });
    }
  },
  passed: () => 'pipeline variables are refused',
};

export const jobTokenPushes: SetupCheck<InstallationFacts> = {
  name: 'job_token_pushes',
  *faults({ project, home }) {
    const cause = (path: string): string =>
      `job tokens may push to ${path}, so code in a Maintainer's pipeline can rewrite`;
    const fix = 'Turn off "Allow Git push requests to the repository", under Settings > CI/CD > Job token permissions.';
    if (home.jobTokenPushes) yield exposing(`${cause(home.path)} the executor`, `${fix} ${OR_SEPARATE}`);
    if (project.id !== home.id && project.jobTokenPushes) yield warning(`${cause(project.path)} the policy`, fix);
  },
  passed: () => 'job tokens may not push',
};

export const variableScopes: SetupCheck<InstallationFacts> = {
  name: 'variables',
  *faults({ variables, leftBehind, project, home }) {
    for (const key of leftBehind)
      yield problem(
        `${project.path} still holds ${key}, though the executor runs in ${home.path}`,
        "Delete it there, with the old executor's schedule and webhook, and revoke the token or retire the key that it held.",
      );
    for (const { key, scope, protected: isProtected, masked } of variables) {
      const lacks = [
        ...(isProtected ? [] : ['is not protected']),
        ...(scope === EXECUTOR_ENVIRONMENT ? [] : [`has the environment scope ${scope}`]),
      ];
      const where = 'under Settings > CI/CD > Variables';
      if (lacks.length > 0)
        yield exposing(
          `${key} ${lacks.join(' and ')}, so other jobs have been given its secret`,
          `Delete it ${where}, revoke the token or retire the key that it held, and run \`permit init\`.`,
        );
      else if (!masked) yield warning(`${key} is not masked`, `Mask it, ${where}.`);
    }
  },
  passed: ({ key, token }) =>
    key.state === 'missing' || token.state === 'missing'
      ? undefined
      : `${TOKEN_VARIABLE} and ${KEY_VARIABLE} are protected, masked and scoped to ${EXECUTOR_ENVIRONMENT}`,
};
