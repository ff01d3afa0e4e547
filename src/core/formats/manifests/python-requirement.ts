import type { Dependency } from '../../model/manifest.ts';
import type { Contents } from './contents.ts';
import { isArchive, sourceOf } from './source.ts';

const NAMED = /^([a-z\d][\w.-]*)\s*(?:\[[^\]]*\]\s*)?(?:@\s*(\S.*)|([(<>=!~].*))?$/i;
const REMOTE = /^(?!(git\+)?file:)[a-z+]+:\/\/|^git\+\w+@/i;
const PATH = /^(\.|\/|~|(git\+)?file:|\$?\{(root|PROJECT_ROOT)|[\w.-]+\/)/;

/** PEP 503. */
export function pythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

/** Adds a PEP 508 requirement, or an address or path as pip takes them. Returns it if it is third-party. */
export function addRequirement(contents: Contents, requirement: string): Dependency | undefined {
  const text = (requirement.split(';')[0] ?? '').trim();
  const named = isArchive(text) && !text.includes('@') ? null : NAMED.exec(text);
  const location = named ? named[2] : text;
  const written = named?.[1] ?? nameInLocation(text);
  const name = written && pythonName(written);

  if (location && PATH.test(location) && !isArchive(location)) {
    contents.local.push(name ?? location);
    return undefined;
  }
  const source = location && REMOTE.test(location) ? sourceOf(location) : undefined;
  if (!name) {
    contents.opaque.push(source ? `a package from ${source}` : 'a line that is not a requirement');
    return undefined;
  }
  const version = source ? revisionOf(location ?? '') : named?.[3]?.replace(/[()\s]/g, '');
  const dependency = { name, version, source };
  contents.dependencies.push(dependency);
  return dependency;
}

/** The names of build requirements. */
export function requirementNames(requirements: string[]): string[] {
  return requirements.flatMap((requirement) => /^[\w.-]+/.exec(requirement.trim())?.[0] ?? []).map(pythonName);
}

function nameInLocation(location: string): string | undefined {
  const egg = /[#&]egg=([\w.-]+?)(?:-\d+\.|[^\w.-]|$)/.exec(location)?.[1];
  const file =
    location
      .replace(/[#?].*/, '')
      .split('/')
      .at(-1) ?? '';
  return egg ?? (isArchive(file) ? /^([a-z][\w.-]*?)-\d/i.exec(file)?.[1] : undefined);
}

/** The tag, commit or file that an address pins. */
function revisionOf(url: string): string | undefined {
  return url
    .replace(/[#?].*/, '')
    .split(/[/@]/)
    .at(-1);
}
