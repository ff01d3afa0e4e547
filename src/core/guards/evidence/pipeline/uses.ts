import type { PipelineUse } from '../../../model/pipeline-files.ts';
import { fits } from './place.ts';

const STRENGTH: PipelineUse['kind'][] = ['package', 'make', 'whole', 'included'];

export function strongerUse(one: PipelineUse | undefined, other: PipelineUse): PipelineUse {
  if (one?.kind === other.kind) return { ...one, parts: [...new Set([...one.parts, ...other.parts])] };
  return one && STRENGTH.indexOf(one.kind) > STRENGTH.indexOf(other.kind) ? one : other;
}

/** What a pipeline uses, by path or pattern. A path need not exist, so a change that adds the file is seen too. */
export class Uses {
  gap?: string;
  readonly #byPath = new Map<string, PipelineUse>();
  readonly #byPattern = new Map<string, { pattern: string; use: PipelineUse; counts(path: string): boolean }>();

  add(pattern: string, use: PipelineUse, counts: (path: string) => boolean): void {
    if (pattern.includes('*')) {
      const key = `${use.kind} ${pattern}`;
      this.#byPattern.set(key, { pattern, counts, use: strongerUse(this.#byPattern.get(key)?.use, use) });
    } else if (counts(pattern)) this.#byPath.set(pattern, strongerUse(this.#byPath.get(pattern), use));
  }

  of(path: string): PipelineUse | undefined {
    return [...this.#byPattern.values()]
      .filter(({ pattern, counts }) => fits(pattern, path) && counts(path))
      .reduce((found, { use }) => strongerUse(found, use), this.#byPath.get(path));
  }
}
