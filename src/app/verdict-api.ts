import { listFiles, readTexts } from '../git/objects.ts';
import { type Range, type RangeOptions, withRange } from '../git/range.ts';
import { PermitError } from '../model/errors.ts';
import { makeVerdict, type RunContext, type VerifierResult } from '../model/verdict.ts';
import { ApiSettings } from '../policy/verifiers/api.ts';
import { judgeApiFiles, judgeApiRange } from '../verifiers/api/index.ts';

export interface VerdictApiOptions extends RangeOptions {
  /** With `headFile`, compares these two contracts. Without, every contract that a change touches. */
  baseFile?: string;
  headFile?: string;
}

export async function verdictApi(options: VerdictApiOptions, context: RunContext = {}): Promise<VerifierResult> {
  const { baseFile, headFile, repo, base, head } = options;
  context.onProgress?.({ message: 'Comparing API contracts' });
  if (baseFile === undefined && headFile === undefined) return withRange({ repo, base, head }, judgeChange);
  if (baseFile === undefined || headFile === undefined || (repo ?? base ?? head) !== undefined) {
    throw new PermitError('USAGE', 'Pass either two files, BASE_FILE and HEAD_FILE, or a change with --base REV.');
  }
  return judgeApiFiles(baseFile, headFile);
}

async function judgeChange(range: Range): Promise<VerifierResult> {
  const result = await judgeApiRange(range, await settingsAtBase(range), { searchAll: true });
  if (result) return result;
  const detail = 'Found no OpenAPI or Swagger contract. Name yours in the policy, under verifiers.api.contracts.';
  const verdict = makeVerdict('api', { outcome: 'UNSURE', detail, base: range.base, head: range.head });
  return { verdict, report: [`UNSURE: ${detail}`] };
}

/** From the base, so that a change cannot hide the contract that it breaks. */
async function settingsAtBase({ repo, base }: Range): Promise<ApiSettings> {
  const [{ POLICY_PATHS }, { parsePolicy }] = await Promise.all([
    import('../policy/default.ts'),
    import('../policy/parse.ts'),
  ]);
  const texts = await readTexts(repo, await listFiles(repo, base, POLICY_PATHS));
  const path = POLICY_PATHS.find((candidate) => texts.has(candidate));
  return path ? parsePolicy(texts.get(path) ?? '', path).verifiers.api : ApiSettings.parse({});
}
