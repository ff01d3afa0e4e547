import type { FileChange } from '../../model/change.ts';
import { isPresent } from '../../model/evidence.ts';
import type { Outline } from '../../model/outline.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import { hasTestName, isFixturePath } from '../../policy/path-rules.ts';
import { casesNotIn, didRun } from '../test-identity.ts';

export type BothSides = Partial<Pick<Snapshot, 'onBase' | 'onHead'>>;

const OTHER_CODE =
  /\.(?:swift|scala|groovy|kts|exs?|erl|dart|cc?|cpp|cxx|mm?|bats|sh|bash|ps1|feature|robot|lua|pl|t|clj[sc]?|hs|ml|fs|vb|r|jl|zig|nim|cr|elm|sol|coffee)$/i;

/** Why the tests of this file cannot be compared, if they cannot. */
export function whyUnread(change: FileChange, isTest: (path: string) => boolean): string | undefined {
  const { syntax, status, path, oldPath } = change;
  const holdsTests = (name: string): boolean => isTest(name) && !isFixturePath(name);
  const isOnlyMoved = status === 'renamed' && change.before !== undefined && change.before === change.after;
  if (change.kind === 'submodule' || isOnlyMoved) return undefined;
  if (!holdsTests(path) && !holdsTests(oldPath)) {
    const hadInlineTests = (syntax?.before?.inlineTests.length ?? 0) > 0;
    return hadInlineTests && !syntax?.readable ? 'the tests in this file cannot be parsed' : undefined;
  }
  if (!syntax)
    return status !== 'deleted' && OTHER_CODE.test(path)
      ? 'this test file is in a language that is not read'
      : undefined;
  if ((status !== 'added' && !syntax.before) || (status !== 'deleted' && !syntax.after))
    return 'this test file is too large to read, or was a link';
  if (status === 'deleted') return undefined;
  if (!syntax.readable)
    return `this test file cannot be parsed from line ${syntax.after?.errorLine ?? syntax.before?.errorLine}`;
  const isForeign =
    syntax.before && hasTestName(oldPath) && !oldPath.endsWith('conftest.py') && !holdsChecks(syntax.before);
  return isForeign && !syntax.cosmetic && change.removed.length > 0
    ? 'no test in this file is of a form that is known'
    : undefined;
}

export function holdsChecks({ scopes }: Outline): boolean {
  return scopes.some(({ kind, assertions }) => kind === 'test' || assertions.length > 0);
}

/** Added lines can only weaken a test by keeping it from running, which the reports would show. */
export function isVouchedFor(change: FileChange, { onBase, onHead }: BothSides): boolean {
  const [base, head] = [onBase?.reports.tests, onHead?.reports.tests];
  if (change.binary || change.kind !== 'file' || change.removed.length > 0) return false;
  if (!base || !head || !isPresent(base) || !isPresent(head)) return false;
  const ranBefore = base.value.cases.filter(didRun);
  return ranBefore.length > 0 && casesNotIn(ranBefore, head.value.cases.filter(didRun)).length === 0;
}
