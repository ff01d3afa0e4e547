import { globMatcher } from '../formats/globs.ts';
import { PermitError } from '../model/errors.ts';
import { POLICY_PATHS } from './default.ts';
import type { Policy } from './schema.ts';

/** Where a policy is, or is put by mistake. */
export const POLICY_PLACES = [
  '.permit',
  '.Permit',
  '.PERMIT',
  '.permits',
  '.permit-gate',
  '.permit.yml',
  '.permit.yaml',
];
const NEAR_NAME = /^\.permit(s|-gate)?(\/\.?(pol[a-z]{2,5}|permit|config)(\.(ya?ml|json|txt))*|\.ya?ml)$/i;

/** For a repository with no policy: one under a near name would be passed over, and the defaults used in silence. */
export function refuseMisnamedPolicy(paths: readonly string[]): void {
  const near = paths.find((path) => NEAR_NAME.test(path) && !POLICY_PATHS.includes(path));
  if (near)
    throw new PermitError('POLICY_INVALID', `${near} is not read as a policy. Rename it to ${POLICY_PATHS[0]}.`);
}

export function hasCategoryGlobs({ categories }: Policy): boolean {
  return Object.values(categories).some(({ paths }) => paths.length > 0);
}

/** A mistyped glob leaves the files that it was meant to guard in a laxer category. */
export function idleGlobs({ categories }: Policy, files: readonly string[]): string[] {
  return Object.entries(categories).flatMap(([name, { paths }]) =>
    paths
      .filter((glob) => !files.some(globMatcher([glob])))
      .map((glob) => `the policy's glob ${glob} under categories.${name}.paths matches no file`),
  );
}
