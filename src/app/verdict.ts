import { writeFile } from 'node:fs/promises';
import type { Range } from '../git/range.ts';
import { hasCode, messageOf, PermitError } from '../model/errors.ts';
import { briefResult, type Verdict, type VerifierName, type VerifierResult } from '../model/verdict.ts';
import type { Policy } from '../policy/schema.ts';

/** Work that could not be done is a BROKEN verdict. Only a wrong call or a cancellation stays an error. */
export async function orBroken(verifier: VerifierName, run: () => Promise<VerifierResult>): Promise<VerifierResult> {
  try {
    return await run();
  } catch (error) {
    if (hasCode(error, 'USAGE', 'CANCELLED')) throw error;
    return briefResult(verifier, { outcome: 'BROKEN', detail: messageOf(error) });
  }
}

export async function saveVerdict(verdict: Verdict, file: string): Promise<void> {
  await writeFile(file, `${JSON.stringify(verdict, null, 2)}\n`).catch((cause: unknown) => {
    throw new PermitError('USAGE', `Cannot write ${file}: ${messageOf(cause)}. Check --out.`, { cause });
  });
}

/** From the base, so that a change cannot loosen the rules it is judged by. Comparing two files loads no policy. */
export async function verifierSettings({ repo, base }: Range): Promise<Policy['verifiers']> {
  const { loadPolicyAt } = await import('../gather/policy.ts');
  return (await loadPolicyAt(repo, base)).verifiers;
}
