import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { addTool, type Contents, emptyContents, valuesOf } from './contents.ts';
import { parseToml } from './syntax.ts';

const Version = z.lazy(() => {
  const text = z.string().optional();
  return z.union([z.string(), z.object({ ref: text, strictly: text, require: text, prefer: text })]).optional();
});
const Catalog = z.lazy(() => {
  const library = z.union([
    z.string().transform((notation) => ({ module: notation.split(':', 2).join(':'), version: notation.split(':')[2] })),
    z.object({ module: z.string(), version: Version }),
    z
      .object({ group: z.string(), name: z.string(), version: Version })
      .transform(({ group, name, version }) => ({ module: `${group}:${name}`, version })),
  ]);
  const plugin = z.union([
    z.string().transform((notation) => ({ id: notation.replace(/:.*/, ''), version: notation.split(':')[1] })),
    z.object({ id: z.string(), version: Version }),
  ]);
  return z.object({
    versions: z.record(z.string(), Version).default({}),
    libraries: z.record(z.string(), library).optional(),
    plugins: z.record(z.string(), plugin).optional(),
  });
});

export function readGradleCatalog(text: string): Contents {
  const { versions, libraries, plugins } = shaped(Catalog, parseToml(text), 'version catalog');
  const resolve = (version: z.infer<typeof Version>): string | undefined => {
    const stated = typeof version === 'object' && version.ref ? versions[version.ref] : version;
    return typeof stated === 'string' ? stated : (stated?.strictly ?? stated?.require ?? stated?.prefer);
  };
  const contents = emptyContents();
  contents.dependencies = valuesOf(libraries).map(({ module, version }) => ({
    name: module,
    version: resolve(version),
  }));
  for (const { id, version } of valuesOf(plugins)) addTool(contents, id, resolve(version));
  return contents;
}
