import { isPresent } from '../model/evidence.ts';
import { pairOff } from '../model/pair-off.ts';
import type { Finding } from '../model/reports.ts';
import type { Pointer } from '../model/verification.ts';
import { count, listOf } from '../model/words.ts';
import { contradicted, type Facts, lacking, pointerTo, type Ruling, unverifiable, verified } from './check.ts';

/** Whether the head's report holds a finding that the base's lacks. A finding's id and line do not make it new. */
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
  const [added, fixed] = withoutOld(facts, found, base.value.value);
  if (added.length === 0) return clean(`${count(found.length, 'finding')}, all on the base too`);

  const uncompared = head.value.parts.filter((part) => !base.value.parts.includes(part));
  if (uncompared.length > 0)
    return unverifiable(`${listOf(uncompared)} did not run on the base, so new cannot be told from old`, sources);
  const touched = new Set(facts.changes.map(({ path }) => path));
  const mayHaveMoved = fixed.filter(({ file }) => touched.has(file ?? ''));
  const [certain] = pairOff(
    [added, mayHaveMoved],
    (finding) => `${finding.rule}\n${finding.subject ?? wording(finding)}`,
  );
  if (certain.length === 0)
    return unverifiable(
      'a finding left one file and appeared in another: moved code, or a new one',
      added.map(pointer),
    );
  const excuse = certain.some((finding) => isInChange(facts, finding))
    ? undefined
    : 'the findings lie outside the change';
  return contradicted(`${count(certain.length, 'finding is', 'findings are')} new`, certain.map(pointer), excuse);
}

function withoutOld({ changes }: Facts, head: Finding[], base: Finding[]): [Finding[], Finding[]] {
  const renamed = new Map(changes.map(({ oldPath, path }) => [oldPath, path]));
  let rest: [Finding[], Finding[]] = [
    head,
    base.map((old) => ({ ...old, file: renamed.get(old.file ?? '') ?? old.file })),
  ];
  const place = ({ rule, file, subject }: Finding): string => `${rule}\n${file}\n${subject}`;
  rest = pairOff(rest, (finding) => finding.fingerprints[0] && `${place(finding)}\n${finding.fingerprints[0]}`);
  // Among twins, pairing those that kept their line first leaves the right one to point at.
  rest = pairOff(rest, (finding) => `${place(finding)}\n${wording(finding)}\n${finding.line}`);
  return pairOff(rest, (finding) => `${place(finding)}\n${finding.subject ? '' : wording(finding)}`);
}

/** Messages quote lengths and line numbers. */
function wording({ message }: Finding): string {
  return message.replace(/\d+/g, '#');
}

/** An advisory published, or a rule added, since the base was scanned is not the agent's doing. */
function isInChange({ changes }: Facts, { file, line, subject }: Finding): boolean {
  const aboutPackage = line === undefined && subject !== undefined;
  if (aboutPackage) return changes.some(({ added }) => added.some(({ text }) => text.includes(subject)));
  return changes.some(({ path }) => file === path || file?.endsWith(`/${path}`));
}

function pointer({ severity, rule, message, file, line }: Finding): Pointer {
  return { message: `${severity} ${rule}: ${message}`, file, line };
}
