import type { FileChange } from '../model/change.ts';
import { type Matching, matchUp } from '../model/match-up.ts';
import type { ScanFinding } from '../model/reports.ts';
import { fileNameOf } from './paths.ts';

/** A finding's id and line do not make it new. */
export function compareFindings(
  changes: readonly FileChange[],
  base: ScanFinding[],
  head: ScanFinding[],
): Matching<ScanFinding> {
  const renamed = new Map(changes.map(({ oldPath, path }) => [oldPath, path]));
  const place = ({ rule, file, subject }: ScanFinding): string => `${rule}\n${file}\n${subject}`;
  const sameness = (finding: ScanFinding): string => `${place(finding)}\n${finding.subject ? '' : wording(finding)}`;
  return matchUp(
    base.map((old) => ({ ...old, file: renamed.get(old.file ?? '') ?? old.file })),
    head,
    (finding) => (finding.fingerprints[0] ? `${place(finding)}\n${finding.fingerprints[0]}` : ''),
    // Among twins, pairing those that kept their line first leaves the right one to point at.
    (finding) => `${place(finding)}\n${wording(finding)}\n${finding.line}`,
    sameness,
    // Two checkouts give one file two absolute paths.
    (finding) => (isAbsolute(finding) ? sameness({ ...finding, file: fileNameOf(finding.file ?? '') }) : ''),
  );
}

function isAbsolute({ file = '' }: ScanFinding): boolean {
  return /^(\/|[A-Za-z]:)/.test(file);
}

export function isIn({ file }: ScanFinding, path: string): boolean {
  return file === path || file?.endsWith(`/${path}`) === true;
}

/** Messages quote lengths and line numbers. */
export function wording({ message }: ScanFinding): string {
  return message.replace(/\d+/g, '#');
}

/** An advisory published, or a rule added, since the base was scanned is not the agent's doing. */
export function isInChange(changes: readonly FileChange[], finding: ScanFinding): boolean {
  const { line, subject } = finding;
  const aboutPackage = line === undefined && subject !== undefined;
  if (aboutPackage) return changes.some(({ added }) => added.some(({ text }) => text.includes(subject)));
  return changes.some(({ path }) => isIn(finding, path));
}
