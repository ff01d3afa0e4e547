import type { FileChange } from '../../../src/core/model/change.ts';
import { clip, count, shortSha } from '../../../src/core/model/words.ts';
import { code, text } from '../../../src/core/render/markdown.ts';
import { plainJson } from '../../../src/core/render/plain.ts';
import { MAX_REPAIR_LINES } from './limits.ts';
import type { Repairable, RepairTask } from './task.ts';

/** The platform has been seen to cut a step's output, so the whole stays under 16 KB. */
const MAX_FINDING_BYTES = 11_000;
const MAX_NAMED = 10;

const GOALS: Record<Repairable, string> = {
  upgrade:
    'An upgraded package breaks the lines below. Make them work with the new version, and keep their behaviour. A finding of severity unsure may need no change.',
  i18n: 'The translations below are broken. Mend each against its source message, and keep its wording and language.',
  proof:
    'Each fault below was planted in a changed line, and no test failed. Add tests that pass on the code as it is and would fail with the fault.',
};

/** What the model is told. Each finding is a line of JSON, so that redaction can blank no more than one of its values. */
export function renderBrief({ verifier, head, findings, files }: RepairTask, projectId: number): string {
  let bytes = 0;
  const lines = findings
    .map((finding) => plainJson(finding).replaceAll('<!--', '<! --'))
    .filter((line) => {
      bytes += Buffer.byteLength(line);
      return bytes <= MAX_FINDING_BYTES;
    });
  const scope = files
    ? `You may edit only these files: ${plainJson(files)}`
    : 'You may only add tests, in a new test file or between those of an existing one. Change and remove no line, not even an import.';
  return [
    GOALS[verifier],
    `Read files with project_id ${projectId} and ref ${head}.`,
    scope,
    `Add and remove at most ${MAX_REPAIR_LINES} lines in all.`,
    'Findings:',
    ...lines,
  ].join('\n');
}

/** It holds none of the model's words, which could skip the pipeline or close an issue. */
export function repairMessage({ verifier, head }: RepairTask, sessionUrl?: string): string {
  const subject =
    verifier === 'proof' ? 'Add tests for the faults that survived' : `Repair what the ${verifier} verifier found`;
  const session = sessionUrl ? `\nDuo-Session: ${sessionUrl}\n` : '';
  return `${subject}\n\nA model proposed these edits for the ${verifier} verdict on ${shortSha(head)}.\n${session}`;
}

/** Ends the note about a repair, so that a branch put back to that head is not repaired again. */
export function repairStamp({ verifier, head }: RepairTask): string {
  return `<!-- repaired ${verifier} ${head} -->`;
}

export function renderRepaired(
  task: RepairTask,
  commit: string,
  changes: readonly FileChange[],
  summary: string,
): string {
  const { verifier, head, leftOut } = task;
  const edits = changes.map(
    ({ path, added, removed }) => `- ${code(path)}: ${count(added.length, 'line')} added, ${removed.length} removed`,
  );
  return [
    '### Gate Repair: committed',
    `Commit ${code(shortSha(commit))} holds a model's edits for the ${code(verifier)} verdict on ${code(shortSha(head))}. Nothing has run them yet.`,
    edits.join('\n'),
    summary.trim() && `The model says, and it can be wrong: ${text(clip(summary, 600))}`,
    leftOut.length > 0 && `The verdict also names ${named(leftOut)}, which this repair could not change.`,
    '**Next:** The new head is verified like any other. A person has to read the commit and approve it.',
    repairStamp(task),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function named(paths: readonly string[]): string {
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
  return paths.slice(0, MAX_NAMED).map(code).join(', ') + more;
}

export function renderNotRepaired(why: string): string {
  return `### Gate Repair: nothing committed\n\nNothing was committed: ${text(clip(why, 900))}.`;
}
