import type { CiFile } from './gitlab-ci.ts';

/** Commands that share a shell. */
export interface CiStep {
  script: string;
  folder?: string;
  /** Each with every value that it may take. */
  variables: ReadonlyMap<string, string[]>;
}

export interface CiWork {
  steps: CiStep[];
  /** Folders of the repository's own GitHub actions, and its reusable workflows. */
  actions: string[];
}

type Fields = Record<string, unknown>;

/** GitLab's own limits are lower. */
const MAX_NESTING = 12;
/** Aliases and references can multiply a small file. */
const MAX_VALUES = 5000;

const fieldsOf = (value: unknown): Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {};
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value === undefined ? [] : [value]);

/** The strings of a value, through lists and GitLab's `!reference`. */
function stringsIn(value: unknown, entries: Fields = {}): string[] {
  const found: string[] = [];
  let visited = 0;
  const visit = (item: unknown, depth: number): void => {
    if (depth > MAX_NESTING || visited++ > MAX_VALUES) return;
    const { reference, value: described } = fieldsOf(item);
    if (typeof item === 'string' || typeof item === 'number') found.push(String(item));
    else if (Array.isArray(item)) for (const each of item) visit(each, depth + 1);
    else if (Array.isArray(reference))
      visit(
        reference.reduce((at, key) => fieldsOf(at)[key], entries),
        depth + 1,
      );
    else if (described !== undefined) visit(described, depth + 1);
  };
  visit(value, 0);
  return found;
}

function variablesIn(blocks: readonly unknown[], entries?: Fields, prefix = ''): Map<string, string[]> {
  const variables = new Map<string, string[]>();
  for (const [name, value] of blocks.flatMap((block) => Object.entries(fieldsOf(block))))
    variables.set(prefix + name, [...new Set([...(variables.get(prefix + name) ?? []), ...stringsIn(value, entries)])]);
  return variables;
}

/** The paths and globs of this repository that a GitLab CI file includes, or starts as a child pipeline. */
export function includedBy({ entries }: CiFile): { path: string; variables: CiStep['variables'] }[] {
  const triggers = Object.values(entries).map((job) => fieldsOf(fieldsOf(job).trigger).include);
  const variables = variablesIn([entries.variables]);
  return [entries.include, ...triggers]
    .flatMap((includes) => listOf(includes).flat())
    .flatMap((include) => {
      const { local, project, file, component } = fieldsOf(include);
      const own = /\$\{?CI_PROJECT_PATH\}?\/([\w.-]+)@/.exec(stringsIn(component).join())?.[1];
      if (own) return [`templates/${own}.yml`, `templates/${own}/template.yml`];
      return stringsIn(/CI_PROJECT_PATH/.test(stringsIn(project).join()) ? file : (local ?? include));
    })
    .filter((path) => !/^https?:/.test(path))
    .map((path) => ({ path, variables }));
}

/** What the jobs of GitLab CI files run. Hidden jobs count, since a file from elsewhere may extend them. */
export function gitlabSteps(files: readonly CiFile[]): CiStep[] {
  const definitions = new Map<string, Fields[]>();
  const entries: Fields = Object.create(null);
  for (const [name, value] of files.flatMap((file) => Object.entries(file.entries))) {
    definitions.set(name, [...(definitions.get(name) ?? []), fieldsOf(value)]);
    entries[name] = fieldsOf(value) === value ? { ...fieldsOf(entries[name]), ...value } : value;
  }
  const defaults = [{ before_script: entries.before_script, after_script: entries.after_script }, entries.default];
  return [...definitions].flatMap(([name, own]) => {
    if (name === 'variables') return [];
    // Nearest first. Two pipelines may each have a job of this name, so no definition hides another's script.
    const line = new Set(own.toReversed());
    for (const job of line)
      for (const parent of stringsIn(job.extends).reverse())
        for (const definition of definitions.get(parent) ?? []) line.add(definition);
    const inherited = (key: string): string[] =>
      stringsIn([...line, ...defaults].map((job) => fieldsOf(job)[key]).find(Boolean), entries);
    const blocks = [...line].flatMap((job) => [
      job.variables,
      ...listOf(fieldsOf(job.parallel).matrix),
      ...listOf(job.rules).map((rule) => fieldsOf(rule).variables),
    ]);
    const variables = variablesIn([...blocks, ...(definitions.get('variables') ?? [])], entries);
    const scripts = own.flatMap((job) => {
      const { before_script: before, script, after_script: after } = job;
      const pick = (value: unknown, key: string): string[] => (value ? stringsIn(value, entries) : inherited(key));
      const runs = listOf(job.run).flatMap((step) => stringsIn(fieldsOf(step).script));
      return [[...pick(before, 'before_script'), ...pick(script, 'script'), ...runs], pick(after, 'after_script')];
    });
    return scripts.map((lines) => ({ script: lines.join('\n'), variables }));
  });
}

/** What a GitHub workflow or action runs. Other CI systems name their commands by much the same keys. */
export function workflowSteps({ entries }: CiFile): CiWork {
  const work: CiWork = { steps: [], actions: [] };
  const seen = new Set<unknown>();
  const visit = (value: unknown, outer: Omit<CiStep, 'script'>, depth: number): void => {
    if (typeof value !== 'object' || depth > MAX_NESTING || seen.has(value)) return;
    seen.add(value);
    const fields = fieldsOf(value);
    const matrix = fieldsOf(fieldsOf(fields.strategy).matrix);
    const folders = [fields['working-directory'], fieldsOf(fieldsOf(fields.defaults).run)['working-directory']];
    const context = {
      folder: stringsIn(folders)[0] ?? outer.folder,
      variables: new Map([
        ...outer.variables,
        ...variablesIn([fields.env]),
        ...variablesIn([matrix, ...listOf(matrix.include)], {}, 'matrix.'),
      ]),
    };
    const commands = ['before_install', 'install', 'before_script', 'run', 'script', 'command', 'commands'];
    const script = stringsIn(commands.map((key) => fields[key])).join('\n');
    if (script) work.steps.push({ ...context, script });
    work.actions.push(...stringsIn(fields.uses).filter((action) => action.startsWith('./')));
    for (const inner of Object.values(value ?? {})) visit(inner, context, depth + 1);
  };
  visit(entries, { variables: new Map() }, 0);
  return work;
}
