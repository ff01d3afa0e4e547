import * as z from 'zod';
import type { Verdict } from '../../../src/core/model/verdict.ts';
import { isTestPath } from '../../../src/core/policy/path-rules.ts';

/** In the order of repair: tests are written last, for code that works. */
export const REPAIRABLE = ['upgrade', 'i18n', 'proof'] as const;
export type Repairable = (typeof REPAIRABLE)[number];

/** One entry of a verdict's evidence, cut down to what a model needs. */
const Finding = z.object({
  kind: z.string(),
  file: z.string(),
  line: z.int().optional(),
  severity: z.string().optional(),
  package: z.string().optional(),
  from: z.string().optional(),
  to: z.string().optional(),
  key: z.string().optional(),
  reason: z.string().optional(),
  fault: z.string().optional(),
});
export type Finding = z.infer<typeof Finding>;

/** What one session sets out to repair. */
export interface RepairTask {
  verifier: Repairable;
  head: string;
  findings: Finding[];
  /** The files that may be edited. Unset for `proof`, whose repair only adds tests. */
  files?: string[];
  /** Named by the verdict, and closed to a repair. */
  leftOut: string[];
}

const MAX_FILES = 20;
const CLOSED_CATEGORIES = ['permit', 'ci', 'dependencies'];

const CALLS_FOR_REPAIR: Record<Repairable, (finding: Finding, verdict: Verdict) => boolean> = {
  upgrade: (_, { outcome }) => outcome === 'FAIL',
  i18n: ({ severity }, { outcome }) => outcome === 'FAIL' && severity === 'error',
  proof: ({ kind }, { outcome }) => outcome !== 'BROKEN' && kind === 'survived',
};

/** The policy, CI, and manifests, where the easy repair of an upgrade is to undo it. */
export function isClosed(path: string, categoryOf: (path: string) => string): boolean {
  return CLOSED_CATEGORIES.includes(categoryOf(path));
}

/** One task for each verdict that calls for a repair. A job ran the change's code, so its list of files is sifted. */
export function repairTasks(
  verdicts: Partial<Record<Repairable, Verdict>>,
  head: string,
  categoryOf: (path: string) => string,
): RepairTask[] {
  return REPAIRABLE.flatMap((verifier): RepairTask[] => {
    const verdict = verdicts[verifier];
    const findings = (verdict?.evidence ?? [])
      .flatMap((entry) => Finding.safeParse(entry).data ?? [])
      .filter((finding) => verdict && CALLS_FOR_REPAIR[verifier](finding, verdict));
    if (findings.length === 0) return [];
    if (verifier === 'proof') return [{ verifier, head, findings, leftOut: [] }];

    const named = [...new Set(findings.map(({ file }) => file))];
    const files = named
      .filter((path) => !isClosed(path, categoryOf) && !isTestPath(path) && categoryOf(path) !== 'tests')
      .slice(0, MAX_FILES);
    const leftOut = named.filter((path) => !files.includes(path));
    return [{ verifier, head, findings: findings.filter(({ file }) => files.includes(file)), files, leftOut }];
  });
}
