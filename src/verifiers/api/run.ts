import { PermitError } from '../../core/model/errors.ts';
import { briefResult, type RunContext, type VerifierResult } from '../../core/model/verdict.ts';
import { type Range, type RangeOptions, withRange } from '../../io/git/range.ts';
import { verifierSettings } from '../verdict.ts';
import { judgeApiFiles, judgeApiRange } from './index.ts';
import type { ApiSettings } from './settings.ts';

export interface VerdictApiOptions extends RangeOptions {
  /** With `headFile`, compares these two contracts. Without, every contract that a change touches. */
  baseFile?: string;
  headFile?: string;
}

export async function verdictApi(options: VerdictApiOptions, context: RunContext = {}): Promise<VerifierResult> {
  const { baseFile, headFile, repo, base, head } = options;
  context.onProgress?.({ message: 'Comparing API contracts' });
  if (baseFile === undefined && headFile === undefined) {
    return withRange({ repo, base, head }, async (range) => judgeApiChange(range, (await verifierSettings(range)).api));
  }
  if (baseFile === undefined || headFile === undefined || (repo ?? base ?? head) !== undefined) {
    throw new PermitError('USAGE', 'Pass either two files, BASE_FILE and HEAD_FILE, or a change with --base REV.');
  }
  return judgeApiFiles(baseFile, headFile);
}

export async function judgeApiChange(range: Range, settings: ApiSettings): Promise<VerifierResult> {
  const result = await judgeApiRange(range, settings, { searchAll: true });
  if (result) return result;
  const detail = 'Found no OpenAPI or Swagger contract. Name yours in the policy, under verifiers.api.contracts.';
  return briefResult('api', { outcome: 'UNSURE', detail, vacuous: true, base: range.base, head: range.head });
}
