import type { FileChange } from './change.ts';
import type { Claim } from './claim.ts';
import { type Absent, absent, type Evidence } from './evidence.ts';
import type { ManifestFile } from './manifest.ts';
import type { Job, Pipeline } from './pipeline.ts';
import type { PipelineFiles } from './pipeline-files.ts';
import type { CoverageFigures, SbomComponent, ScanFinding, TestCase } from './reports.ts';
import type { RequestFacts } from './request.ts';
import type { Verdict } from './verdict.ts';

export interface TestRun {
  cases: (TestCase & { job?: string })[];
  suiteErrors: string[];
}

export interface Measured<T> {
  value: T;
  /** The jobs or scanners behind it. Two sides compare only where these agree. */
  parts: string[];
  /** What the scan may have missed. Its findings stand, but finding nothing proves nothing. */
  gap?: string;
}

/** The reports of one commit. Each is whole, or absent with the reason. */
export interface Reports {
  tests: Evidence<TestRun>;
  coverage: Evidence<Measured<CoverageFigures>>;
  lint: Evidence<Measured<ScanFinding[]>>;
  secrets: Evidence<Measured<ScanFinding[]>>;
  vulnerabilities: Evidence<Measured<ScanFinding[]>>;
  sbom: Evidence<Measured<SbomComponent[]>>;
}
export type ReportKind = keyof Reports;
export type ScanKind = 'secrets' | 'vulnerabilities';

export const REPORT_NAMES: Record<ReportKind, string> = {
  tests: 'test report',
  coverage: 'coverage report',
  lint: 'lint report',
  secrets: 'secret detection report',
  vulnerabilities: 'security report',
  sbom: 'CycloneDX report',
};
export const REPORT_KINDS = Object.keys(REPORT_NAMES) as ReportKind[];

export function noReports(detail: (name: string) => string): Reports {
  const entries = REPORT_KINDS.map((kind) => [kind, absent('missing', detail(REPORT_NAMES[kind]))]);
  return Object.fromEntries(entries);
}

/** A failed run of the target branch. */
export interface TargetFailure {
  jobs: Job[];
  tests?: TestRun;
}

export interface AncestorTests {
  commit: string;
  cases: TestRun['cases'];
  /** From that commit to the base: the target's own work. */
  changesSince: FileChange[];
}

export interface SideEvidence {
  /** Unset for a local repository, which has no jobs. On the head, one for another commit is stale. */
  pipeline?: Evidence<Pipeline>;
  reports: Reports;
  /** On a base with no test report: the nearest earlier commit that has one. */
  ancestor?: AncestorTests;
  /** On the base, when something failed on the head: the target's later and nightly runs that failed. */
  otherFailures?: TargetFailure[];
}

export interface HeadSide extends SideEvidence {
  /** With line coverage or a failed test: every file of the head, to tell which one a path in the report names. */
  paths?: string[];
  /** What single scanners found where the report is not whole. It calls a person, and settles no claim. */
  partialScans?: Partial<Record<ScanKind, Measured<ScanFinding[]>>>;
  /** The scanners whose findings, if they had any, no guard could see. */
  unreadScans?: Absent[];
}

export interface MadeClaim extends Claim {
  standing?: boolean;
  /** Unset for an item of a Claims section and for the agent's standing claims. */
  source?: 'prose' | 'required';
  /** The plain statement that was read. */
  words?: string;
  /** It comes from the message of a commit before the head. */
  earlier?: boolean;
}

/** Everything that a verification may rest on, as plain data. */
export interface Snapshot {
  base: string;
  head: string;
  dirty: boolean;
  claims: MadeClaim[];
  /** Why the text gave no claims. */
  claimsProblem?: string;
  changes: FileChange[];
  /** Unchanged manifests by path. Filled only when a manifest or lockfile changed. */
  manifests: ReadonlyMap<string, ManifestFile>;
  /** The changed files that the default branch's pipeline includes or runs. */
  pipelineFiles?: PipelineFiles;
  /** The lines that each of the target's recent code changes added. */
  recentSizes?: number[];
  onHead: HeadSide;
  onBase: SideEvidence;
  /** By verifier. `missing` for `api` or `i18n` means that it looked and found nothing to judge. */
  verdicts: Record<string, Evidence<Verdict>>;
  notices: string[];
  request?: RequestFacts;
}
