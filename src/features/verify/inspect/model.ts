import type { Dependency, Ecosystem, Manifest } from '../../../core/model/manifest.ts';
import type { CoverageReport, TestCounts } from '../../../core/model/reports.ts';

export interface TestsInspection extends TestCounts {
  kind: 'tests';
  format: 'junit';
  flaky?: number;
  suiteErrors?: number;
  header?: { tests: number; failures: number; errors: number };
}

export interface CoverageInspection {
  kind: 'coverage';
  format: CoverageReport['format'];
  files: number;
  linesCovered: number;
  linesTotal: number;
  header?: { linesCovered: number; linesTotal: number };
}

export interface FindingsInspection {
  kind: 'findings' | 'sbom';
  format: 'codequality' | 'sarif' | 'gitlab' | 'cyclonedx';
  findings: number;
  bySeverity: Record<string, number>;
  runs?: number;
  suppressed?: number;
  notFailures?: number;
  scanFailed?: true;
  version?: string;
  /** As the report states them; null when it has no `scan` object. */
  scanType?: string | null;
  scanStatus?: string | null;
  components?: number;
}

export interface ManifestInspection {
  kind: Manifest['role'];
  ecosystem: Ecosystem;
  /** The name that the file has in a repository. */
  as: string;
  names: string[];
  aliases?: Record<string, string>;
  local?: string[];
  build?: string[];
  opaque?: string[];
  dependencies: Dependency[];
}

/** What was read from one file. An optional field is there only where it applies. */
export type Inspection = TestsInspection | CoverageInspection | FindingsInspection | ManifestInspection;
