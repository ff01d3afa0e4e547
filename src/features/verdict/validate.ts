import * as z from 'zod';
import { readVerdictLines } from '../../core/formats/verdict-log.ts';
import { messageOf } from '../../core/model/errors.ts';
import { Verdict, verdictExitCode } from '../../core/model/verdict.ts';

export const VerdictValidation = z.object({
  schema: z.literal('permit-verdict-validation/1'),
  valid: z.boolean().describe('The text keeps the contract. That does not show who wrote it.'),
  problems: z.array(z.string()),
  verdicts: z.array(Verdict.pick({ verifier: true, outcome: true, detail: true }).extend({ exitCode: z.int() })),
});
export type VerdictValidation = z.infer<typeof VerdictValidation>;

/** Reads a job log, a VERDICT line or a verdict's JSON as the executor would, and says what it would refuse. */
export function validateVerdict(text: string): VerdictValidation {
  const bare = text.trim();
  const log = /^\{.*\}$/s.test(bare) && !/^VERDICT /m.test(bare) ? `VERDICT ${bare.replace(/\r?\n/g, ' ')}` : bare;
  const { verdicts, malformed, truncated } = readVerdictLines(log);
  const names = verdicts.map(({ verifier }) => verifier);
  const problems = [
    malformed > 0 && `A VERDICT line breaks the contract: ${faultsIn(log).join('; ') || 'it is overwritten or split'}.`,
    truncated && 'The log is cut off, so verdicts may be missing.',
    verdicts.length + malformed === 0 && 'No line starts with VERDICT.',
    ...[...new Set(names.filter((name, index) => names.indexOf(name) < index))].map(
      (name) => `The ${name} verifier has two verdicts, so neither counts.`,
    ),
  ].filter((problem) => problem !== false);
  return {
    schema: 'permit-verdict-validation/1',
    valid: problems.length === 0,
    problems,
    verdicts: verdicts.map((verdict) => {
      const { verifier, outcome, detail } = verdict;
      return { verifier, outcome, detail, exitCode: verdictExitCode(verdict) };
    }),
  };
}

function faultsIn(log: string): string[] {
  return [...log.matchAll(/^(?:\S+Z \w{3} )?VERDICT\b(.*)/gm)]
    .flatMap(([, json = '']) => {
      try {
        const issues = Verdict.safeParse(JSON.parse(json)).error?.issues ?? [];
        return issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
      } catch (error) {
        return [`it is not JSON (${messageOf(error)})`];
      }
    })
    .slice(0, 10);
}
