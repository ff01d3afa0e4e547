import { crc32, deflateRawSync, gzipSync } from 'node:zlib';
import type { Content, Job } from '../state.ts';

/** Stored file names by report type (app/models/concerns/enums/ci/job_artifact.rb). */
const GZIPPED: Record<string, string> = {
  junit: 'junit.xml',
  cobertura: 'cobertura-coverage.xml',
  jacoco: 'jacoco-coverage.xml',
  cyclonedx: 'gl-sbom.cdx.json',
  dotenv: '.env',
  metrics: 'metrics.txt',
  annotations: 'gl-annotations.json',
};
const RAW: Record<string, string> = {
  sast: 'gl-sast-report.json',
  secret_detection: 'gl-secret-detection-report.json',
  dependency_scanning: 'gl-dependency-scanning-report.json',
  container_scanning: 'gl-container-scanning-report.json',
  dast: 'gl-dast-report.json',
  codequality: 'gl-code-quality-report.json',
  sarif: 'gl-sarif-report.sarif',
};
export const FILE_TYPES = ['archive', ...Object.keys(GZIPPED), ...Object.keys(RAW)];

/** Little-endian fields, each as [bytes, value]. */
function pack(...fields: [number, number][]) {
  return Buffer.concat(
    fields.map(([size, value]) => {
      const field = Buffer.alloc(size);
      field.writeUIntLE(value, 0, size);
      return field;
    }),
  );
}

export function zip(files: Record<string, Content>) {
  const entries: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(data);
    // Version 2.0, UTF-8 names, deflate, 1 January 1980.
    const format = pack([2, 20], [2, 0x800], [2, 8], [2, 0], [2, 0x21]);
    const sizes = pack([4, crc32(data)], [4, packed.length], [4, data.length], [2, name.length], [2, 0]);
    const entry = Buffer.concat([pack([4, 0x04034b50]), format, sizes, name, packed]);
    directory.push(pack([4, 0x02014b50], [2, 20]), format, sizes, pack([6, 0], [4, 0], [4, offset]), name);
    entries.push(entry);
    offset += entry.length;
  }
  const index = Buffer.concat(directory);
  const end = pack(
    [4, 0x06054b50],
    [4, 0],
    [2, entries.length],
    [2, entries.length],
    [4, index.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...entries, index, end]);
}

export const hasArtifacts = (job: Job) => !job.expired && !job.erased && job.finishedAt !== undefined;

interface Artifact {
  file_type: string;
  filename: string;
  file_format: string;
  data: Buffer;
}

const built = new WeakMap<object, Artifact[]>();

function once(source: object | undefined, build: () => Artifact[]) {
  if (!source) return [];
  if (!built.has(source)) built.set(source, build());
  return built.get(source)!;
}

/** What the runner uploaded. Several files of one gzipped report become concatenated members. */
export function artifactsOf(job: Job) {
  if (!hasArtifacts(job)) return [];
  const archive = once(job.paths, () => [
    { file_type: 'archive', filename: 'artifacts.zip', file_format: 'zip', data: zip(job.paths!) },
  ]);
  const reports = once(job.reports, () =>
    Object.entries(job.reports!).map(([type, content]) => {
      const files = [content].flat().map((file) => Buffer.from(file));
      if (type in GZIPPED) {
        const data = Buffer.concat(files.map((file) => gzipSync(file)));
        return { file_type: type, filename: `${GZIPPED[type]}.gz`, file_format: 'gzip', data };
      }
      if (!(type in RAW) || files.length !== 1)
        throw new Error(`A runner cannot upload ${files.length} ${type} files.`);
      return { file_type: type, filename: RAW[type]!, file_format: 'raw', data: files[0]! };
    }),
  );
  return [...archive, ...reports];
}
