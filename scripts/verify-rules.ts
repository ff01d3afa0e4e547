// Writes what templates/verify.yml has to know of the registry: the names, branch words and claims that start its job.
import { readFileSync, writeFileSync } from 'node:fs';
import { VERIFIER_NAMES, VERIFIERS } from '../src/core/verifiers.ts';

export function withRegistryRules(template: string): string {
  const names = VERIFIER_NAMES.join('|');
  const words = VERIFIERS.flatMap(({ branchWords }) => branchWords.map((word) => word.replace('^', '')));
  const stems = words.filter((word) => !words.some((other) => other !== word && word.includes(other)));
  const claims = VERIFIERS.filter(({ needs }) => needs !== 'files').flatMap((entry) => entry.claims);
  const spellings = claims.map(({ name }) => name.replaceAll('_', '.{0,3}'));
  return template
    .replace(/(always:.*?regex: )[^\n]*/s, (_, start) => `${start}^((${names})(,(${names}))*)?$`)
    .replace(/(^verdict-gate:verify:.*?BRANCH_NAME =~ \/)[^/]*/ms, `$1${stems.join('|')}`)
    .replace(/(^verdict-gate:verify:.*?DESCRIPTION =~ \/)[^/]*/ms, `$1${spellings.join('|')}`);
}

if (process.argv[1] === import.meta.filename) {
  const file = 'templates/verify.yml';
  writeFileSync(file, withRegistryRules(readFileSync(file, 'utf8')));
}
