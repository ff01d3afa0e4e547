/** Worst first. */
export const KINDS = [
  'syntax',
  'placeholders',
  'tags',
  'locale',
  'pluralForms',
  'empty',
  'missing',
  'unchecked',
  'lineBreaks',
  'length',
  'duplicate',
  'notNfc',
  'fuzzy',
  'identical',
  'extra',
] as const;

/** What a check says about one message. */
export type Fault = {
  kind: (typeof KINDS)[number];
  severity: 'error' | 'warning';
  reason: string;
  lost?: string[];
  added?: string[];
  lacks?: string[];
};

export type TranslationFinding = Fault & {
  /** Empty when the finding is about a whole file. */
  key: string;
  file: string;
  line?: number;
  locale?: string;
  source?: string;
  target?: string;
};

export function errorIf(certain: boolean): Fault['severity'] {
  return certain ? 'error' : 'warning';
}

export function worstFirst(findings: readonly TranslationFinding[]): TranslationFinding[] {
  const rank = ({ kind, severity }: TranslationFinding): number =>
    KINDS.indexOf(kind) + (severity === 'error' ? 0 : KINDS.length);
  return findings.toSorted((a, b) => rank(a) - rank(b));
}

/** The file could not be judged in full, so the verdict cannot be PASS. */
export function unchecked(file: string, reason: string): TranslationFinding {
  return { kind: 'unchecked', key: '', severity: 'warning', file, reason };
}

export function describeDifference(lost: readonly string[], added: readonly string[]): string {
  const parts = [lost.length > 0 && `loses ${lost.join(' ')}`, added.length > 0 && `adds ${added.join(' ')}`];
  return parts.filter(Boolean).join(' and ');
}
