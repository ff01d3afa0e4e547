import { malformed } from '../reports/malformed.ts';
import { type Contents, emptyContents } from './contents.ts';

/** `group:name:version=configurations`. Before Gradle 7, each configuration had a file, and a line no `=`. */
export function readGradleLock(text: string): Contents {
  const contents = emptyContents();
  for (const [index, line] of text.split('\n').entries()) {
    if (/^\s*(#|empty=|$)/.test(line)) continue;
    const [, name, version] = /^([^:\s]+:[^:\s]+):([^=\s]+)(?:=\S*)?$/.exec(line.trim()) ?? [];
    if (!name) throw malformed(`The Gradle lockfile is malformed at line ${index + 1}`);
    contents.dependencies.push({ name, version });
  }
  return contents;
}
