import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { type Contents, emptyContents, entriesOf, valuesOf } from './contents.ts';
import { sourceOf } from './source.ts';
import { parseToml } from './syntax.ts';

const Group = z.lazy(() => {
  const text = z.string().optional();
  const table = z.object({
    version: text,
    package: text,
    path: text,
    git: text,
    rev: text,
    tag: text,
    branch: text,
    registry: text,
    workspace: z.boolean().optional(),
  });
  return z
    .record(z.string(), z.union([table, z.string().transform((version): z.infer<typeof table> => ({ version }))]))
    .optional();
});
const CargoToml = z.lazy(() => {
  const groups = z.object({
    dependencies: Group,
    'dev-dependencies': Group,
    'build-dependencies': Group,
    dev_dependencies: Group,
    build_dependencies: Group,
  });
  return groups.extend({
    package: z.object({ name: z.string().optional() }).optional(),
    workspace: z.object({ dependencies: Group }).optional(),
    target: z.record(z.string(), groups).optional(),
    patch: z.record(z.string(), Group).optional(),
  });
});

export function readCargoToml(text: string): Contents {
  const { package: self, workspace, target, patch, ...own } = shaped(CargoToml, parseToml(text), 'Cargo.toml');
  const groups = [own, ...valuesOf(target)].flatMap((tables) => Object.values(tables));
  const contents = readGroups([workspace?.dependencies, ...groups], workspace?.dependencies);
  return { ...contents, self: self?.name, overrides: readGroups(valuesOf(patch)).dependencies };
}

function readGroups(groups: z.infer<typeof Group>[], shared?: z.infer<typeof Group>): Contents {
  const contents = emptyContents();
  for (const [key, spec] of entriesOf(...groups)) {
    if (spec.workspace && shared?.[key]) continue;
    const name = spec.package ?? key;
    if (spec.path !== undefined) contents.local.push(name);
    else {
      contents.dependencies.push({
        name,
        version: spec.rev ?? spec.tag ?? spec.branch ?? spec.version,
        source: spec.git ? sourceOf(spec.git) : spec.registry,
        alias: name === key ? undefined : key,
        // The workspace's root declares it, and alone knows whether it is a third party.
        indirect: spec.workspace || undefined,
      });
    }
  }
  return contents;
}
