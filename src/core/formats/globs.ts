import { Minimatch } from 'minimatch';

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
  const matchers = patterns
    .flatMap((glob) => (/\*[^/]*$/.test(glob) ? [glob] : [glob, `${glob}/**`]))
    .map((glob) => new Minimatch(glob, OPTIONS));
  // Brackets and braces are also plain characters of real paths, as in `app/[id]/page.tsx`.
  const literal = (path: string): boolean =>
    patterns.some((glob) => path.startsWith(glob) && (path[glob.length] ?? '/') === '/');
  return (path) => literal(path) || matchers.some((matcher) => matcher.match(path));
}

/** Whether a name matches any of the patterns, in which `*` stands for anything, slashes too. */
export function nameMatcher(patterns: readonly string[]): (name: string) => boolean {
  const escaped = patterns.map((pattern) => pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*'));
  const expression = new RegExp(`^(?:${escaped.join('|')})$`);
  return (name) => patterns.length > 0 && expression.test(name);
}
