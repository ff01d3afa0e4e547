import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { type Contents, emptyContents, entriesOf, valuesOf } from './contents.ts';
import { manifestKind } from './names.ts';
import { addRequirement, pythonName, requirementNames } from './python-requirement.ts';
import { addPythonSpec, PythonIndexes, PythonSpecs } from './python-table.ts';
import { parseToml } from './syntax.ts';

const Pyproject = z.lazy(() => {
  const list = z.array(z.string()).default([]);
  const table = <T extends z.ZodType>(value: T) => z.record(z.string(), value).optional();
  const files = z.object({ file: z.union([z.string(), z.array(z.string())]) });
  const tool = z.object({
    poetry: z.object({
      name: z.string().optional(),
      dependencies: PythonSpecs,
      'dev-dependencies': PythonSpecs,
      group: table(z.object({ dependencies: PythonSpecs })),
      source: PythonIndexes,
    }),
    uv: z.object({
      'dev-dependencies': list,
      'override-dependencies': list,
      'constraint-dependencies': list,
      sources: PythonSpecs,
      index: PythonIndexes,
    }),
    pdm: z.object({ 'dev-dependencies': table(list) }),
    hatch: z.object({ envs: table(z.object({ dependencies: list, 'extra-dependencies': list })) }),
    setuptools: z.object({
      dynamic: z.object({ dependencies: files.optional(), 'optional-dependencies': table(files) }).optional(),
    }),
    flit: z.object({ metadata: z.object({ requires: list, 'requires-extra': table(list) }).optional() }),
  });
  return z.object({
    project: z
      .object({ name: z.string().optional(), dependencies: list, 'optional-dependencies': table(list), dynamic: list })
      .optional(),
    'dependency-groups': table(z.array(z.union([z.string(), z.object({ 'include-group': z.string() })]))),
    'build-system': z.object({ requires: list }).optional(),
    tool: tool.partial().default({}),
  });
});
type Pyproject = z.infer<typeof Pyproject>;

export function readPyproject(text: string): Contents {
  const file = shaped(Pyproject, parseToml(text), 'pyproject.toml');
  const { poetry, uv } = file.tool;
  const self = file.project?.name ?? poetry?.name;
  const contents = emptyContents(self && pythonName(self));
  for (const requirement of requirementsOf(file)) addRequirement(contents, requirement.replace(/^-e\s+/, ''));
  const groups = valuesOf(poetry?.group).map((group) => group.dependencies);
  for (const [name, specs] of entriesOf(poetry?.dependencies, poetry?.['dev-dependencies'], ...groups)) {
    if (name.toLowerCase() !== 'python') for (const spec of specs) addPythonSpec(contents, name, spec, poetry?.source);
  }
  applySources(contents, uv);

  const forced = emptyContents();
  for (const line of uv ? [...uv['override-dependencies'], ...uv['constraint-dependencies']] : [])
    addRequirement(forced, line);
  const build = requirementNames(file['build-system']?.requires ?? []);
  return { ...contents, build, opaque: [...contents.opaque, ...computed(file)], overrides: forced.dependencies };
}

function requirementsOf({ project, tool, 'dependency-groups': groups }: Pyproject): string[] {
  return [
    project?.dependencies,
    ...valuesOf(project?.['optional-dependencies']),
    ...valuesOf(groups),
    tool.uv?.['dev-dependencies'],
    ...valuesOf(tool.pdm?.['dev-dependencies']),
    ...valuesOf(tool.hatch?.envs).flatMap((env) => [env.dependencies, env['extra-dependencies']]),
    tool.flit?.metadata?.requires,
    ...valuesOf(tool.flit?.metadata?.['requires-extra']),
  ]
    .flat()
    .filter((entry) => typeof entry === 'string');
}

/** uv says apart from the requirement where it comes from. An extra may also require the project itself. */
function applySources(contents: Contents, uv: Pyproject['tool']['uv']): void {
  const sources = emptyContents();
  for (const [name, specs] of entriesOf(uv?.sources))
    for (const spec of specs) addPythonSpec(sources, name, spec, uv?.index);
  const remote = new Map(sources.dependencies.map((dependency) => [dependency.name, dependency]));
  const local = new Set([...contents.local, ...sources.local, contents.self]);
  contents.dependencies = contents.dependencies.flatMap(({ name, version, source }) => {
    if (!local.has(name))
      return { name, version: remote.get(name)?.version ?? version, source: remote.get(name)?.source ?? source };
    contents.local.push(name);
    return [];
  });
}

/** Dynamic dependencies are out of sight, unless Poetry's tables or a requirements file that we read hold them. */
function computed({ project, tool }: Pyproject): string[] {
  const dynamic = tool.setuptools?.dynamic;
  const isRead = (field: string): boolean => {
    const entries = field === 'dependencies' ? [dynamic?.dependencies] : valuesOf(dynamic?.['optional-dependencies']);
    const files = entries.flatMap((entry) => entry?.file ?? []);
    return tool.poetry?.dependencies !== undefined || (files.length > 0 && files.every(manifestKind));
  };
  return (project?.dynamic ?? [])
    .filter((field) => field.endsWith('dependencies') && !isRead(field))
    .map((field) => `dynamic ${field}`);
}
