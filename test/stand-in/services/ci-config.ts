import { parseAllDocuments } from 'yaml';
import { readBlob, resolveCommit } from '../git.ts';
import type { Instance, JobSpec, Project, User } from '../state.ts';
import { canMerge, canSee } from './access.ts';

const KEYWORDS = ['default', 'include', 'stages', 'variables', 'workflow', 'image', 'services', 'cache'];

class ConfigError extends Error {}

const named = (gl: Instance, path: string) =>
  gl.projects.find((each) => each.path.toLowerCase() === path.toLowerCase());
const reads = (project: Project | undefined, user: User) =>
  !!project && canSee(project, { kind: 'access', user, scopes: [] });

/** lib/gitlab/ci/config/external: each include is read with the rights of the pipeline's user. */
export async function readConfig(gl: Instance, project: Project, sha: string, user: User) {
  const includes: { type: string; location: string; extra: object }[] = [];

  async function load(from: Project, at: string | undefined, path: string, ifMissing: string): Promise<any> {
    const bytes = at && (await readBlob(from.dir, at, path.replace(/^\//, '')));
    if (!bytes) throw new ConfigError(ifMissing);
    const { include = [], ...own } =
      parseAllDocuments(bytes.toString(), { merge: true, logLevel: 'silent' }).at(-1)?.toJS() ?? {};
    const parts = [];
    for (const entry of [include].flat()) parts.push(...(await loadInclude(from, at, entry)));
    return Object.assign({}, ...parts, own);
  }

  async function loadInclude(from: Project, at: string, entry: any) {
    if (entry.component) {
      const [, path = '', name, ref = ''] = /^[^/]+\/(.+)\/([^/]+)@(.+)$/.exec(entry.component) ?? [];
      const [other, prefix] = [named(gl, path), `Component '${entry.component}' -`];
      if (!other) throw new ConfigError(`${prefix} content not found`);
      if (!reads(other, user))
        throw new ConfigError(
          other.settings.visibility === 'internal'
            ? `${prefix} project is \`Internal\`, it cannot be accessed by an External User`
            : `${prefix} project does not exist or you don't have sufficient permissions`,
        );
      includes.push({ type: 'component', location: entry.component, extra: {} });
      return [
        await load(other, await resolveCommit(other.dir, ref), `templates/${name}.yml`, `${prefix} content not found`),
      ];
    }
    if (entry.project) {
      const [path, ref = 'HEAD'] = [entry.project.toLowerCase(), entry.ref];
      const other = named(gl, path);
      if (!other || !reads(other, user))
        throw new ConfigError(
          `Project \`${path}\` not found or access denied! Make sure any includes in the pipeline configuration are correctly defined.`,
        );
      const parts = [];
      for (const file of [entry.file].flat()) {
        includes.push({ type: 'file', location: file, extra: { project: path, ref } });
        parts.push(
          await load(
            other,
            await resolveCommit(other.dir, ref),
            file,
            `Project \`${path}\` file \`${file}\` does not exist!`,
          ),
        );
      }
      return parts;
    }
    const local = typeof entry === 'string' ? entry : entry.local;
    if (!local) return [];
    includes.push({ type: 'local', location: local, extra: {} });
    return [await load(from, at, local, `Local file \`${local}\` does not exist!`)];
  }

  try {
    const path = project.settings.ci_config_path || '.gitlab-ci.yml';
    const config = await load(project, sha, path, 'Please provide content of .gitlab-ci.yml');
    return { config, includes, errors: [] };
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { config: undefined, includes: null, errors: [error.message] };
  }
}

/** The jobs of a push to the default branch. Of rules, only an `if` on a tag or a merge request is known to be false. */
export function pushJobs(config: object = {}): [name: string, job: any][] {
  const applies = (rule: any) => !/CI_COMMIT_TAG|CI_MERGE_REQUEST|merge_request_event/.test(rule.if ?? '');
  return Object.entries(config).flatMap(([name, job]) => {
    if (name.startsWith('.') || KEYWORDS.includes(name)) return [];
    const rule = (job.rules ?? [{}]).find(applies);
    const when = rule ? (rule.when ?? job.when ?? 'on_success') : 'never';
    return when === 'never' ? [] : [[name, { ...job, when }]];
  });
}

/** What access alone decides of a push's pipeline. app/services/ci/create_downstream_pipeline_service.rb. */
export async function pipelineByAccess(gl: Instance, project: Project, sha: string, user: User) {
  const { config, errors } = await readConfig(gl, project, sha, user);
  const jobs = pushJobs(config).map(([name, { trigger, when }]): JobSpec => {
    const path = typeof trigger === 'string' ? trigger : trigger?.project;
    if (when === 'manual' || !path) return { name, status: when === 'manual' ? 'manual' : 'success' };
    const other = named(gl, path.replace('$CI_PROJECT_NAMESPACE', project.path.replace(/\/[^/]+$/, '')));
    if (!other || !reads(other, user))
      return { name, status: 'failed', failureReason: 'downstream_bridge_project_not_found' };
    const mayStart = canMerge(other, user, trigger.branch ?? other.settings.default_branch);
    return mayStart ? { name } : { name, status: 'failed', failureReason: 'insufficient_bridge_permissions' };
  });
  return { jobs, ...(errors[0] && { yamlErrors: errors[0], status: 'failed' }) };
}
