import type { Fault } from '../finding.ts';
import { vueFault } from '../vue.ts';
import type { MessagePair } from './comparison.ts';
import { checkPrintf } from './printf.ts';

export function checkSyntax(comparison: MessagePair): Fault | undefined {
  const { source, target, dialect } = comparison;
  if (target.unit.fault) return { kind: 'syntax', severity: 'error', reason: target.unit.fault };
  const refusal = dialect.vue && !source.texts.some(vueFault) && target.texts.map(vueFault).find(Boolean);
  if (refusal) return { kind: 'syntax', severity: 'error', reason: refusal };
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
  return checkPrintf(comparison);
}
