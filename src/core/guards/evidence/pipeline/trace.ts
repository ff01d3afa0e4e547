import { posix } from 'node:path';
import { gitlabSteps, includedBy, workflowSteps } from '../../../formats/ci-steps.ts';
import { type CiFile, readCiFile } from '../../../formats/gitlab-ci.ts';
import { hasCode } from '../../../model/errors.ts';
import { isDoubtful, matchesBuiltIn } from '../../../policy/path-rules.ts';
import { Follower, type TracedFile, type TracedTree } from './follower.ts';
import { expand } from './place.ts';
import type { Uses } from './uses.ts';

const isYaml = (path: string): boolean => /\.ya?ml$/.test(path);

/** A file from which a pipeline may start. */
export function isPipelineRoot(path: string): boolean {
  return isYaml(path) && matchesBuiltIn('ci', path) && !isDoubtful('ci', path);
}

/**
 * All that the pipelines of a tree include or run. `unread` lists the files whose text it needs to go further:
 * load them and ask again. `main` is the GitLab project's CI file.
 */
export function tracePipelines(tree: TracedTree, main = '.gitlab-ci.yml'): { uses: Uses; unread: Set<TracedFile> } {
  const follower = new Follower(tree);
  const roots = [...tree.keys()].filter((path) => /^\.|^ci\/|^[^/]*$|\.gitlab-ci/.test(path) && isPipelineRoot(path));
  const isGitLab = (path: string): boolean => /\.gitlab|^ci\//.test(path);
  follower.reach(`/${main}`, { kind: 'included', by: 'the project', parts: [] });
  const included = followIncludes(follower, [main], true);
  const apart = roots.filter((path) => isGitLab(path) && !included.has(path));
  for (const files of [included, followIncludes(follower, apart, false)]) {
    const [by = main] = files.keys();
    for (const { script, variables } of gitlabSteps([...files.values()].reverse()))
      follower.shell(script, { by, folders: ['/'], variables });
  }
  followWorkflows(follower, new Set(roots.filter((path) => !isGitLab(path) && !included.has(path))));
  follower.finish();
  return follower;
}

function followIncludes(follower: Follower, roots: readonly string[], isMain: boolean): Map<string, CiFile> {
  const [paths, files] = [new Set(roots), new Map<string, CiFile>()];
  for (const by of paths) {
    const file = ciFileAt(follower, by);
    if (file instanceof Error && isMain) follower.uses.gap = `${by} cannot be read as a CI file`;
    if (!file || file instanceof Error) continue;
    files.set(by, file);
    for (const { path, variables } of includedBy(file)) {
      const kind = isMain && !path.includes('$') ? 'included' : 'whole';
      for (const glob of expand(path, variables)) {
        // GitLab's `*` stops at a slash, and its `**` does not.
        const depth = glob.includes('**') || path.includes('$') ? undefined : posix.join('/', glob).split('/').length;
        const counts = (found: string): boolean => isYaml(found) && (!depth || found.split('/').length === depth - 1);
        for (const found of follower.reach(posix.join('/', glob), { kind, by, parts: [] }, counts)) paths.add(found);
      }
    }
  }
  return files;
}

function followWorkflows(follower: Follower, paths: Set<string>): void {
  for (const by of paths) {
    const file = ciFileAt(follower, by);
    if (!file || file instanceof Error) continue;
    const { steps, actions } = workflowSteps(file);
    const own = [`/${posix.dirname(by)}`];
    for (const { script, folder, variables } of steps) {
      const known = new Map([...variables, ['github.action_path', own], ['GITHUB_ACTION_PATH', own]]);
      follower.shell(folder ? `cd "${folder}"\n${script}` : script, { by, folders: ['/'], variables: known });
    }
    for (const action of actions.flatMap((at) => (isYaml(at) ? at : [`${at}/action.yml`, `${at}/action.yaml`])))
      for (const found of follower.reach(posix.join('/', action), { kind: 'whole', by, parts: [] })) paths.add(found);
  }
}

/** Parsing is most of the cost, and a replay meets the same file many times. */
const parsed = new WeakMap<TracedFile, CiFile | Error>();

function ciFileAt(follower: Follower, path: string): CiFile | Error | undefined {
  const [file, text] = [follower.tree.get(path), follower.textOf(path)];
  if (!file || text === undefined) return undefined;
  try {
    if (!parsed.has(file)) parsed.set(file, readCiFile(text, path));
  } catch (error) {
    if (!hasCode(error, 'UNREADABLE')) throw error;
    parsed.set(file, error);
  }
  return parsed.get(file);
}
