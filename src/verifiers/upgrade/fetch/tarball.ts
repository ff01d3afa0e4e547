import { list } from 'tar';
import { decodeText } from '../../../core/formats/text.ts';
import { PermitError } from '../../../core/model/errors.ts';
import type { Published } from '../installation.ts';
import { parsePackageJson } from '../package-json.ts';

const MAX_CODE_BYTES = 300 * 1024 * 1024;
const CODE = /(\.[cm]?[jt]sx?|(^|\/)package\.json|(^|\/)[^./]+)$/;
const NOT_READ = Buffer.alloc(0);

/** Keeps the code of a package, and only the names of its other files. */
export async function readTarball(file: string, name: string, version: string): Promise<Published> {
  const files = new Map<string, Buffer>();
  let total = 0;
  await list({
    file,
    onReadEntry: (entry) => {
      if (entry.type !== 'File') return;
      const path = entry.path.replace(/^[^/]*\/(\.\/)?/, '');
      files.set(path, NOT_READ);
      if (!CODE.test(path)) return;
      total += entry.size;
      if (total > MAX_CODE_BYTES) return;
      const chunks: Buffer[] = [];
      entry.on('data', (chunk) => chunks.push(chunk)).on('end', () => files.set(path, Buffer.concat(chunks)));
    },
  });
  if (total > MAX_CODE_BYTES) {
    throw new PermitError('TOO_LARGE', `${name}@${version} holds more than 300 MB of code. Review it by hand.`);
  }
  const json = decodeText(files.get('package.json') ?? NOT_READ);
  return { name, version, files, manifest: parsePackageJson(`the package.json of ${name}@${version}`, json) };
}
