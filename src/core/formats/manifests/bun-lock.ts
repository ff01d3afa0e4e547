import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { addChecksums } from './checksums.ts';
import { type Contents, emptyContents, entriesOf } from './contents.ts';
import { isLocalSpec, npmSource, splitDescriptor } from './npm-spec.ts';
import { parseJsonc } from './syntax.ts';

const Lock = z.lazy(() =>
  z.object({
    lockfileVersion: z.number(),
    workspaces: z.record(z.string(), z.object({ name: z.string().optional() })).optional(),
    // `name@resolution`, then for a registry's package its address, which is empty for the default registry.
    packages: z.record(z.string(), z.tuple([z.string()], z.unknown())).optional(),
  }),
);

export function readBunLock(text: string): Contents {
  const lock = shaped(Lock, parseJsonc(text), 'Bun lockfile');
  const contents = emptyContents(lock.workspaces?.['']?.name);
  for (const [path, [descriptor, address, , integrity]] of entriesOf(lock.packages)) {
    const [name, resolution] = splitDescriptor(descriptor);
    if (isLocalSpec(resolution) || resolution === 'root:') {
      contents.local.push(name);
      continue;
    }
    // A second version is listed under the packages that lead to it, as in `a/@scope/b`.
    const [parent, last] = [path.split('/').at(-2), path.slice(path.lastIndexOf('/') + 1)];
    const key = parent?.startsWith('@') ? `${parent}/${last}` : last;
    const remote = npmSource(resolution, name);
    if (!remote && typeof integrity === 'string')
      addChecksums(contents, { name, version: resolution, file: 'package' }, integrity);
    contents.dependencies.push({
      name,
      version: remote ? resolution.split('#')[1] : resolution,
      source: remote ?? npmSource(typeof address === 'string' ? address : undefined, name),
      alias: key === name ? undefined : key,
    });
  }
  return contents;
}
