import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PermitError } from '../../core/model/errors.ts';

/** The source, the split build and the bundles each sit at another depth below the package's root. */
function packageRoot(): string {
  for (let folder = import.meta.dirname; folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, 'dist/bundle/permit.mjs'))) return folder;
  throw new PermitError('NOT_FOUND', 'This command needs the whole permit-gate package, not the one-file bundle.');
}

/** A file that ships in the package, such as `flows/permit.yml` or `dist/bundle/permit.mjs`. */
export function readPackageFile(path: string): Promise<string> {
  return readFile(join(packageRoot(), path), 'utf8');
}
