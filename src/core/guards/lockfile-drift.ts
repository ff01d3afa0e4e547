import { COMPUTED } from '../formats/manifests/contents.ts';
import { isLockfilePath, isUnreadManifest, manifestKind } from '../formats/manifests/names.ts';
import type { FileChange } from '../model/change.ts';
import type { GuardFinding } from '../model/guard.ts';
import type { Dependency, Manifest } from '../model/manifest.ts';
import { clip, count, listOf } from '../model/words.ts';
import { isFixturePath } from '../policy/path-rules.ts';
import { checksumChanges } from './checksum-changes.ts';
import type { DiffFacts } from './diff-facts.ts';
import { lineNaming, type ManifestChange, manifestChanges } from './manifest-changes.ts';
import { folderOf } from './paths.ts';

/** A lockfile is what gets installed, and nobody reads it. It should change only as its manifests ask. */
export function lockfileDrift({ changes }: Pick<DiffFacts, 'changes'>): GuardFinding[] {
  const real = changes.filter(({ path }) => !isFixturePath(path));
  const lockfiles = manifestChanges(real, 'lockfile');
  const unsupported = real.filter(
    ({ path, status }) => status !== 'deleted' && isLockfilePath(path) && !manifestKind(path),
  );
  const edited = manifestChanges(real, 'manifest');
  // A requirements file with hashes is its own lockfile.
  const rehashed = edited.flatMap(({ change, before, after }) => checksumFindings(change, before, after));
  if (lockfiles.length + unsupported.length === 0) return rehashed;

  const manifests = edited.filter(changesRequirements);
  const unread = real.map(({ path }) => path).filter(isUnreadManifest);
  const anyManifest = [...unread, ...manifests.map(({ change }) => change.path)];
  return [
    ...rehashed,
    ...lockfiles.flatMap((lockfile) => driftOf(lockfile, lockfiles, manifests, real)),
    ...unsupported
      .filter(({ binary, added }) => binary || added.length > 0)
      .filter(({ path }) => !anyManifest.some((manifest) => manifest.startsWith(folderOf(path))))
      .map((change) => finding(change, 'this lockfile changed with no manifest change, and its format is not read')),
  ];
}

function driftOf(
  lockfile: ManifestChange,
  all: ManifestChange[],
  manifests: ManifestChange[],
  changes: FileChange[],
): GuardFinding[] {
  const { change, after } = lockfile;
  if (lockfile.unreadable && change.status !== 'deleted')
    return [finding(change, 'this lockfile changed and cannot be read')];
  if (!after) return [];
  const folder = folderOf(change.path);
  // A project that changes package manager deletes one lockfile and adds another.
  const replaced = all.find(
    (other) => !other.after && other.before?.ecosystem === after.ecosystem && folderOf(other.change.path) === folder,
  );
  const known = (lockfile.before ?? replaced?.before)?.dependencies ?? [];
  const own = manifests.filter((manifest) => feeds(manifest, after, folder));
  // A Gradle script may take its versions from the properties.
  const properties = after.ecosystem === 'maven' && changes.some(({ path }) => path.endsWith('gradle.properties'));
  const explained = own.length > 0 || properties;

  const names = new Set(known.map(({ name }) => name));
  const origins = new Set(known.map(originOf));
  const sources = new Set(known.map(({ source }) => source));
  const asked = askedSources(own);
  const redirected = after.dependencies.filter((entry) => {
    if (origins.has(originOf(entry)) || asked.has(entry.name)) return false;
    if (names.has(entry.name)) return true;
    // A new package may come from wherever the others do.
    return explained && known.length > 0 && entry.source !== undefined && !sources.has(entry.source);
  });
  const gained = explained ? [] : after.dependencies.filter(({ name }) => !names.has(name));

  const moved = new Set([...asked, ...redirected.map(({ name }) => name)]);
  const findings = checksumFindings(change, lockfile.before ?? replaced?.before, after, moved);
  if (redirected[0]) {
    const where = clip(redirected[0].source ?? 'the default registry', 100);
    findings.push(
      finding(
        change,
        `${namesOf(redirected)} from a source that no manifest change asks for, such as ${where}`,
        redirected[0],
      ),
    );
  }
  if (gained[0])
    findings.push(finding(change, `${namesOf(gained)} added with no manifest change to explain it`, gained[0]));
  return findings;
}

/** `moved` names the packages that have another source, and so may have other content. */
function checksumFindings(
  change: FileChange,
  before?: Manifest,
  after?: Manifest,
  moved = new Set<string>(),
): GuardFinding[] {
  if (!before || !after) return [];
  const { changed, weakened } = checksumChanges(before, after);
  const report = (releases: Dependency[], what: string): GuardFinding[] => {
    const stayed = releases.filter(({ name }) => !moved.has(name));
    return stayed[0] ? [finding(change, `${namesOf(stayed)} with ${what} at the same version`, stayed[0])] : [];
  };
  return [...report(changed, 'another checksum'), ...report(weakened, 'a checksum removed or weakened')];
}

/** An edit to a script or a description explains nothing. */
function changesRequirements({ before, after, unreadable, change }: ManifestChange): boolean {
  const requirements = (manifest: Manifest | undefined): string =>
    JSON.stringify({ ...manifest, dependencies: manifest?.dependencies.map((entry) => JSON.stringify(entry)).sort() });
  // Features, extras and the language's version also decide what is installed.
  const selects =
    /features|extras|\[[\w, -]+\][^\n]{0,80}["']|requires-python|^python\b|^go \d|^tool\b|workspaces|optional/;
  const edited = [...change.added, ...change.removed].some(({ text }) => selects.test(text.slice(0, 300)));
  return unreadable || edited || after?.opaque.includes(COMPUTED) || requirements(before) !== requirements(after);
}

function feeds({ change, before, after }: ManifestChange, lockfile: Manifest, folder: string): boolean {
  if (manifestKind(change.path)?.ecosystem !== lockfile.ecosystem) return false;
  const self = (after ?? before)?.self;
  // A module outside the folder feeds it through a path dependency, a catalog or an import, which these do not show.
  const mayBeLinked = ['go', 'maven'].includes(lockfile.ecosystem) || /\.(gemspec|props|targets)$/i.test(change.path);
  return (
    change.path.startsWith(folder) ||
    mayBeLinked ||
    lockfile.local.some((name) => name.toLowerCase() === self?.toLowerCase())
  );
}

/** The packages whose source a manifest has just set or cleared. */
function askedSources(manifests: ManifestChange[]): Set<string> {
  const sourced = (manifest: Manifest | undefined): Dependency[] =>
    [...(manifest?.dependencies ?? []), ...(manifest?.overrides ?? [])].filter(({ source }) => source !== undefined);
  const only = (these: Dependency[], those: Dependency[]): string[] => {
    const shared = new Set(those.map(originOf));
    return these.filter((entry) => !shared.has(originOf(entry))).map(({ name }) => name);
  };
  return new Set(
    manifests.flatMap(({ before, after }) => [
      ...only(sourced(before), sourced(after)),
      ...only(sourced(after), sourced(before)),
    ]),
  );
}

function originOf({ name, source = '' }: Dependency): string {
  return `${name}\0${source}`;
}

function namesOf(entries: Dependency[]): string {
  const names = [...new Set(entries.map(({ name }) => clip(name, 80)))];
  return `${count(names.length, 'package')} (${listOf(names)})`;
}

function finding(change: FileChange, reason: string, entry?: Dependency): GuardFinding {
  const line = entry && lineNaming(change, entry.name);
  return { guard: 'lockfile_drift', reason, file: change.path, ...(line && { line }) };
}
