import { manifestKind } from '../formats/manifests/names.ts';
import { manifestChanges } from '../guards/manifest-changes.ts';
import type { FileChange } from '../model/change.ts';
import type { RiskSpot } from '../model/risk.ts';
import type { Update, Updates } from '../model/updates.ts';
import { clip } from '../model/words.ts';
import { categoryMatcher } from '../policy/categories.ts';
import type { Policy } from '../policy/schema.ts';
import { besidesVersions } from './besides.ts';
import { updatesIn } from './packages.ts';

const MAX_PACKAGES = 500;
const MAX_BESIDES = 50;

/** What the dependency files change, whichever category takes them. Undefined when none changes. */
export function readUpdates(changes: readonly FileChange[], policy: Policy): Updates | undefined {
  const isDependencies = categoryMatcher(policy, 'dependencies');
  const files = changes.filter(({ path, oldPath }) => isDependencies(path) || isDependencies(oldPath));
  const [first] = files;
  if (!first) return undefined;

  const known = files.filter(({ path }) => manifestKind(path));
  const read = [...manifestChanges(known, 'manifest'), ...manifestChanges(known, 'lockfile')];
  const packages = distinct(read.flatMap(updatesIn));
  const besides: RiskSpot[] = [
    ...files
      .filter((file) => !known.includes(file))
      .map(({ path }) => ({ message: 'its format is not read', file: path })),
    ...read.flatMap(besidesVersions),
  ];
  if (packages.length > MAX_PACKAGES)
    besides.unshift({ message: `more than ${MAX_PACKAGES} packages change`, file: first.path });
  if (packages.length + besides.length === 0) besides.push({ message: 'no package is updated', file: first.path });
  return {
    packages: packages.slice(0, MAX_PACKAGES).map(({ name, from, to, file, ...rest }) => ({
      ...rest,
      name: clip(name, 200),
      from: from && clip(from, 100),
      to: clip(to, 100),
      file: clip(file, 500),
    })),
    besides: besides
      .slice(0, MAX_BESIDES)
      .map(({ message, file, line }) => ({ message: clip(message, 300), file: clip(file, 500), line })),
  };
}

/** `^1.2.0` to `^1.3.0` in a manifest, and the same in its lockfile, are one update. */
function distinct(updates: readonly Update[]): Update[] {
  const bare = (version = ''): string => version.replace(/^[\^~=>v ]+/, '');
  const found = new Map<string, Update>();
  for (const update of updates) {
    const key = JSON.stringify([update.ecosystem, update.name, bare(update.from), bare(update.to), update.step]);
    if (!found.has(key)) found.set(key, update);
  }
  return [...found.values()];
}
