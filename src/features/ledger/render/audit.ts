import { resetsLevels } from '../../../core/ledger/fold.ts';
import { mayBeGroupKey, READ_WITH_GROUP_KEY } from '../../../core/ledger/unlisted-key.ts';
import type { AuditReport, RepairReport } from '../../../core/model/ledger-reports.ts';
import type { LedgerProblem } from '../../../core/model/record.ts';
import { count, shortSha } from '../../../core/model/words.ts';
import { plain } from '../../../core/render/plain.ts';
import { columns, NO_LEDGER, problemLines } from '../../../core/render/table.ts';

const MAX_PROBLEMS = 20;

const REPAIR = 'run `permit ledger repair --dry-run`';
const NEXT: Record<LedgerProblem['code'], string> = {
  foreign_commit: `if a key is missing from the policy or its lastSeq is too low, correct that; otherwise ${REPAIR}.`,
  rewind: `${REPAIR} soon, before the server prunes the commit.`,
  untrusted_key: `list the key with its lastSeq to keep its records; to give them up, ${REPAIR}.`,
  newer_release: 'upgrade Permit Gate.',
  bad_record: `only a holder of a signing key can have done this. Retire that key before the record, then ${REPAIR}.`,
};

export function renderAudit({ tip, checked, rewindChecked, keys, repairs, problems }: AuditReport): string {
  if (!tip && problems.length === 0) return NO_LEDGER;
  const keyRows = keys.map(({ keyId, publicKey, records, newestSeq }) => [
    `  key ${keyId}`,
    records > 0 ? `${count(records, 'record')}, the newest #${newestSeq}` : 'no records',
    publicKey ?? 'not in the policy',
  ]);
  const lines = [`Checked ${count(checked, 'record')}${tip ? ` at ${shortSha(tip)}` : ''}.`, ...columns(keyRows)];
  if (repairs.length > 0) lines.push(`Repaired before: ${repairs.map((seq) => `#${seq}`).join(', ')}.`);
  if (!rewindChecked) lines.push("Not checked for a rewind: that takes the project's push events, or --expect COMMIT.");
  if (problems.length === 0) return [...lines, 'No problem found.'].join('\n');

  lines.push('', `${count(problems.length, 'problem')}:`, ...problemLines(problems.slice(0, MAX_PROBLEMS)));
  if (problems.length > MAX_PROBLEMS) lines.push('  Pass --json for the rest.');
  if (mayBeGroupKey(problems)) lines.push(READ_WITH_GROUP_KEY);
  return [...lines, ...new Set(problems.map(({ code }) => `Next: ${NEXT[code]}`))].join('\n');
}

export function renderRepair({ repair, kept = 0, commit }: RepairReport): string {
  if (!repair) return 'Nothing to repair.';
  const { problems, restored, lost, distrustedKeys } = repair;
  return [
    `${commit ? 'Repaired' : 'Would repair'} ${count(problems.length, 'problem')}:`,
    ...problemLines(problems),
    `Kept: ${count(kept, 'record')}${restored > 0 ? `, ${restored} of them restored` : ''}.`,
    ...lost.map((id) => `Given up: the newest records of commit ${plain(id)}.`),
    ...distrustedKeys.map((id) => `Given up: the records of key ${plain(id)} that the policy does not cover.`),
    ...(resetsLevels(repair)
      ? ['Every agent returns to assisted. If a freeze was among those records, set it again.']
      : []),
    commit ? `Pushed ${shortSha(commit)}. The history is kept.` : 'Nothing was written.',
  ].join('\n');
}

export function renderKey({ privateKey, publicKey }: { privateKey: string; publicKey: string }): string {
  return [
    'Store this secret as the protected, masked CI variable PERMIT_SIGNING_KEY. It is saved nowhere else.',
    '',
    `  ${privateKey}`,
    '',
    'Add the public key to .permit/policy.yml on the default branch:',
    '',
    '  trust:',
    '    keys:',
    `      - publicKey: ${publicKey}`,
  ].join('\n');
}
