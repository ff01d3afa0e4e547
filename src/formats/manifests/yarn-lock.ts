import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { type Contents, emptyContents } from './contents.ts';
import { isLocalSpec, npmSource, resolveAlias, splitDescriptor } from './npm-spec.ts';
import { parseLockYaml } from './syntax.ts';

const Lock = z.lazy(() => {
  const text = z.string().optional();
  return z.record(z.string(), z.object({ version: z.string(), resolved: text, resolution: text }));
});

export function readYarnLock(text: string): Contents {
  // The parser tells the classic dialect by a comment that some projects strip.
  const header = /^"?__metadata"?:/m.test(text) ? '' : '# yarn lockfile v1\n';
  const { __metadata, ...entries } = parseLockYaml(`${header}${text}\n`, 'a valid Yarn lockfile');
  const contents = emptyContents();
  for (const [keys, { version, resolved, resolution }] of Object.entries(shaped(Lock, entries, 'Yarn lockfile'))) {
    const wanted = keys.split(/, */).map((descriptor) => resolveAlias(...splitDescriptor(descriptor)));
    for (const { alias, ...asked } of wanted) {
      const [name, range] = resolution ? splitDescriptor(resolution) : [asked.name, asked.range];
      if (range === 'workspace:.') contents.self = name;
      if (isLocalSpec(range)) contents.local.push(name);
      // A patch has a second entry for the package that it patches.
      else if (!range.startsWith('patch:')) {
        contents.dependencies.push({
          name,
          version,
          source: npmSource(resolved ?? archiveUrl(range) ?? range, name),
          alias,
        });
      }
    }
  }
  return contents;
}

/** Yarn 2 and later record a registry's address only where it is unconventional. */
function archiveUrl(range: string): string | undefined {
  return new URLSearchParams(range.split('::')[1]).get('__archiveUrl') ?? undefined;
}
