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

const NAMES_A_SECRET = /(TOKEN|SECRET|PASSWORD|PASSWD|(^|_)(PASS|KEY|AUTH|DSN|CREDENTIALS))(_|$)/i;
/** GitLab masks no shorter value either: it would be found in ordinary words. */
const LEAST_SECRET_LENGTH = 8;

/** A command's output without the secrets that it was given. GitLab masks them in a log, but not in a saved verdict. */
export function withoutSecretsOf(env: NodeJS.ProcessEnv, output: string): string {
  return Object.entries(env)
    .flatMap(([name, value = '']) => (NAMES_A_SECRET.test(name) ? value.split(/[\r\n]/) : []))
    .filter((secret) => secret.length >= LEAST_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), output)
    .replace(/(:\/\/[^\s/:@]*:)[^\s/]+@/g, '$1[hidden]@');
}
