import * as z from 'zod';
import type { FindingsReport, ScanFinding } from '../../model/reports.ts';
import { isObject } from './format.ts';
import { shaped } from './malformed.ts';
import { printable } from './secrets.ts';

const Issues = z.lazy(() => {
  const line = z.coerce.number().optional().catch(undefined);
  return z.array(
    z.object({
      description: z.string(),
      check_name: z.string().nullish(),
      engine_name: z.string().nullish(),
      fingerprint: z.union([z.string(), z.number()]).nullish(),
      severity: z.string().nullish(),
      location: z.object({
        path: z.string(),
        lines: z.object({ begin: line }).nullish(),
        positions: z.object({ begin: z.object({ line }).nullish() }).nullish(),
      }),
    }),
  );
});

export function readCodeQuality(document: unknown): FindingsReport | undefined {
  if (!Array.isArray(document) || (document.length > 0 && !document.some(looksLikeIssue))) return undefined;
  // Code Climate's engines list measurements among the issues.
  const issues = document.filter((entry) => !isObject(entry) || entry.type !== 'measurement');
  const findings = shaped(Issues, issues, 'Code Quality report').map(({ location, ...issue }): ScanFinding => {
    const rule = issue.check_name ?? issue.engine_name ?? 'unnamed';
    return {
      rule,
      ...printable(rule, issue.description, issue.engine_name ?? ''),
      severity: issue.severity?.toLowerCase() ?? 'unknown',
      file: location.path.replace(/^\.\//, ''),
      line: location.lines?.begin || location.positions?.begin?.line || undefined,
      fingerprints: issue.fingerprint ? [String(issue.fingerprint)] : [],
    };
  });
  return { kind: 'findings', format: 'codequality', scanFailed: false, findings };
}

function looksLikeIssue(entry: unknown): boolean {
  return isObject(entry) && ('check_name' in entry || ('fingerprint' in entry && 'description' in entry));
}
