import type { Fault } from '../finding.ts';
import type { Comparison } from './comparison.ts';

export function checkSyntax({ source, target, dialect }: Comparison): Fault | undefined {
  if (target.unit.fault) return { kind: 'syntax', severity: 'error', reason: target.unit.fault };
  if (target.args.error && !source.args.error) {
    return { kind: 'syntax', severity: 'error', reason: `is not valid ICU: ${target.args.error}` };
  }
  // Only a warning, since the catalog cannot say whether MessageFormat reads it.
  const losesApostrophe = (text: string): boolean => /\{\d/.test(text) && text.replaceAll("''", '').includes("'");
  if (dialect.format === 'properties' && target.texts.some(losesApostrophe) && !source.texts.some(losesApostrophe)) {
    return {
      kind: 'syntax',
      severity: 'warning',
      reason: "has an apostrophe that Java's MessageFormat drops: write ''",
    };
  }
  return undefined;
}
