import * as z from 'zod';
import { ExitCode } from './exit-codes.ts';
import { GuardFinding } from './guard.ts';

export const Outcome = z.enum(['PASS', 'FAIL', 'UNSURE', 'BROKEN']);
export type Outcome = z.infer<typeof Outcome>;

/** The contract that every verifier shares. Readers ignore fields they do not know. */
export const Verdict = z.looseObject({
  schema: z.literal('verdict-gate/1'),
  verifier: z.string().regex(/^[a-z][a-z0-9_-]{0,39}$/),
  outcome: Outcome,
  detail: z.string(),
  evidence: z.array(z.record(z.string(), z.unknown())).describe('Worst first, so that a cut list keeps what matters.'),
  guards: z.array(GuardFinding),
  needs_human: z.boolean(),
  base: z.string().optional(),
  head: z.string().optional(),
  vacuous: z
    .boolean()
    .optional()
    .describe('There was nothing to judge, so even a PASS shows nothing about the change.'),
  omitted: z.int().optional().describe('How many entries were cut to keep the line under 8 KB.'),
});
export type Verdict = z.infer<typeof Verdict>;

export interface VerifierResult {
  verdict: Verdict;
  /** For a person, one line each. May hold foreign text: the renderer makes it safe. */
  report: string[];
  /** Files that the evidence names, to be saved beside the verdict. */
  attachments?: Record<string, Uint8Array>;
}

export interface Progress {
  message: string;
  done?: number;
  total?: number;
}

/** What a long-running use case takes from its caller, be that the terminal, CI or MCP. */
export interface RunContext {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

type VerdictParts = Pick<Verdict, 'outcome' | 'detail'> &
  Partial<Pick<Verdict, 'evidence' | 'guards' | 'base' | 'head' | 'vacuous'>>;

export function makeVerdict(verifier: string, parts: VerdictParts): Verdict {
  const { outcome, detail, evidence = [], guards = [], base, head, vacuous } = parts;
  const needsHuman = outcome === 'UNSURE' || outcome === 'BROKEN' || guards.length > 0;
  return {
    schema: 'verdict-gate/1',
    verifier,
    outcome,
    detail,
    evidence,
    guards,
    needs_human: needsHuman,
    base,
    head,
    vacuous,
  };
}

/** A result with nothing to report but its detail. */
export function briefResult(verifier: string, parts: VerdictParts): VerifierResult {
  return { verdict: makeVerdict(verifier, parts), report: [`${parts.outcome}: ${parts.detail}`] };
}

export function verdictExitCode({ outcome, guards }: Verdict): ExitCode {
  if (outcome === 'PASS') return guards.length > 0 ? ExitCode.guarded : ExitCode.ok;
  return { FAIL: ExitCode.failed, UNSURE: ExitCode.unsure, BROKEN: ExitCode.broken }[outcome];
}

const WORST_FIRST = [ExitCode.failed, ExitCode.broken, ExitCode.unsure, ExitCode.guarded];

/** The exit code of a job that gave several verdicts, or none. */
export function worstExitCode(verdicts: readonly Verdict[]): ExitCode {
  const codes = verdicts.map(verdictExitCode);
  return WORST_FIRST.find((code) => codes.includes(code)) ?? ExitCode.ok;
}
