import type { DiffFacts } from '../../../src/core/guards/diff-facts.ts';
import { evidenceChanged } from '../../../src/core/guards/evidence-changed.ts';
import { testsWeakened } from '../../../src/core/guards/tests-weakened/index.ts';
import type { FileChange } from '../../../src/core/model/change.ts';
import type { Outline } from '../../../src/core/model/outline.ts';
import type { Snapshot } from '../../../src/core/model/snapshot.ts';
import { isFixturePath, isTestPath } from '../../../src/core/policy/path-rules.ts';
import { isClosed, type RepairTask } from './task.ts';

export const MAX_REPAIR_LINES = 200;

/** Why a repair may not write to this path. */
export function whyOffLimits(
  { verifier, files }: RepairTask,
  path: string,
  categoryOf: DiffFacts['categoryOf'],
): string | undefined {
  const edited = `the model edited ${path}`;
  if (isClosed(path, categoryOf)) return `${edited}, and a repair never changes CI, the policy or a manifest`;
  if (!files) return isTestPath(path) && !isFixturePath(path) ? undefined : `${edited}, and may only add tests`;
  if (files.includes(path)) return undefined;
  return isTestPath(path)
    ? `${edited}, and a repair for ${verifier} never changes a test`
    : `${edited}, which the verdict does not name`;
}

/** Why this commit may not be pushed. It is judged by git's diff of it, and not by what the model said. */
export function whyNotRepair(task: RepairTask, diff: DiffFacts & Pick<Snapshot, 'pipelineFiles'>): string | undefined {
  const { changes, categoryOf } = diff;
  if (changes.length === 0) return 'the edits change nothing';
  const lines = changes.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);
  if (lines > MAX_REPAIR_LINES) return `the edits change ${lines} lines, and the limit is ${MAX_REPAIR_LINES}`;
  for (const change of changes) {
    const why = whyOffLimits(task, change.path, categoryOf) ?? whyNotEdit(task, change);
    if (why) return why;
  }
  // A finding with no file only says that the pipeline could not be followed, which the new head's verification says too.
  const guard = [...evidenceChanged(diff), ...testsWeakened(diff)].find(({ file }) => file);
  return guard && `the guard ${guard.guard} fired on the edit of ${guard.file}: ${guard.reason}`;
}

function whyNotEdit({ files }: RepairTask, change: FileChange): string | undefined {
  const { path, status, binary } = change;
  if (binary || !(status === 'modified' || (status === 'added' && !files)))
    return `the change to ${path} is no edit of its text`;
  return files || onlyAddsTests(change) ? undefined : `the edit of ${path} does something other than add tests`;
}

function onlyAddsTests({ added, removed, syntax }: FileChange): boolean {
  // Git shows a last line as changed when it gains its line break.
  const keepsLines = removed.every(({ text }) => added.some((line) => line.text === text));
  const [before, after] = [testsIn(syntax?.before), testsIn(syntax?.after)];
  const keepsTests = before.every((test) => after.includes(test));
  return syntax?.readable === true && keepsLines && keepsTests && after.length > before.length;
}

function testsIn(outline: Outline | undefined): string[] {
  return (outline?.scopes ?? []).filter(({ kind }) => kind === 'test').map(({ name, body }) => `${name}\n${body}`);
}
