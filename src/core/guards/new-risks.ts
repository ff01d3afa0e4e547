import type { FileChange } from '../model/change.ts';
import { isPresent } from '../model/evidence.ts';
import type { GuardFinding } from '../model/guard.ts';
import type { ScanFinding } from '../model/reports.ts';
import type { ScanKind, Snapshot } from '../model/snapshot.ts';
import { compareFindings, isInChange } from './scan-findings.ts';

type Facts = Pick<Snapshot, 'onBase' | 'onHead'> & { changes: readonly FileChange[] };

/** The guards that rest on a scanner's report, and so are known only when the pipeline has run. */
export const SCAN_GUARDS: readonly string[] = ['new_secret', 'new_vulnerability'];

/** A new secret, or a new high or critical vulnerability, whatever was claimed. */
export function newRisks(facts: Facts): GuardFinding[] {
  const secrets = notOnBase(facts, 'secrets').map(({ rule, file, line }) => ({
    guard: 'new_secret',
    reason: `the scanner found a secret (${rule})`,
    file,
    line,
  }));
  const vulnerabilities = notOnBase(facts, 'vulnerabilities')
    .filter(({ severity }) => severity === 'high' || severity === 'critical')
    .map(({ severity, rule, message, file, line }) => ({
      guard: 'new_vulnerability',
      reason: `${severity} ${rule}: ${message}`,
      file,
      line,
    }));
  return [...secrets, ...vulnerabilities];
}

function notOnBase({ changes, onBase, onHead }: Facts, kind: ScanKind): ScanFinding[] {
  const [base, head] = [onBase.reports[kind], onHead.reports[kind]];
  const found = isPresent(head) ? head.value : onHead.partialScans?.[kind];
  if (!found) return [];
  const { gained } = compareFindings(changes, isPresent(base) ? base.value.value : [], found.value);
  const isCompared = isPresent(base) && found.parts.every((part) => base.value.parts.includes(part));
  // Secret detection reads the branch's own commits. Other scanners list the whole project's old findings too.
  return isCompared || kind === 'secrets' ? gained : gained.filter((finding) => isInChange(changes, finding));
}
