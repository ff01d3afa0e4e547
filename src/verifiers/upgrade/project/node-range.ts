import semver from 'semver';
import type { NpmProject } from './project.ts';

export interface NodeRange {
  range: string;
  /** Completes "the project runs on …". */
  label: string;
  /** Nothing in the project states it. */
  assumed?: boolean;
}

export interface NodeChoice {
  /** A range that replaces what the project states. */
  node?: string;
  running: string;
}

export function nodeRangeOf(project: NpmProject, path: string, { node, running }: NodeChoice): NodeRange {
  if (node) return { range: node, label: `Node ${node}` };
  for (const file of project.above(path, 'package.json')) {
    const range = project.manifest(file).engines.node;
    if (range && semver.validRange(range)) return { range, label: `Node ${range} (${file})` };
  }
  for (const file of project.above(path, '.nvmrc', '.node-version')) {
    const pinned = /^\s*v?(\d+(?:\.\d+){0,2})\s*$/m.exec(project.files.get(file) ?? '')?.[1];
    // A version manager takes `20` for the newest 20.x.
    if (pinned) return { range: `${pinned}.999.999`.split('.', 3).join('.'), label: `Node ${pinned} (${file})` };
  }
  return { range: running, label: `Node ${running} (the running one; engines.node is not set)`, assumed: true };
}

/** The lowest version that is in every range of `inside` and not in `outside`. */
export function firstOutside(inside: string[], outside: string): string | undefined {
  // Membership changes only at a bound, so the bounds and their successors are all there is to try.
  const bounds = [...inside, outside]
    .flatMap((range) => new semver.Range(range).set.flat())
    .flatMap(({ value }) => semver.coerce(value)?.version ?? []);
  return semver
    .sort(['0.0.0', ...bounds].flatMap((version) => [version, semver.inc(version, 'patch') ?? version]))
    .find(
      (version) => inside.every((range) => semver.satisfies(version, range)) && !semver.satisfies(version, outside),
    );
}
