import { lineNaming, type ManifestChange } from '../guards/manifest-changes.ts';
import type { FileChange } from '../model/change.ts';
import type { Manifest } from '../model/manifest.ts';
import type { RiskSpot } from '../model/risk.ts';

type Found = Omit<RiskSpot, 'file'>;

const LOCKED_COMMIT =
  /(?:git\+|\.git#|\/\/codeload\.|#commit=|\bcommit: |revision: |resolved_reference|\bgit = |"ref": ).*[\da-f]{40}/;
const COMPOSER_BRANCH = /"version": "(?:dev-[^"]*|[^"]*-dev)",[^}]{0,500}?"reference": "\w+"/g;
const NPM_ARCHIVE = /\/((?:@[^/\s]+\/)?([^/\s]+))\/-\/(?:@[^/\s]+\/)?\2-([^/\s]+?)\.tgz/;

/** What a file changes that is no move of a package's version. What cannot be told counts as such. */
export function besidesVersions({ change, before, after, otherEdits = [] }: ManifestChange): RiskSpot[] {
  const found =
    !before || !after || change.binary || change.status !== 'modified'
      ? [{ message: change.status === 'modified' ? 'it cannot be read' : `it was ${change.status}` }]
      : after.role === 'manifest'
        ? otherEdits
        : inLockfile(change, before, after);
  return found.map((one) => ({ ...one, file: change.path }));
}

function inLockfile(change: FileChange, before: Manifest, after: Manifest): Found[] {
  const gained = (was: readonly string[] = [], is: readonly string[] = []): string[] =>
    is.filter((one) => !was.includes(one));
  const about = (names: readonly string[], what: string): Found[] =>
    [...new Set(names)].map((name) => ({ message: `${name} ${what}`, line: lineNaming(change, name) }));
  const branches = (text = ''): string[] => text.match(COMPOSER_BRANCH) ?? [];
  const locked = new Set(after.dependencies.map(({ name, version }) => `${name} ${version}`));
  const lines = change.added.flatMap(({ line, text }): Found[] => {
    const start = text.slice(0, 500);
    const [, name, , version] = (after.ecosystem === 'npm' && NPM_ARCHIVE.exec(start)) || [];
    if (name && !locked.has(`${name} ${version}`))
      return [{ message: `${name} is fetched at another version than the lockfile says`, line }];
    return LOCKED_COMMIT.test(start) ? [{ message: 'a package from git is locked to another commit', line }] : [];
  });
  return [
    ...about(gained(before.scripted, after.scripted), 'now runs a script when it is installed'),
    ...about(gained(before.local, after.local), 'now comes from a path'),
    ...lines,
    ...gained(branches(change.before), branches(change.after)).map(() => ({
      message: 'a branch is locked to another commit',
    })),
  ];
}
