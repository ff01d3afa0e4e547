import { PermitError } from '../../../core/model/errors.ts';
import type { RunContext, VerifierResult } from '../../../core/model/verdict.ts';
import { type Range, withRange } from '../../../io/git/range.ts';
import { type Launch, withApplication, withApplicationSides } from '../../running/application.ts';
import { type MeasuredOptions, overlay, policyFor } from '../../running/measured-settings.ts';
import { withNotices } from '../../running/notices.ts';
import { SIDES } from '../../running/side.ts';
import type { Preparation } from '../../running/workspace.ts';
import { ReplaySettings } from '../settings.ts';
import { type Replayed, replayEvidence, replayResult } from './result.ts';
import type { Script } from './script.ts';
import { scriptBeforeChange, scriptOnDisk } from './script-files.ts';
import { sendAll } from './send.ts';

/** Two show what varies by itself. A difference has to last through the rest, so that chance accuses nobody. */
const LEAST_ROUNDS = 2;
const MAX_ROUNDS = 6;

/** A setting that is left out comes from the policy. The caller's own `requests` is a file on disk. */
export type VerdictReplayOptions = MeasuredOptions & Partial<ReplaySettings>;

/** Sends the same requests to base and head, and classes what differs in the answers. */
export function verdictReplay(options: VerdictReplayOptions, context: RunContext = {}): Promise<VerifierResult> {
  return withRange(options, async (range) => {
    const { contracts, ignore, ...fromPolicy } = (await policyFor(range, options)).verifiers.api;
    const settings = overlay(ReplaySettings, fromPolicy, options);
    return replayChange(range, settings, context, options.requests !== undefined);
  });
}

export async function replayChange(
  range: Range,
  { start, requests, ...preparation }: ReplaySettings,
  context: RunContext,
  isOnDisk = false,
): Promise<VerifierResult> {
  if (start === undefined || requests === undefined) {
    const next =
      "Pass --start CMD and --requests FILE, or set them under verifiers.api in the default branch's policy.";
    throw new PermitError('USAGE', `A replay needs an application and its requests. ${next}`);
  }
  const script = await (isOnDisk ? scriptOnDisk(requests) : scriptBeforeChange(range, requests));
  return replayRequests(range, script, { ...preparation, start }, context);
}

/** Each round starts the application afresh, so that what the requests did to its memory is undone. */
function replayRequests(
  range: Range,
  script: Script,
  plan: Launch & Preparation,
  context: RunContext,
): Promise<VerifierResult> {
  return withApplicationSides(range, plan, context, async (workspaces) => {
    const replayed: Replayed = { base: [], head: [] };
    for (let round = 1; round <= MAX_ROUNDS; round++) {
      for (const side of SIDES) {
        const answers = await withApplication(workspaces[side], plan, context, (application) => {
          context.onProgress?.({ message: `Sending the requests to ${side}, round ${round}` });
          return sendAll(script, application, plan.timeoutSeconds);
        });
        replayed[side].push(answers);
      }
      if (round >= LEAST_ROUNDS && replayEvidence(script, replayed).length === 0) break;
    }
    return withNotices(range, replayResult(script, replayed, range));
  });
}
