import { compareFindings, isIn, isInChange, wording } from '../guards/scan-findings.ts';
import { touchedPaths } from '../model/change.ts';
import { isPresent } from '../model/evidence.ts';
import { matchUp } from '../model/match-up.ts';
import type { ScanFinding } from '../model/reports.ts';
import type { Pointer } from '../model/verification.ts';
import { count, listOf } from '../model/words.ts';
import { contradicted, type Facts, lacking, pointerTo, type Ruling, unverifiable, verified } from './check.ts';

/** Whether the head's report holds a finding that the base's lacks. */
export function judgeFindings(facts: Facts, kind: 'lint' | 'secrets' | 'vulnerabilities'): Ruling {
  const [base, head] = [facts.onBase.reports[kind], facts.onHead.reports[kind]];
  if (!isPresent(head)) return lacking(head);
  const found = head.value.value;
  const sources = [pointerTo(head, 'head'), ...(isPresent(base) ? [pointerTo(base, 'base')] : [])];
  const skipped = isPresent(base) ? base.value.parts.filter((part) => !head.value.parts.includes(part)) : [];
  const clean = (reason: string): Ruling =>
    skipped.length > 0
      ? unverifiable(`${listOf(skipped)} ran on the base and not on the head`, sources)
      : verified(reason, sources);

  if (found.length === 0) return clean('nothing was found');
  if (!isPresent(base))
    return unverifiable(`${count(found.length, 'finding')} may be old or new: ${base.detail}`, sources);
  const { gained: added, lost: fixed } = compareFindings(facts.changes, base.value.value, found);
  if (added.length === 0) return clean(`${count(found.length, 'finding')}, all on the base too`);

  const uncompared = head.value.parts.filter((part) => !base.value.parts.includes(part));
  if (uncompared.length > 0)
    return unverifiable(`${listOf(uncompared)} did not run on the base, so new cannot be told from old`, sources);
  const touched = touchedPaths(facts.changes);
  const certain = matchUp(
    fixed.filter((finding) => touched.some((path) => isIn(finding, path))),
    kind === 'secrets' ? added.filter((finding) => !isOnOldLine(facts, finding)) : added,
    (finding) => `${finding.rule}\n${finding.subject ?? wording(finding)}`,
  ).gained;
  if (certain.length === 0)
    return unverifiable('what looks new lies in code that may only have moved', added.map(pointer));
  const excuse = certain.some((finding) => isInChange(facts.changes, finding))
    ? undefined
    : 'the findings lie outside the change';
  return contradicted(`${count(certain.length, 'finding is', 'findings are')} new`, certain.map(pointer), excuse);
}

/** Secret detection reads the commits of one push, so the base's report does not list the secrets that it holds. */
function isOnOldLine({ changes }: Facts, finding: ScanFinding): boolean {
  const after = changes.find(({ path }) => isIn(finding, path))?.after;
  const text = after?.split('\n')[(finding.line ?? 0) - 1]?.trim();
  return changes.some(({ removed }) => removed.some((line) => text && line.text.trim() === text));
}

function pointer({ severity, rule, message, file, line }: ScanFinding): Pointer {
  return { message: `${severity} ${rule}: ${message}`, file, line };
}
