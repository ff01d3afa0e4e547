import type { GuardFinding } from '../../model/guard.ts';
import { clip } from '../../model/words.ts';
import type { Scope } from './test-file.ts';

/** `certain`: a skip was surely added to a test that used to run, or an `only` anywhere. */
export type Weakening = GuardFinding & { certain?: boolean };

export function weakening(reason: string, file: string, line?: number): Weakening {
  return { guard: 'tests_weakened', reason, file, ...(line === undefined ? {} : { line }) };
}

export function titleOf({ kind, name }: Scope): string {
  if (kind === 'file') return 'the code outside the tests';
  return name ? `"${clip(name.replace(/\s+/g, ' '), 80)}"` : 'a test';
}
