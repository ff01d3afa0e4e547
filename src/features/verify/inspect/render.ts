import { count, listOf } from '../../../core/model/words.ts';
import { plain } from '../../../core/render/plain.ts';
import type {
  CoverageInspection,
  FindingsInspection,
  Inspection,
  ManifestInspection,
  TestsInspection,
} from './model.ts';

const TITLES = {
  junit: 'JUnit report',
  cobertura: 'Cobertura report',
  jacoco: 'JaCoCo report',
  go: 'Go coverage profile',
  lcov: 'LCOV report',
  codequality: 'Code Quality report',
  sarif: 'SARIF log',
  gitlab: 'GitLab security report',
  cyclonedx: 'CycloneDX report',
};
const MAX_PACKAGES = 40;

/** A line, or a falsy value where it does not apply. */
type Line = string | false | 0 | null | undefined;

export function renderInspection(inspection: Inspection): string {
  const title =
    'format' in inspection
      ? TITLES[inspection.format]
      : `${inspection.as} (${inspection.ecosystem} ${inspection.kind})`;
  const [headline, ...details] = linesOf(inspection).flatMap((line) => (line ? plain(line) : []));
  return [`${plain(title)}: ${headline}`, ...details.map((line) => `  ${line}`)].join('\n');
}

function linesOf(inspection: Inspection): Line[] {
  if (inspection.kind === 'tests') return testLines(inspection);
  if (inspection.kind === 'coverage') return coverageLines(inspection);
  return 'names' in inspection ? manifestLines(inspection) : findingLines(inspection);
}

function testLines({ tests, passed, failed, errored, skipped, flaky, suiteErrors, header }: TestsInspection): Line[] {
  return [
    count(tests, 'test'),
    tests && `${passed} passed, ${failed} failed, ${errored} errored, ${skipped} skipped`,
    flaky && `${count(flaky, 'test')} passed only on a rerun.`,
    suiteErrors && `${count(suiteErrors, 'error')} outside any test: the run did not pass.`,
    header &&
      `Its own totals differ: ${count(header.tests, 'test')}, ${count(header.failures, 'failure')}, ${count(header.errors, 'error')}.`,
    tests === skipped && 'No test ran, so this is no evidence of a pass.',
  ];
}

function coverageLines({ files, linesCovered, linesTotal, header }: CoverageInspection): Line[] {
  return [
    linesTotal === 0
      ? 'no lines, so no percentage'
      : `${((100 * linesCovered) / linesTotal).toFixed(2)}% of lines covered`,
    `${linesCovered} of ${count(linesTotal, 'line')} in ${count(files, 'file')}`,
    header && `Its own totals differ: ${header.linesCovered} of ${count(header.linesTotal, 'line')}.`,
  ];
}

function findingLines({
  findings,
  bySeverity,
  components,
  scanType,
  suppressed,
  notFailures,
  scanFailed,
  runs,
}: FindingsInspection): Line[] {
  return [
    components !== undefined && count(components, 'component'),
    count(findings, 'finding'),
    Object.entries(bySeverity)
      .map(([severity, n]) => `${n} ${severity}`)
      .join(', '),
    scanType && `Scan: ${scanType}`,
    scanType === null && 'It does not say which scan ran, or whether it succeeded.',
    suppressed && `Not counted: ${count(suppressed, 'suppressed result')}.`,
    notFailures &&
      `Not counted: ${count(notFailures, 'result that is not a failure', 'results that are not failures')}.`,
    runs === 0 && 'It holds no run, so this is no evidence of a clean result.',
    scanFailed && 'The scan did not run to its end, so this is no evidence of a clean result.',
  ];
}

function manifestLines({ names, dependencies, local, build, opaque }: ManifestInspection): Line[] {
  const rows = dependencies.map(({ name, version, alias, indirect }) =>
    [name, version, alias && `(as ${alias})`, indirect && '(indirect)'].filter(Boolean).join(' '),
  );
  const sources = [...new Set(dependencies.flatMap(({ source }) => source ?? []))];
  return [
    count(names.length, 'third-party package'),
    ...rows.sort().slice(0, MAX_PACKAGES),
    rows.length > MAX_PACKAGES && `…and ${rows.length - MAX_PACKAGES} more; --json lists them all.`,
    sources.length && `Sources: ${listOf(sources, 5)}`,
    local && `Local: ${listOf(local, 10)}`,
    build && `Build: ${listOf(build, 10)}`,
    opaque && `Cannot see into: ${listOf(opaque, 10)}`,
  ];
}
