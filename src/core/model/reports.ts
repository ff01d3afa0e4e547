export type TestStatus = 'passed' | 'failed' | 'errored' | 'skipped';

export interface TestCase {
  /** The innermost suite's name. GitLab's test report does not return it, so there it is empty. */
  suite: string;
  classname: string;
  name: string;
  file?: string;
  status: TestStatus;
  /** Failed at first and passed on a rerun. */
  flaky?: boolean;
  /** What a failed test reported. It may hold a secret. */
  output?: string;
}

export interface TestCounts {
  tests: number;
  passed: number;
  failed: number;
  errored: number;
  skipped: number;
}

export interface TestReport {
  kind: 'tests';
  cases: TestCase[];
  /** Names of the suites that hold an error or failure of their own, such as a file that did not load. */
  suiteErrors: string[];
  /** What the file says of itself, given only when its cases disagree. */
  header?: Partial<TestCounts>;
}

export interface CoveredFile {
  /** As the report writes it: absolute, or relative to one of its roots or to wherever the tests ran. */
  path: string;
  /** Each executable line, and whether it ran. */
  lines: Map<number, boolean>;
  /** Each line on which the report starts a function, and whether one of those was called. */
  calls?: Map<number, boolean>;
}

/** One report's lines, with all that it tells of where its paths lead. */
export interface LineCoverage {
  /** The report's own file. Its folder often names the package. */
  file: string;
  /** The job that wrote it. */
  job?: string;
  format: CoverageReport['format'];
  roots: string[];
  files: CoveredFile[];
}

export interface CoverageFigures {
  percent: number;
  lines?: { covered: number; total: number };
  /** Set where entries of one path may be several files. `percent` counts them apart; this counts them as one. */
  joinedPercent?: number;
  /** Unset for a figure from a job's log. */
  reports?: LineCoverage[];
}

export interface CoverageReport {
  kind: 'coverage';
  format: 'cobertura' | 'jacoco' | 'lcov' | 'go';
  /** Cobertura's `<source>` folders, as written. */
  roots: string[];
  /** A path can come twice: for two suites of one file, or for files of two packages. */
  files: CoveredFile[];
  /** What the file says of itself, given only when its lines disagree. */
  header?: { covered: number; total: number };
}

export type ScanType = 'sast' | 'secret_detection' | 'dependency_scanning' | 'container_scanning';

export interface ScanFinding {
  /** The check name, SARIF rule id, or first identifier as `type:value`. */
  rule: string;
  /** Safe to print: never holds a secret. */
  message: string;
  severity: string;
  file?: string;
  line?: number;
  /** What the finding is about, whatever its line: a package name without version, or a digest of a secret. */
  subject?: string;
  /** Identities that the tool says survive edits: fingerprints and tracking signatures. */
  fingerprints: string[];
}

export interface FindingsReport {
  kind: 'findings';
  format: 'codequality' | 'sarif' | 'gitlab-security';
  /** Of a GitLab security report: told from its findings where `scan.type` is absent or wrong. */
  scan?: ScanType;
  /** The tool says that it did not finish, or the file holds no run. */
  scanFailed: boolean;
  findings: ScanFinding[];
  /** Of a GitLab security report: its schema version, and `scan.type` and `scan.status` as written. */
  declared?: { version?: string; type?: string; status?: string };
  /** Of a SARIF log: how many runs it holds. */
  runs?: number;
  /** Of a SARIF log: how many results are not findings because they are suppressed. */
  suppressed?: number;
  /** Of a SARIF log: how many results are not findings because their kind is not `fail`. */
  notFailures?: number;
}

export interface SbomComponent {
  name: string;
  version?: string;
  /** SPDX ids, expressions or names, as written. */
  licenses: string[];
  /** Those that a scanner made out in its files, which is a guess. */
  detected?: string[];
}

export interface SbomReport {
  kind: 'sbom';
  components: SbomComponent[];
  specVersion?: string;
  /** The vulnerabilities that the inventory lists, if any. None does not mean that a scan ran. */
  findings?: ScanFinding[];
}

export type Report = TestReport | CoverageReport | FindingsReport | SbomReport;
