import { braceExpand, Minimatch } from 'minimatch';

const OPTIONS = {
  dot: true,
  nonegate: true,
  nocomment: true,
  noext: true,
  braceExpandMax: 200,
  platform: 'linux',
} as const;

/** Whether a repository path matches any of the globs. A glob that names a directory covers all that is in it. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => glob.replace(/^\.?\/+/, '').replace(/\/$/, ''));
  const matchers = patterns.map(matcherOf);
  // Brackets and braces are also plain characters of real paths, as in `app/[id]/page.tsx`.
  const literal = (path: string): boolean =>
    patterns.some((glob) => path.startsWith(glob) && (path[glob.length] ?? '/') === '/');
  return (path) => literal(path) || matchers.some((matches) => matches(path));
}

/** Few paths hold the plain text of a glob, and only those meet the slow matcher. */
function matcherOf(glob: string): (path: string) => boolean {
  const matchers = (/\*[^/]*$/.test(glob) ? [glob] : [glob, `${glob}/**`]).map((form) => new Minimatch(form, OPTIONS));
  const plainTexts = braceExpand(glob, OPTIONS).map(plainTextOf);
  return (path) =>
    plainTexts.some((pieces) => pieces.every((piece) => path.includes(piece))) &&
    matchers.some((matcher) => matcher.match(path));
}

/** What every match holds, the most telling first. Nothing is sure after an escape or an odd class, or where `..` undoes a folder. */
function plainTextOf(glob: string): string[] {
  if (glob.includes('..')) return [];
  const sure = glob.replace(/\[[\w-]+\]|[[\\].*/gs, '?');
  return sure.match(/[\w-]+/g)?.reverse() ?? [];
}

/** Whether a name matches any of the patterns, in which `*` stands for anything, slashes too. */
export function nameMatcher(patterns: readonly string[]): (name: string) => boolean {
  const escaped = patterns.map((pattern) => pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*'));
  const expression = new RegExp(`^(?:${escaped.join('|')})$`);
  return (name) => patterns.length > 0 && expression.test(name);
}
