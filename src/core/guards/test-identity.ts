import type { TestCase } from '../model/reports.ts';

/** Leaves out the suite and the job: GitLab drops the first, and sharding changes both. */
export function testIdentity({ classname, name }: TestCase): string {
  return `${classname}\n${name}`;
}

export function testLabel({ classname, name }: TestCase): string {
  return classname && !name.includes(classname) ? `${classname} › ${name}` : name;
}

/** As the ledger keeps a failed test, among a claim's evidence. */
export function outcomeLabel(test: TestCase): string {
  return `${test.status}: ${testLabel(test)}`;
}

export function didRun({ status }: TestCase): boolean {
  return status !== 'skipped';
}

export function didFail({ status }: TestCase): boolean {
  return status === 'failed' || status === 'errored';
}

/** The cases of `cases` whose identity is not among `others`, once each. */
export function casesNotIn<T extends TestCase>(cases: readonly T[], others: readonly TestCase[]): T[] {
  const seen = new Set(others.map(testIdentity));
  return cases.filter((test) => !seen.has(testIdentity(test)) && seen.add(testIdentity(test)));
}
