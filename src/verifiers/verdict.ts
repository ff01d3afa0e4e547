import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode, messageOf, PermitError } from '../core/model/errors.ts';
import { briefResult, type RunContext, type VerifierResult } from '../core/model/verdict.ts';
import type { Policy } from '../core/policy/schema.ts';
import { plainJson } from '../core/render/plain.ts';
import type { Range } from '../io/git/range.ts';

/** Work that could not be done is a BROKEN verdict. Only a wrong call or a cancellation stays an error. */
export async function orBroken(verifier: string, run: () => Promise<VerifierResult>): Promise<VerifierResult> {
  try {
    return await run();
  } catch (error) {
    if (hasCode(error, 'USAGE', 'CANCELLED')) throw error;
    return briefResult(verifier, { outcome: 'BROKEN', detail: messageOf(error) });
  }
}

/** One of several verifiers that a job runs in turn. */
export interface PlannedRun {
  name: string;
  reason: string;
  /** Undefined when there turns out to be nothing to judge, and nobody waits for a verdict. */
  run(context: RunContext): Promise<VerifierResult | undefined>;
}

/** As `orBroken`, where the settings come from the policy: a wrong one must not cost the other verifiers their turn. */
export function inTurn(verifier: string, run: () => Promise<VerifierResult>): Promise<VerifierResult> {
  return orBroken(verifier, run).catch((error: unknown) => {
    if (!hasCode(error, 'USAGE')) throw error;
    return briefResult(verifier, { outcome: 'BROKEN', detail: error.message });
  });
}

export async function saveVerdict({ verdict, attachments = {} }: VerifierResult, file: string): Promise<void> {
  await writeFile(file, `${plainJson(verdict, 2)}\n`).catch(unwritable(file, '--out'));
  for (const [name, bytes] of Object.entries(attachments)) {
    const beside = join(dirname(file), name);
    await writeFile(beside, bytes).catch(unwritable(beside, '--out'));
  }
}

export async function saveVerdictIn(dir: string, result: VerifierResult): Promise<void> {
  await mkdir(dir, { recursive: true }).catch(unwritable(dir, '--out-dir'));
  await saveVerdict(result, join(dir, `${result.verdict.verifier}.json`));
}

function unwritable(path: string, flag: string): (cause: unknown) => never {
  return (cause) => {
    throw new PermitError('USAGE', `Cannot write ${path}: ${messageOf(cause)}. Check ${flag}.`, { cause });
  };
}

/** From the base, so that a change cannot loosen the rules it is judged by. Comparing two files loads no policy. */
export async function verifierSettings({ repo, base }: Range): Promise<Policy['verifiers']> {
  const { loadPolicyAt } = await import('../io/gather/policy.ts');
  return (await loadPolicyAt(repo, base)).verifiers;
}
