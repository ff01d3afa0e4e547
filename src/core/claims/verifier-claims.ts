import { isPresent, type Present } from '../model/evidence.ts';
import type { Verdict } from '../model/verdict.ts';
import type { Pointer } from '../model/verification.ts';
import { type ClaimCheck, contradicted, lacking, unverifiable, verified } from './check.ts';

export const BY_CHANCE = 'a statistical test can be wrong';

/** Why a FAIL may be no false word, or what tells that from its evidence. */
type Excuse = string | ((evidence: Verdict['evidence']) => string | undefined);

/** A claim that holds when its verifier says PASS for this head. With an `excuse`, a FAIL blocks and never demotes. */
export function settledBy(
  verifier: string,
  { name, guide, excuse }: Pick<ClaimCheck, 'name' | 'guide'> & { excuse?: Excuse },
): ClaimCheck {
  return {
    name,
    guide,
    verifier,
    judge({ verdicts }) {
      const found = verdicts[verifier];
      if (!found) return unverifiable(`the ${verifier} verifier gave no verdict for this commit`);
      if (!isPresent(found)) return lacking(found);
      const { outcome, detail, evidence } = found.value;
      const pointers = verdictPointers(found, evidence);
      if (found.value.vacuous) return unverifiable(detail, pointers);
      if (outcome === 'PASS') return verified(detail, pointers);
      if (outcome !== 'FAIL') return unverifiable(`${outcome}: ${detail}`, pointers);
      return contradicted(detail, pointers, typeof excuse === 'function' ? excuse(evidence) : excuse);
    },
  };
}

export function verdictPointers({ source }: Present<Verdict>, entries: Verdict['evidence']): Pointer[] {
  const pointers = entries.map(({ file, line, ...rest }) => ({
    message: Object.entries(rest)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => (typeof value === 'string' ? value : `${key} ${asJson(value)}`))
      .join(', '),
    file: typeof file === 'string' ? file : undefined,
    line: Number.isSafeInteger(line) ? Number(line) : undefined,
  }));
  return [...(source.url ? [{ message: source.name, url: source.url }] : []), ...pointers];
}

function asJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return '(nested too deeply to show)';
  }
}
