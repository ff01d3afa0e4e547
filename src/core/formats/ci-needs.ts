import * as z from 'zod';
import { readCiFile } from './gitlab-ci.ts';

/** GitLab's answer to a check of a CI file. */
export const CiLint = z.object({
  errors: z.array(z.string()),
  merged_yaml: z.string().nullish(),
  includes: z
    .array(
      z.object({
        type: z.string(),
        location: z.string(),
        extra: z.object({ project: z.string().optional() }).nullish(),
      }),
    )
    .nullish(),
  jobs: z.array(z.object({ name: z.string(), when: z.string().nullish() })).nullish(),
});
export type CiLint = z.infer<typeof CiLint>;

/** Another project that a pipeline reaches with the rights of its user. */
export interface CiNeed {
  project: string;
  /** Set where a job starts a pipeline there. Otherwise a file of it is read. */
  trigger?: { job: string; branch?: string };
}

export interface CiNeeds {
  needs: CiNeed[];
  /** GitLab's words, when whoever asked may not read an include. Nothing after that include is known then. */
  denied?: string;
  /** The trigger jobs whose project or branch is in a variable that the file does not set. */
  unread: string[];
}

const DENIED = /not found or access denied|cannot be accessed by an External User|don't have sufficient permissions/;

const Variables = z
  .record(
    z.string(),
    z.union([z.object({ value: z.coerce.string() }).transform(({ value }) => value), z.coerce.string()]),
  )
  .catch({});
const Included = z.object({ project: z.string() });
const Bridge = z.object({
  variables: Variables,
  trigger: z.preprocess(
    (value) => (typeof value === 'string' ? { project: value } : value),
    z.object({ project: z.string().optional(), branch: z.string().optional(), include: z.unknown().optional() }),
  ),
});

/** `ciPath` is the project's setting, which may name a file in another project. A manual job runs as whoever plays it. */
export function ciNeedsOf(
  lint: CiLint,
  { path, ciPath, branch }: { path: string; ciPath?: string; branch: string },
): CiNeeds {
  const entries = readCiFile(lint.merged_yaml ?? '', 'the merged CI file').entries;
  const predefined = {
    CI_PROJECT_PATH: path,
    CI_PROJECT_NAME: path.replace(/.*\//, ''),
    CI_PROJECT_NAMESPACE: path.replace(/\/[^/]*$/, ''),
    CI_PROJECT_ROOT_NAMESPACE: path.replace(/\/.*/, ''),
    CI_COMMIT_BRANCH: branch,
    CI_COMMIT_REF_NAME: branch,
  };
  const read = [
    /^(?!https?:)[^@]+@([^:]+)/.exec(ciPath ?? '')?.[1],
    ...(lint.includes ?? []).map(({ type, location, extra }) =>
      type === 'component' ? /^[^/]+\/(.+)\/[^/]+@/.exec(location)?.[1] : extra?.project,
    ),
  ];
  const needs: CiNeed[] = read.flatMap((project) => (project ? { project } : []));
  const unread: string[] = [];
  const running = (lint.jobs ?? [])
    .filter(({ when }) => when !== 'manual')
    .map(({ name }) => name.replace(/(: \[.*\]| \d+\/\d+)$/, ''));
  for (const job of new Set(running)) {
    const bridge = Bridge.safeParse(entries[job]).data;
    if (!bridge) continue;
    const variables = { ...predefined, ...Variables.parse(entries.variables), ...bridge.variables };
    const { project, branch: to, include } = bridge.trigger;
    const found: CiNeed[] = project
      ? [{ project: expand(project, variables), trigger: { job, branch: to && expand(to, variables) } }]
      : [include]
          .flat()
          .flatMap((entry) => Included.safeParse(entry).data ?? [])
          .map((entry) => ({ project: expand(entry.project, variables) }));
    if (found.some((need) => `${need.project} ${need.trigger?.branch}`.includes('$'))) unread.push(job);
    else needs.push(...found);
  }
  const others = needs.filter(({ project }) => project.toLowerCase() !== path.toLowerCase());
  return {
    needs: [...new Map(others.map((need) => [JSON.stringify(need), need])).values()],
    denied: lint.errors.find((error) => DENIED.test(error))?.replace(/! Make sure.*/, ''),
    unread,
  };
}

/** A variable's value may name others. */
function expand(text: string, variables: Record<string, string>, depth = 5): string {
  const once = text.replace(
    /\$(?:(\w+)|\{(\w+)\})/g,
    (whole, bare, braced) => new Map(Object.entries(variables)).get(bare ?? braced) ?? whole,
  );
  return once === text || depth === 0 ? once : expand(once, variables, depth - 1);
}

export function describeNeed({ project, trigger }: CiNeed): string {
  return trigger
    ? `start a pipeline in ${project}, for the job ${trigger.job}`
    : `read ${project}, whose files it includes`;
}
