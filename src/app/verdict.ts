import { writeFile } from 'node:fs/promises';
import { hasCode, messageOf, PermitError } from '../model/errors.ts';
import { makeVerdict, type Verdict, type VerifierName, type VerifierResult } from '../model/verdict.ts';

/** Work that could not be done is a BROKEN verdict. Only a wrong call or a cancellation stays an error. */
export async function orBroken(verifier: VerifierName, run: () => Promise<VerifierResult>): Promise<VerifierResult> {
  try {
    return await run();
  } catch (error) {
    if (hasCode(error, 'USAGE', 'CANCELLED')) throw error;
    const detail = messageOf(error);
    return { verdict: makeVerdict(verifier, { outcome: 'BROKEN', detail }), report: [`BROKEN: ${detail}`] };
  }
}

export async function saveVerdict(verdict: Verdict, file: string): Promise<void> {
  await writeFile(file, `${JSON.stringify(verdict, null, 2)}\n`).catch((cause: unknown) => {
    throw new PermitError('USAGE', `Cannot write ${file}: ${messageOf(cause)}. Check --out.`, { cause });
  });
}
