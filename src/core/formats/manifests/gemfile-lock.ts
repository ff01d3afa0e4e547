import * as z from 'zod';
import { malformed } from '../reports/malformed.ts';
import { addChecksums } from './checksums.ts';
import { type Contents, emptyContents } from './contents.ts';
import { sourceOf } from './source.ts';

/** `name (version)`, where a platform may follow the version. */
const Spec = z.lazy(() =>
  z.tuple([
    z.string(),
    z
      .string()
      .regex(/^\(.+\)$/)
      .transform((version) => version.slice(1, -1).split('-')[0]),
  ]),
);

const SOURCES = ['GEM', 'GIT', 'PATH', 'PLUGIN SOURCE'];

export function readGemfileLock(text: string): Contents {
  const contents = emptyContents();
  let section = '';
  let remote: string | undefined;
  for (const [index, line] of text.split('\n').entries()) {
    if (/^(<{7}|>{7})/.test(line)) throw malformed(`The Gemfile.lock has a merge conflict at line ${index + 1}`);
    if (/^[A-Z]/.test(line)) [section, remote] = [line.trim(), undefined];
    else if (line.startsWith('  remote: ')) remote ??= line.slice('  remote: '.length).trim();
    else if (section === 'CHECKSUMS') {
      const [, name = '', version, platform = 'ruby', sums] = /^ +(\S+) \(([^-)]+)(?:-([^)]+))?\)(.*)/.exec(line) ?? [];
      addChecksums(contents, { name, version, file: platform }, sums);
    } else if (SOURCES.includes(section) && /^ {4}\S/.test(line)) {
      const spec = Spec.safeParse(line.trim().split(' ')).data;
      if (!spec) throw malformed(`The Gemfile.lock is malformed at line ${index + 1}`);
      const [name, version] = spec;
      if (section !== 'PATH') contents.dependencies.push({ name, version, source: remote && sourceOf(remote) });
      else contents.local.push(name);
    }
  }
  if (!/^DEPENDENCIES\s*$/m.test(text)) throw malformed('The Gemfile.lock is cut off: it has no DEPENDENCIES section');
  return contents;
}
