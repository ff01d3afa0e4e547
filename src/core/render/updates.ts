import { isRoutine, type Update } from '../model/updates.ts';
import type { Verification } from '../model/verification.ts';

const MAX_LISTED = 50;
const STEP_WORDS = { patch: 'patch', minor: 'minor', major: 'major', other: 'neither patch nor minor', new: 'new' };

/** A list of the updates, with those that need a person first. `quoted` sets off what the change itself wrote. */
export function updateItems({ updates }: Verification, quoted: (text: string) => string): string[] {
  const { packages = [] } = updates ?? {};
  const item = ({ name, from, to, step }: Update): string => {
    const versions = [from, to].flatMap((version) => (version ? quoted(version) : [])).join(' to ');
    return `- ${[quoted(name), versions].join(' ').trim()} (${STEP_WORDS[step]})`;
  };
  const sorted = packages.toSorted((one, other) => Number(isRoutine(one)) - Number(isRoutine(other)));
  const more = sorted.length - MAX_LISTED;
  return [...sorted.slice(0, MAX_LISTED).map(item), ...(more > 0 ? [`- and ${more} more`] : [])];
}
