import { stringify } from 'yaml';
import { found } from '../errors.ts';
import { resolveCommit } from '../git.ts';
import { flag, route } from '../server/route.ts';
import { canMerge } from '../services/access.ts';
import { pushJobs, readConfig } from '../services/ci-config.ts';

/** lib/api/lint.rb and lib/gitlab/ci/lint.rb. A dry run makes a push's pipeline as the caller, and keeps nothing. */
export const lintRoutes = [
  route('GET /projects/:id/ci/lint', '', async ({ gl, project, user, params }) => {
    const sha = found(await resolveCommit(project.dir, params.content_ref ?? 'HEAD'), 'Commit');
    const ref = params.dry_run_ref ?? project.settings.default_branch;
    const refusal = `You do not have sufficient permission to run a pipeline on '${ref}'.`;
    const { config, includes, errors } =
      flag(params.dry_run) && !canMerge(project, user, ref)
        ? { config: undefined, includes: null, errors: [refusal] }
        : await readConfig(gl, project, sha, user);
    const withoutRules = Object.entries<any>(config ?? {}).map(([name, job]) => [name, { ...job, rules: undefined }]);
    const jobs = pushJobs(flag(params.dry_run) ? config : Object.fromEntries(withoutRules));
    return {
      valid: errors.length === 0,
      errors,
      warnings: [],
      merged_yaml: config ? `---\n${stringify(config)}` : null,
      includes,
      ...(flag(params.include_jobs) && {
        jobs: jobs.map(([name, { stage = 'test', when, allow_failure = false }]) => ({
          name,
          stage,
          when,
          allow_failure,
        })),
      }),
    };
  }),
];
