/** The job token stays: every job of a pipeline has it, and a set-up needs it for a private registry. */
const OUR_SECRET = /^(GITLAB_TOKEN|PERMIT_TOKEN|PERMIT_REBASE_TOKEN|PERMIT_SIGNING_KEY)$/;
/** A git hook exports these, and they would lead the command's own git calls out of its checkout. */
const GIT_LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

/** What the code under test may see of our environment. */
export function commandEnvironment(ours: NodeJS.ProcessEnv, checkout: string): NodeJS.ProcessEnv {
  const kept = Object.entries(ours).filter(([name]) => !OUR_SECRET.test(name) && !GIT_LOCATION.test(name));
  // Left as it is, `$CI_PROJECT_DIR/test.sh` would run the head's code on both sides.
  return { ...Object.fromEntries(kept), PWD: checkout, ...(ours.CI_PROJECT_DIR && { CI_PROJECT_DIR: checkout }) };
}
