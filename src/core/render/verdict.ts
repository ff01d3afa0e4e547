import type { Verdict, VerifierResult } from '../model/verdict.ts';
import { clip } from '../model/words.ts';
import { plain, plainJson } from './plain.ts';

/** The runner splits a line at 8 KiB. */
const MAX_LINE_BYTES = 8000;

/** The readable report, then exactly one line that reads as a verdict. */
export function renderVerifierResult({ report, verdict }: VerifierResult): string {
  return `${[...report.map(reportLine), verdictLine(verdict)].join('\n')}\n`;
}

/** Foreign text, such as a test's output, made unable to pass for a verdict. */
export function reportLine(text: string): string {
  return plain(text).replaceAll('VERDICT', 'verdict');
}

export function verdictLine(verdict: Verdict): string {
  const total = verdict.evidence.length + verdict.guards.length;
  const lineWith = (most: number): string => {
    const evidence = verdict.evidence.slice(0, most);
    // One guard always stays, since it decides the exit code.
    const guards = verdict.guards
      .slice(0, Math.max(most, 1))
      .map((guard) => ({ ...guard, reason: clip(guard.reason, 300), file: guard.file && clip(guard.file, 300) }));
    const omitted = total - evidence.length - guards.length || undefined;
    return `VERDICT ${oneLineJson({ ...verdict, detail: clip(verdict.detail, 600), evidence, guards, omitted })}`;
  };
  const fits = (most: number): boolean => Buffer.byteLength(lineWith(most)) <= MAX_LINE_BYTES;
  let [low, high] = [0, Math.min(total, 250)];
  if (fits(high)) return lineWith(high);
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return lineWith(low);
}

export function oneLineJson(value: unknown): string {
  return plainJson(value).replaceAll('VERDICT', '\\u0056ERDICT');
}
