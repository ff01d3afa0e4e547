import semver from 'semver';
import { manifestKind } from '../../../core/formats/manifests/names.ts';
import type { Dependency } from '../../../core/model/manifest.ts';
import { count } from '../../../core/model/words.ts';
import { allDependencies } from '../package-json.ts';
import { isManifest, type NpmProject } from '../project/project.ts';
import { type Changes, mergedChanges, notCompared } from './direct.ts';

const GIT_ADDRESS = /git(\+\w+)?:\/\/|\/\/codeload\.|\.git#|#commit=|\bcommit: /;

/** What changed besides the direct npm dependencies: indirect ones, overrides, and other ecosystems. */
export function otherChanges(base: NpmProject, head: NpmProject): Changes {
  const changed = [...head.files].filter(([path, text]) => isManifest(path) && base.files.get(path) !== text);
  return mergedChanges(changed.flatMap(([path]) => changesIn(path, base, head)));
}

function changesIn(path: string, base: NpmProject, head: NpmProject): Partial<Changes>[] {
  const kind = manifestKind(path);
  const skip = (name: string, why: string): Partial<Changes> => notCompared(head, path, name, why);
  if (path.endsWith('bun.lockb')) return [skip(path, `${path} changed, and its dependencies cannot be read`)];
  if (kind?.ecosystem !== 'npm') return [{ notes: [`Not compared: ${path}, which is not npm's.`] }];
  const [was, is] = [base.listing(path), head.listing(path)];
  const hidden = added(was?.opaque, is?.opaque).map((part) =>
    skip(path, `${path} gained ${part}, which cannot be compared`),
  );
  const entries = added(was?.dependencies, is?.dependencies);
  const overrides = added(was?.overrides, is?.overrides);
  if (kind.role === 'lockfile') return lockfileChanges(path, entries, base, head);
  const lockfile = head.lockfileOf(path);
  if (lockfile && base.files.get(lockfile) !== head.files.get(lockfile)) return hidden;
  const unlocked = [...overrides, ...(path.endsWith('package.json') ? [] : entries)];
  return [
    ...hidden,
    ...unlocked.map(({ name }) => skip(name, `the version set for ${name} changed, and no lockfile shows the result`)),
  ];
}

function lockfileChanges(path: string, entries: Dependency[], base: NpmProject, head: NpmProject): Partial<Changes>[] {
  const manifests = head.manifestPaths.filter((manifest) => head.lockfileOf(manifest) === path);
  const specs = new Map(manifests.flatMap((manifest) => [...allDependencies(head.manifest(manifest))]));
  const keyOf = ({ alias, name }: Dependency): string => alias ?? name;
  const earlier = base.listing(path)?.dependencies;
  // A registry is where the lockfile has so far found the packages that are named by a range.
  const registries = new Set(
    (earlier?.some(({ source }) => source) ? earlier : (head.listing(path)?.dependencies ?? []))
      .filter((entry) => semver.validRange(specs.get(keyOf(entry))?.replace(/^npm:.+@/, '') ?? 'none'))
      .map(({ source }) => source),
  );
  const foreign = entries.filter(
    ({ source, version }) => (source && !registries.has(source)) || !semver.valid(version),
  );
  const findings = foreign.map((entry) =>
    notCompared(
      head,
      path,
      entry.name,
      `${entry.name} is locked to git, a tarball or a registry that is new to this lockfile`,
    ),
  );
  const gitLines = (project: NpmProject): string[] =>
    (project.files.get(path) ?? '')
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => GIT_ADDRESS.test(line) && !line.includes('deprecated'));
  const [moved] = foreign.length > 0 ? [] : added(gitLines(base), gitLines(head));
  if (moved)
    findings.push({
      findings: notCompared(head, path, moved, 'a dependency from git is locked to another commit').findings?.map(
        (finding) => ({ ...finding, package: path }),
      ),
    });

  const indirect = entries.filter((entry) => !specs.has(keyOf(entry)) && !foreign.includes(entry));
  // A source file can import a package that only another dependency names.
  const upgrades = indirect.flatMap((entry) => {
    const from = earlier?.find((old) => keyOf(old) === keyOf(entry) && semver.valid(old.version))?.version;
    const marks = ["'", '"'].flatMap((quote) =>
      ['from ', 'require(', 'import('].flatMap((lead) => [quote, '/'].map((end) => lead + quote + keyOf(entry) + end)),
    );
    const isImported = (): boolean =>
      [...head.files].some(
        ([file, text]) => !isManifest(file) && text.includes(keyOf(entry)) && marks.some((mark) => text.includes(mark)),
      );
    return from && entry.version && from !== entry.version && isImported()
      ? [{ name: keyOf(entry), published: entry.name, from, to: entry.version }]
      : [];
  });
  const rest = indirect.length - upgrades.length;
  const notes =
    rest > 0 ? [`Not compared: ${count(rest, 'indirect dependency', 'indirect dependencies')} in ${path}.`] : [];
  return [...findings, { upgrades, notes }];
}

function added<T>(before: readonly T[] = [], after: readonly T[] = []): T[] {
  const known = new Set(before.map((item) => JSON.stringify(item)));
  return after.filter((item) => !known.has(JSON.stringify(item)));
}
