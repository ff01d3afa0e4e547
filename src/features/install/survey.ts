import type { Policy } from '../../core/policy/schema.ts';
import { shippedItem } from './ai-catalog/items.ts';
import { planSetup, type SetupPlan } from './checks/installation.ts';
import { EXECUTOR_COMPONENT, groupJobs, writeExecutorPipeline } from './formats/executor-pipeline.ts';
import { gatherInstallation, type InstallationInputs, type Projects, type Tokens } from './gather/installation.ts';
import type { Installation } from './installation.ts';
import { readPackageFile } from './package-files.ts';

export interface Survey extends InstallationInputs {
  installation: Installation;
  plan: SetupPlan;
  tokens: Tokens;
}

/** How the projects stand against this package and the policy. `permit doctor` reports it; `permit init` acts on it. */
export async function survey(projects: Projects, policy: Policy, givenToken?: string): Promise<Survey> {
  const gate = await shippedItem('permit');
  const inputs = { ...projects, policy, givenToken, gate, executorFiles: await executorFilesFor(projects, policy) };
  const { installation, tokens } = await gatherInstallation(inputs);
  return { ...inputs, installation, tokens, plan: planSetup({ ...installation, policy, now: Date.now() }) };
}

async function executorFilesFor(
  { project, home, group }: Projects,
  policy: Policy,
): Promise<InstallationInputs['executorFiles']> {
  const bundles = {
    'permit.mjs': await readPackageFile('dist/bundle/permit.mjs'),
    'steps.mjs': await readPackageFile('dist/bundle/steps.mjs'),
  };
  const component = await readPackageFile('templates/executor.yml');
  const { image, linger, tags } = policy.executor;
  const inputs = {
    project: home.id === project.id ? undefined : String(project.id),
    image,
    linger,
    production: !group && policy.production !== undefined,
    'release-notes': !group && policy.releaseNotes.publish,
    dashboard: policy.dashboard.publish,
  };
  const jobs = group ? groupJobs(group, policy.group?.shards ?? 1, linger) : {};
  // Where the executor runs elsewhere, the verifier job and the flows still take the bundles from the gated project.
  return ({ id, ciPath }) =>
    id === home.id && ciPath
      ? { [ciPath]: writeExecutorPipeline(inputs, tags, jobs), [EXECUTOR_COMPONENT]: component, ...bundles }
      : bundles;
}
