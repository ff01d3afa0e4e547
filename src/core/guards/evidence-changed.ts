import { isUnreadManifest, manifestKind } from '../formats/manifests/names.ts';
import { type DiffLine, type FileChange, touchedPaths } from '../model/change.ts';
import type { GuardFinding } from '../model/guard.ts';
import type { PipelineUse } from '../model/pipeline-files.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { clip, count } from '../model/words.ts';
import { isFixturePath } from '../policy/path-rules.ts';
import type { DiffFacts } from './diff-facts.ts';
import { makeLinesFor } from './evidence/make-lines.ts';
import { changedScript, changedScriptAmong } from './evidence/package-scripts.ts';
import { settingsKind } from './evidence/settings-files.ts';
import { type Picker, pickerFor } from './evidence/shared-files.ts';
import { newSuppressions, type Suppression } from './evidence/suppressions.ts';
import { fileNameOf, folderOf, foldersOf } from './paths.ts';

type Facts = Pick<DiffFacts, 'changes' | 'categoryOf'> & Pick<Snapshot, 'pipelineFiles'>;

/** A new version of the same action or hook is a dependency bump, like a new version of the test runner. */
const PINNED_VERSION = /^(\s*(?:- )?(?:uses: *[\w./-]+@|rev: )).*/;

/** A change to what makes the evidence: a green pipeline then says less than it did. */
export function evidenceChanged(facts: Facts): GuardFinding[] {
  const newPackages = newPackageFolders(facts.changes);
  const settings = facts.changes.flatMap((change) => {
    if ([change.path, change.oldPath].some((path) => facts.categoryOf(path) === 'ci')) {
      return wholeFile(change, 'the CI configuration');
    }
    const inPipeline = changedInPipeline(change, facts);
    if (inPipeline.length > 0) return inPipeline;
    const isOwnSetting = change.status === 'added' && foldersOf(change.path).some((folder) => newPackages.has(folder));
    return isOwnSetting || (isFixturePath(change.path) && isFixturePath(change.oldPath)) ? [] : changedSettings(change);
  });
  return [...settings, ...unfollowed(facts), ...suppressionFindings(newSuppressions(facts))];
}

/** A change to what the pipeline runs of a file. */
export function changedInPipeline(change: FileChange, { pipelineFiles }: Pick<Facts, 'pipelineFiles'>): GuardFinding[] {
  const use = pipelineFiles?.uses.get(change.oldPath) ?? pipelineFiles?.uses.get(change.path);
  if (!use) return [];
  const what = `a file that ${use.by} uses`;
  if (use.kind === 'package' && change.status === 'added') return [];
  if (change.status !== 'modified' || !isLoaded(change)) return wholeFile(change, what);
  if (use.kind === 'make') return difference(change, makeLinesFor(use.parts), `a target that ${use.by} runs changed`);
  return use.kind === 'package' ? changedPackage(change, use) : wholeFile(change, what);
}

function changedPackage(change: FileChange, { parts }: PipelineUse): GuardFinding[] {
  return scriptFinding(change, changedScriptAmong(change.before ?? '', change.after ?? '', parts));
}

function unfollowed({ pipelineFiles, changes, categoryOf }: Facts): GuardFinding[] {
  const mayBeRun = touchedPaths(changes).some((path) => categoryOf(path) !== 'docs');
  if (!pipelineFiles?.gap || !mayBeRun) return [];
  return [{ guard: 'evidence_changed', reason: `the pipeline may run a changed file: ${pipelineFiles.gap}` }];
}

/** Folders that gain a manifest, and in which the change touches nothing that was there before. */
function newPackageFolders(changes: readonly FileChange[]): Set<string> {
  const old = new Set(changes.filter(({ status }) => status !== 'added').flatMap(({ oldPath }) => foldersOf(oldPath)));
  const manifests = changes.filter(
    ({ status, path }) => status === 'added' && (manifestKind(path) || isUnreadManifest(path)),
  );
  return new Set(manifests.map(({ path }) => folderOf(path)).filter((folder) => !old.has(folder)));
}

function changedSettings(change: FileChange): GuardFinding[] {
  const kind = settingsKind(change.path) ?? settingsKind(change.oldPath);
  if (kind) return wholeFile(change, `the ${kind} configuration`);
  const pick = pickerFor(change.path) ?? pickerFor(change.oldPath);
  const hasScripts = /^(?:package|composer)\.json$/.test(fileNameOf(change.oldPath));
  if (!pick && !hasScripts) return [];
  if (!isLoaded(change)) return [finding('this file may hold test settings, and cannot be read', change)];
  if (pick) return difference(change, pick, 'test, lint or coverage settings changed');

  const name = change.before === undefined ? undefined : changedScript(change.before, change.after ?? '{}');
  return scriptFinding(change, name);
}

function scriptFinding(change: FileChange, name: string | undefined): GuardFinding[] {
  if (name === undefined) return [];
  const line = change.added.find(({ text }) => text.includes(`"${name}"`))?.line;
  return [finding(`"${clip(name, 60)}" in ${fileNameOf(change.oldPath)} changed`, change, line)];
}

function wholeFile(change: FileChange, what: string): GuardFinding[] {
  if (change.status !== 'modified') return [finding(`${what} was ${change.status}`, change)];
  const onlyModeChanged = change.before === change.after;
  if (!isLoaded(change) || onlyModeChanged) return [finding(`${what} changed`, change)];
  return difference(change, (lines) => lines, `${what} changed`);
}

function isLoaded({ status, before, after }: FileChange): boolean {
  return (status === 'added' || before !== undefined) && (status === 'deleted' || after !== undefined);
}

/** The first picked line that differs, comments and blank lines aside. Order and indentation count. */
function difference(change: FileChange, pick: Picker, reason: string): GuardFinding[] {
  const comment = /\.(?:[cm]?[jt]s|jsonc?|gradle|kts)$/.test(change.path) ? /^\s*(?:\/\/|$)/ : /^\s*(?:#(?!!)|$)/;
  const linesOf = (text = ''): DiffLine[] =>
    pick(
      text
        .split('\n')
        .map((line, index) => ({ line: index + 1, text: line.trimEnd().replace(PINNED_VERSION, '$1') }))
        .filter((line) => !comment.test(line.text)),
    );
  const [before, after] = [linesOf(change.before), linesOf(change.after)];
  const first = after.find(({ text }, index) => text !== before[index]?.text);
  return first || before.length > after.length ? [finding(reason, change, first?.line)] : [];
}

/** One for each file. */
function suppressionFindings(suppressions: Suppression[]): GuardFinding[] {
  const byFile = new Map<string, { first: Suppression; total: number }>();
  for (const suppression of suppressions) {
    const { first = suppression, total = 0 } = byFile.get(suppression.file) ?? {};
    byFile.set(suppression.file, { first, total: total + 1 });
  }
  return [...byFile].map(([path, { first, total }]) =>
    finding(`${count(total, 'new suppression')}: ${first.directive.replace(/^#!?\[/, '')}`, { path }, first.line),
  );
}

function finding(reason: string, { path }: { path: string }, line?: number): GuardFinding {
  return { guard: 'evidence_changed', reason, file: path, ...(line && { line }) };
}
