import { PermitError } from '../../core/model/errors.ts';
import { briefResult, type RunContext, type VerifierResult } from '../../core/model/verdict.ts';
import { type Range, type RangeOptions, withRange } from '../../io/git/range.ts';
import { verifierSettings } from '../verdict.ts';
import { judgeApiFiles, judgeApiRange } from './index.ts';
import type { VerdictReplayOptions } from './replay/run.ts';
import { ApiSettings, hasRequests } from './settings.ts';

export interface VerdictApiOptions extends RangeOptions {
  /** With `headFile`, compares these two contracts. Without, every contract that a change touches. */
  baseFile?: string;
  headFile?: string;
}

/** Reads contracts, and runs nothing. */
export async function verdictApi(options: VerdictApiOptions, context: RunContext = {}): Promise<VerifierResult> {
  const { baseFile, headFile, repo, base, head } = options;
  context.onProgress?.({ message: 'Comparing API contracts' });
  if (baseFile === undefined && headFile === undefined) {
    return withRange({ repo, base, head }, async (range) =>
      judgeApiChange(range, { ...(await verifierSettings(range)).api, requests: undefined }, context),
    );
  }
  if (baseFile === undefined || headFile === undefined || (repo ?? base ?? head) !== undefined) {
    throw new PermitError('USAGE', 'Pass either two files, BASE_FILE and HEAD_FILE, or a change with --base REV.');
  }
  return judgeApiFiles(baseFile, headFile);
}

/** The command: it replays when a flag asks for that, or when the policy does and there is no contract. */
export async function verdictApiOrReplay(
  options: VerdictApiOptions & VerdictReplayOptions,
  context: RunContext,
): Promise<VerifierResult> {
  const { baseFile, start, requests } = options;
  if ((start ?? requests) !== undefined) {
    if (baseFile !== undefined) throw new PermitError('USAGE', 'Pass either two contracts, or --start and --requests.');
    return (await import('./replay/run.ts')).verdictReplay(options, context);
  }
  if (baseFile !== undefined) return verdictApi(options, context);
  const { overlay, policyFor } = await import('../running/measured-settings.ts');
  context.onProgress?.({ message: 'Comparing API contracts' });
  return withRange(options, async (range) => {
    const { api } = (await policyFor(range, options)).verifiers;
    // Which files are contracts is a fact of the base.
    const { contracts, ignore } = options.policy ? api : (await verifierSettings(range)).api;
    return judgeApiChange(range, overlay(ApiSettings, { ...api, contracts, ignore }, options), context);
  });
}

export async function judgeApiChange(
  range: Range,
  settings: ApiSettings,
  context: RunContext,
): Promise<VerifierResult> {
  const result = await judgeApiRange(range, settings, { searchAll: true });
  if (result) return result;
  if (hasRequests(settings)) return (await import('./replay/run.ts')).replayChange(range, settings, context);
  const detail =
    'Found no OpenAPI or Swagger contract. Name yours in the policy, under verifiers.api.contracts, or replay requests.';
  return briefResult('api', { outcome: 'UNSURE', detail, vacuous: true, base: range.base, head: range.head });
}
