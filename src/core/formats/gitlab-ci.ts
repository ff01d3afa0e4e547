import { type CollectionTag, parseAllDocuments, Scalar } from 'yaml';
import * as z from 'zod';
import { messageOf, PermitError } from '../model/errors.ts';

export interface CiFile {
  /** Paths and globs in the same repository. */
  localIncludes: string[];
  /** How many includes come from elsewhere. */
  otherIncludes: number;
  entries: Record<string, unknown>;
}

export interface DefinedJob {
  name: string;
  stage: string;
  reports: string[];
  /** Its `script`, and the files that it keeps, as JSON. */
  script: string;
  keeps: string;
  publishesPages: boolean;
}

/** As much of a pipeline as set-up needs. Rules are not evaluated. */
export interface CiOutline {
  /** Those that are certain to exist. */
  stages: string[];
  jobs: DefinedJob[];
  includes: string[];
  /** False when an include could not be read or a job starts another pipeline, so there may be more jobs. */
  whole: boolean;
  /** Whether any rule of the project's own speaks of merge requests. */
  hasRequestPipelines: boolean;
  /** What needs the project to allow pipeline variables. GitLab exempts what a parent passes to its child pipeline. */
  pipelineVariableUses: string[];
}

const DEFAULT_STAGES = ['build', 'test', 'deploy'];
const KEYWORDS = [
  'default',
  'include',
  'stages',
  'variables',
  'workflow',
  'image',
  'services',
  'cache',
  'before_script',
  'after_script',
];

const lenient = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> => schema.optional().catch(undefined);
const Mapping = z.record(z.string(), z.unknown());
const Job = z.object({
  extends: lenient(z.union([z.string(), z.array(z.string())])),
  stage: lenient(z.string()),
  artifacts: lenient(z.object({ reports: lenient(Mapping), paths: z.unknown().optional() })),
  trigger: lenient(z.union([z.string(), z.object({ project: z.string().optional() })])),
  script: z.unknown().optional(),
  pages: z.unknown().optional(),
});
type Job = z.infer<typeof Job>;

const REFERENCE: CollectionTag = {
  tag: '!reference',
  collection: 'seq',
  resolve: (keys) => new Scalar({ reference: keys.items.map(String) }),
};

export function readCiFile(text: string, path: string): CiFile {
  const invalid = (cause: string): PermitError =>
    new PermitError('UNREADABLE', `${path} is not a valid CI file: ${cause}. Correct it.`);
  let data: unknown;
  try {
    // A `spec:` header is a document of its own, before the configuration.
    const document = parseAllDocuments(text, {
      merge: true,
      uniqueKeys: false,
      logLevel: 'error',
      customTags: [REFERENCE],
    }).at(-1);
    if (document?.errors[0]) throw document.errors[0];
    data = document?.toJS({ maxAliasCount: 100_000 });
  } catch (error) {
    throw invalid(messageOf(error).replace(/:\n.*/s, ''));
  }
  const entries = Mapping.safeParse(data ?? {}).data;
  if (!entries) throw invalid('it is not a map of jobs');
  const includes = [entries.include ?? []].flat(2).map(localPathOf);
  const localIncludes = includes.filter((local) => local !== undefined);
  return { localIncludes, otherIncludes: includes.length - localIncludes.length, entries };
}

function localPathOf(include: unknown): string | undefined {
  const path = typeof include === 'string' ? include : z.object({ local: z.string() }).safeParse(include).data?.local;
  return path === undefined || /^https?:|\$/.test(path) ? undefined : path.replace(/^\.?\//, '');
}

/** A later file overrides an earlier one, so the main file comes last. */
export function outlineOfCi(files: readonly CiFile[]): CiOutline {
  const entries = new Map<string, unknown>();
  for (const [key, value] of files.flatMap((file) => Object.entries(file.entries))) {
    const [earlier, later] = [Mapping.safeParse(entries.get(key)).data, Mapping.safeParse(value).data];
    entries.set(key, earlier && later ? { ...earlier, ...later } : value);
  }
  const variables = Object.entries(Mapping.safeParse(entries.get('variables')).data ?? {});
  const jobs = [...entries.keys()]
    .filter((name) => !name.startsWith('.') && !KEYWORDS.includes(name))
    .map((name) => ({ name, ...withParents(entries, name) }));
  const allRead = files.every((file) => file.otherIncludes === 0);
  // An include that we cannot read may list the stages, and give its own jobs and their children any of them.
  const stagesInUse = jobs.flatMap((job) => job.stage ?? (job.script && !job.extends ? 'test' : []));
  return {
    stages:
      z.array(z.string()).safeParse([entries.get('stages')].flat(3)).data ?? (allRead ? DEFAULT_STAGES : stagesInUse),
    jobs: jobs.map(({ name, stage = 'test', artifacts, script, pages }) => ({
      name,
      stage,
      reports: Object.keys(artifacts?.reports ?? {}),
      script: JSON.stringify(script ?? ''),
      keeps: JSON.stringify(artifacts?.paths ?? ''),
      publishesPages: pages === undefined ? name === 'pages' : pages !== false,
    })),
    includes: files.flatMap((file) => file.localIncludes),
    whole: allRead && jobs.every(({ trigger }) => trigger === undefined),
    hasRequestPipelines: [...entries].some(
      ([name, value]) => !/^\.?verdict-gate/.test(name) && /merge_request/i.test(JSON.stringify(value)),
    ),
    pipelineVariableUses: variables
      .filter(([, value]) => Mapping.safeParse(value).data?.description)
      .map(([name]) => `the prefilled variable ${name}`),
  };
}

function withParents(entries: ReadonlyMap<string, unknown>, name: string, children: readonly string[] = []): Job {
  const job = (children.includes(name) ? undefined : Job.safeParse(entries.get(name)).data) ?? {};
  const line = [...[job.extends ?? []].flat().map((parent) => withParents(entries, parent, [...children, name])), job];
  const reports = Object.assign({}, ...line.map((each) => each.artifacts?.reports));
  return Object.assign({}, ...line, {
    artifacts: { reports, paths: line.findLast((each) => each.artifacts?.paths)?.artifacts?.paths },
  });
}
