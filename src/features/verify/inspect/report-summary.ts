import { countLines, countTests, joinByPath } from '../../../core/formats/reports/counts.ts';
import type { CoverageReport, FindingsReport, Report, ScanFinding, TestReport } from '../../../core/model/reports.ts';
import type { CoverageInspection, FindingsInspection, Inspection, TestsInspection } from './model.ts';

export function summariseReport(report: Report): Inspection {
  if (report.kind === 'tests') return summariseTests(report);
  if (report.kind === 'coverage') return summariseCoverage(report);
  if (report.kind === 'findings') return summariseFindings(report);
  const { specVersion: version, components, findings = [] } = report;
  return { kind: 'sbom', format: 'cyclonedx', version, components: components.length, ...tally(findings) };
}

function summariseTests({ cases, suiteErrors, header }: TestReport): TestsInspection {
  return {
    kind: 'tests',
    format: 'junit',
    ...countTests(cases),
    flaky: cases.filter(({ flaky }) => flaky).length || undefined,
    suiteErrors: suiteErrors.length || undefined,
    header: header && { tests: header.tests ?? 0, failures: header.failed ?? 0, errors: header.errored ?? 0 },
  };
}

function summariseCoverage(report: CoverageReport): CoverageInspection {
  const { format, header } = report;
  const files = joinByPath(report.files);
  const { covered, total } = countLines(files);
  return {
    kind: 'coverage',
    format,
    files: files.length,
    linesCovered: covered,
    linesTotal: total,
    header: header && { linesCovered: header.covered, linesTotal: header.total },
  };
}

function summariseFindings({ format, findings, declared, ...report }: FindingsReport): FindingsInspection {
  return {
    kind: 'findings',
    format: format === 'gitlab-security' ? 'gitlab' : format,
    ...tally(findings),
    suppressed: report.suppressed || undefined,
    notFailures: report.notFailures || undefined,
    runs: report.runs,
    // With no run, no scan failed: `runs` tells that case.
    scanFailed: (report.scanFailed && report.runs !== 0) || undefined,
    ...(declared && {
      version: declared.version,
      scanType: declared.type ?? null,
      scanStatus: declared.status ?? null,
    }),
  };
}

function tally(findings: ScanFinding[]): Pick<FindingsInspection, 'findings' | 'bySeverity'> {
  const counts = new Map<string, number>();
  for (const { severity } of findings) counts.set(severity, (counts.get(severity) ?? 0) + 1);
  return { findings: findings.length, bySeverity: Object.fromEntries([...counts].sort()) };
}
