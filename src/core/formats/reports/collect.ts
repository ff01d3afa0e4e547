import { hasCode } from '../../model/errors.ts';
import { absent, type Evidence, type EvidenceSource, present } from '../../model/evidence.ts';
import type { FindingsReport, Report } from '../../model/reports.ts';
import { REPORT_KINDS, REPORT_NAMES, type ReportKind, type Reports } from '../../model/snapshot.ts';
import { measureCoverage } from './coverage.ts';
import { readLongReports, readReports } from './index.ts';

interface Read<T extends Report = Report> {
  file: string;
  job?: string;
  report: T;
}

/** What a file that we could not read was meant to be. One that looks like nothing could be anything. */
const LOOKS: [RegExp, ReportKind[]][] = [
  [/<test(suite|case)/, ['tests']],
  [/<(coverage|report)\b|^(TN|SF|mode):/m, ['coverage']],
  [/cyclonedx/i, ['sbom']],
  [/sarif|"runs"|"check_name"|"fingerprint"/, ['lint']],
  [/"vulnerabilities"/, ['secrets', 'vulnerabilities']],
];

export interface ReadReports {
  read: Read[];
  /** Why a kind cannot be whole. */
  spoilt: Map<ReportKind, string>;
}

/** Sorts files by their content. With `rest`, `text` is only the start of a file. */
export function readFiles(
  files: readonly { name: string; text: string; rest?: Iterable<string> }[],
  job?: string,
): ReadReports {
  const read: Read[] = [];
  const spoilt = new Map<ReportKind, string>();
  for (const { name, text, rest } of files) {
    try {
      for (const report of rest ? readLongReports(text, rest) : readReports(text))
        read.push({ file: name, job, report });
    } catch (error) {
      if (!hasCode(error, 'UNREADABLE', 'TOO_LARGE')) throw error;
      const kinds = LOOKS.find(([look]) => look.test(text.slice(0, 4000)))?.[1] ?? REPORT_KINDS;
      for (const kind of kinds) spoilt.set(kind, `${name} cannot be read: ${error.message}`);
    }
  }
  return { read, spoilt };
}

/** One report of each kind. One unreadable file makes its whole kind unreadable. */
export function mergeReports(batches: readonly ReadReports[], commit: string, source: EvidenceSource): Reports {
  const read = batches.flatMap((batch) => batch.read);
  const spoilt = new Map(batches.flatMap((batch) => [...batch.spoilt]));
  const of = <K extends Report['kind']>(kind: K) =>
    read.filter((one): one is Read<Extract<Report, { kind: K }>> => one.report.kind === kind);
  function merged<R extends Report, T>(kind: ReportKind, found: Read<R>[], merge: (reports: R[]) => T): Evidence<T> {
    const fault = spoilt.get(kind) ?? found.map(faultOf).find(Boolean);
    if (fault) return absent('unreadable', fault, source);
    if (found.length === 0) return absent('missing', `${source.name} holds no ${REPORT_NAMES[kind]}`);
    return present(merge(found.map(({ report }) => report)), commit, source);
  }
  const findings = (kind: 'lint' | 'secrets' | 'vulnerabilities'): Reports['lint'] =>
    merged(
      kind,
      of('findings').filter(({ report }) => kindOf(report) === kind),
      (reports) => ({
        value: reports.flatMap((report) => report.findings),
        parts: [...new Set(reports.flatMap((report) => report.scan ?? []))].sort(),
      }),
    );

  const covering = of('coverage');
  const coverage = merged('coverage', covering, () => ({
    value: measureCoverage(
      covering.map(({ file, job, report: { format, roots, files } }) => ({ file, job, format, roots, files })),
    ),
    parts: [],
  }));
  return {
    tests: merged('tests', of('tests'), (reports) => ({
      cases: reports.flatMap((report) => report.cases),
      suiteErrors: reports.flatMap((report) => report.suiteErrors),
    })),
    coverage:
      coverage.state === 'present' && coverage.value.value.lines.total === 0
        ? absent('unreadable', 'the coverage report lists no line', source)
        : coverage,
    lint: findings('lint'),
    secrets: findings('secrets'),
    vulnerabilities: findings('vulnerabilities'),
    sbom: merged('sbom', of('sbom'), (reports) => ({
      value: reports.flatMap((report) => report.components),
      parts: [],
    })),
  };
}

function kindOf({ format, scan }: FindingsReport): ReportKind {
  if (format !== 'gitlab-security') return 'lint';
  return scan === 'secret_detection' ? 'secrets' : 'vulnerabilities';
}

function faultOf({ file, report }: Read): string | undefined {
  if (report.kind === 'findings' && report.scanFailed) return `${file} says that its scan did not finish`;
  if (report.kind !== 'tests') return undefined;
  const { failed = 0, errored = 0 } = report.header ?? {};
  const listsOne =
    report.suiteErrors.length > 0 ||
    report.cases.some(({ status, flaky }) => flaky || status === 'failed' || status === 'errored');
  return failed + errored > 0 && !listsOne ? `${file} counts failures in its header, but lists none` : undefined;
}
