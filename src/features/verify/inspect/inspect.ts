import { basename, resolve, sep } from 'node:path';
import { isUnreadManifest, manifestKind } from '../../../core/formats/manifests/names.ts';
import { readReport } from '../../../core/formats/reports/index.ts';
import { PermitError } from '../../../core/model/errors.ts';
import { readText } from '../../../io/system/files.ts';
import { summariseManifest } from './manifest-summary.ts';
import type { Inspection } from './model.ts';
import { summariseReport } from './report-summary.ts';

export interface InspectOptions {
  file: string;
  /** The name that the file has in a repository, for a manifest saved under another. */
  as?: string;
}

/** What Permit Gate reads from one file. A manifest is known by its name, a report by its content. */
export async function inspect({ file, as }: InspectOptions): Promise<Inspection> {
  const text = await readText(file);
  try {
    return await inspectText(text, as ?? nameOf(file));
  } catch (error) {
    throw error instanceof PermitError ? new PermitError(error.code, `${file}: ${error.message}`) : error;
  }
}

async function inspectText(text: string, name: string): Promise<Inspection> {
  if (manifestKind(name)) {
    const { readManifest } = await import('../../../core/formats/manifests/index.ts');
    return summariseManifest(name, readManifest(name, text));
  }
  if (isUnreadManifest(name)) {
    throw new PermitError('UNREADABLE', 'This kind of manifest cannot be read. Review its dependencies by hand.');
  }
  const report = readReport(text);
  if (report) return summariseReport(report);
  throw new PermitError(
    'UNREADABLE',
    'This is not a JUnit, Cobertura, JaCoCo, LCOV, Go coverage, Code Quality, SARIF, GitLab security or CycloneDX report. ' +
      'If it is a manifest, give its usual name, as in --as package.json.',
  );
}

/** The folder counts only where it tells the format, as in requirements/base.txt. */
function nameOf(file: string): string {
  const inFolder = resolve(file).split(sep).slice(-2).join('/');
  return manifestKind(basename(file)) || !manifestKind(inFolder) ? basename(file) : inFolder;
}
