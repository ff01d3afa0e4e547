import type { Ecosystem } from '../model/manifest.ts';
import { UPDATE_STEPS, type UpdateStep } from '../model/updates.ts';

/** Splitting by it puts the versions at the odd places, and the operators and names between them. */
export const VERSION = /(\d[\w.+!-]*)/;

/** What may follow the numbers of a finished release. Anything else marks a pre-release or a commit. */
const RELEASE_SUFFIX: Record<Ecosystem, RegExp> = {
  npm: /^(?:\+[\w.-]+|\.x?)?$/,
  cargo: /^(?:\+[\w.-]+|\.)?$/,
  go: /^(?:\+incompatible)?$/,
  python: /^\.?$/,
  bundler: /^$/,
  composer: /^\.?$/,
  nuget: /^\.?$/,
  maven: /^(?:[.-](?:final|release|ga|jre\d*|android|v\d{8}|\d+|\+))?$/i,
};

/** How far a version or a range moves. A range keeps its form, and goes as far as the bound that moves furthest. */
export function stepBetween(ecosystem: Ecosystem, from: string, to: string): UpdateStep {
  const [was = [], is = []] = [from, to].map((range) => range.split(VERSION));
  if (was.length !== is.length || is.some((part, at) => at % 2 === 0 && part !== was[at])) return 'other';
  const steps = is.flatMap((version, at) => {
    if (at % 2 === 0 || version === was[at]) return [];
    // What a range rules out is usually known to be broken.
    if (/!=\s*v?$/.test(is[at - 1] ?? '')) return 'other';
    const isExcluded = /<\s*v?$/.test(is[at - 1] ?? '') || is[at + 1] === ')';
    return versionStep(ecosystem, was[at] ?? '', version, isExcluded);
  });
  return UPDATE_STEPS.findLast((step) => steps.includes(step)) ?? 'patch';
}

function versionStep(ecosystem: Ecosystem, from: string, to: string, isExcluded: boolean): UpdateStep {
  const [was, is] = [from, to].map((version) => numbersOf(ecosystem, version));
  if (!was || !is) return 'other';
  const [old, next] = isExcluded ? [justBelow(was), justBelow(is)] : [was, is];
  const place = old.findIndex((number, at) => number !== next[at]);
  // Only a Maven qualifier is left to differ, and it may name an older build or another platform.
  if (place === -1) return ecosystem === 'maven' ? 'other' : 'patch';
  if (Number(next[place]) < Number(old[place])) return 'other';
  // Before 1.0, the first number that is not zero is the one that may break.
  if (place < 3 && old.slice(0, place).every((number) => number === 0)) return 'major';
  return place === 1 ? 'minor' : 'patch';
}

function numbersOf(ecosystem: Ecosystem, version: string): number[] | undefined {
  const [, numbers = '', post = '0', suffix = ''] = /^(\d+(?:\.\d+){0,3})(?:\.post(\d+))?(.*)/.exec(version) ?? [];
  if (!RELEASE_SUFFIX[ecosystem].test(suffix)) return undefined;
  return [...numbers.split('.'), 0, 0, 0].slice(0, 4).concat(post).map(Number);
}

/** `<2.0` admits no 2, and `<2.1` does. */
function justBelow(numbers: readonly number[]): number[] {
  const last = numbers.findLastIndex((number) => number > 0);
  return numbers.map((number, at) => (at < last ? number : at === last ? number - 1 : Infinity));
}
