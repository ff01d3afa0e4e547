import { isAbsent } from '../model/evidence.ts';
import type { Pointer } from '../model/verification.ts';
import { count } from '../model/words.ts';
import { type ClaimCheck, contradicted, type Facts, lacking, unverifiable, verified } from './check.ts';

export const noTestsWeakened: ClaimCheck = {
  name: 'no_tests_weakened',
  guide: 'no test was deleted or skipped, and no assertion removed or loosened',
  judge({ guards, changes, onHead, onBase }) {
    const findings = guards.filter(({ guard }) => guard === 'tests_weakened' || guard === 'tests_vanished');
    const certain = findings.filter((finding) => finding.certain);
    if (certain.length > 0) return contradicted('a skip or only marker was added', pointers(certain));
    if (findings.length > 0)
      return unverifiable('a test guard fired, and a person has to judge it', pointers(findings));

    const unread = [onHead.reports.tests, onBase.reports.tests].filter(isAbsent);
    const unsettled = unread.find(({ state }) => state === 'pending' || state === 'unreadable');
    if (unsettled) return lacking(unsettled);
    const scope =
      unread.length > 0 ? '; there were no test reports to compare' : ', and every test of the base still runs';
    return verified(`nothing weakens a test in ${count(changes.length, 'changed file')}${scope}`);
  },
};

function pointers(findings: Facts['guards']): Pointer[] {
  return findings.map(({ reason, file, line }) => ({ message: reason, file, line }));
}
