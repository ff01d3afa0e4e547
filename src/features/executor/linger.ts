import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { readJsonAs } from '../../core/formats/json.ts';
import { hasCode } from '../../core/model/errors.ts';
import type { Account } from '../../core/model/record-bodies.ts';
import { millisecondsOf } from '../../core/policy/fields.ts';
import { connect } from '../../io/gitlab/client.ts';
import { configuredConnection } from '../../io/gitlab/connection.ts';
import { listQueuedJobs } from '../../io/gitlab/pipelines.ts';
import { readText } from '../../io/system/files.ts';
import type { MergeListener, MergeOptions } from './run.ts';

/** The rest is for the job's start and its last sweep. */
const SHARE_OF_JOB = 0.8;

/** Checks the options, and returns what runs a sweep once, or on while it watches or the sweep says that it expects more. */
export function sweepLoop(
  { watch, linger, interval = '15s', env = process.env }: MergeOptions,
  { signal, onError }: Omit<MergeListener, 'onSweep'>,
): (sweep: () => Promise<boolean>) => Promise<void> {
  const deadline = Date.now() + lingerMs(linger, env);
  const intervalMs = millisecondsOf(interval, '--interval');
  return async (sweep) => {
    let expecting = false;
    while (!signal?.aborted) {
      try {
        expecting = await sweep();
      } catch (error) {
        // An hour of lingering meets a passing fault now and then.
        const goesOn = watch || (expecting && hasCode(error, 'NETWORK', 'GITLAB_FAILED', 'GIT_FAILED'));
        if (!goesOn || hasCode(error, 'UNAUTHORIZED', 'KEY_INVALID')) throw error;
        onError(error);
      }
      if (!watch && (!expecting || Date.now() + intervalMs >= deadline || (await hasSuccessor(env)))) return;
      await sleep(intervalMs, undefined, { signal }).catch(() => {});
    }
  };
}

/** A runner may allow a job less time than it asks for, and would then fail it. */
export function lingerMs(linger: string | undefined, { CI_JOB_TIMEOUT }: NodeJS.ProcessEnv): number {
  return Math.min(millisecondsOf(linger ?? '0s', '--linger'), Number(CI_JOB_TIMEOUT) * 1000 * SHARE_OF_JOB || Infinity);
}

/**
 * Whether another run of this CI job waits for its resource group. That one lingers instead, so that runs do not pile
 * up and the later jobs of this pipeline can start. The job's token is used, as the executor's may be of another project.
 */
async function hasSuccessor(env: NodeJS.ProcessEnv): Promise<boolean> {
  const { CI_SERVER_URL, CI_PROJECT_ID, CI_JOB_TOKEN, CI_JOB_NAME, CI_COMMIT_REF_NAME, PERMIT_TIMEOUT } = env;
  if (!CI_SERVER_URL || !CI_PROJECT_ID || !CI_JOB_TOKEN) return false;
  const gitlab = connect({ ...configuredConnection({ CI_SERVER_URL, PERMIT_TIMEOUT }), jobToken: CI_JOB_TOKEN });
  // With no answer this run goes on, and does the other's work meanwhile.
  const queued = await listQueuedJobs({ gitlab, id: Number(CI_PROJECT_ID) }).catch(() => []);
  return queued.some(({ name, ref }) => name === CI_JOB_NAME && ref === CI_COMMIT_REF_NAME);
}

const Delivery = z.object({
  user: z.object({ id: z.int() }),
  object_attributes: z.object({ action: z.string().optional() }).optional(),
});

/** The webhook fires for the executor's own merges and edits too. It never approves: that is a person who lent it their token. */
export async function isOwnEcho(self: Account, { TRIGGER_PAYLOAD }: NodeJS.ProcessEnv): Promise<boolean> {
  const delivery = TRIGGER_PAYLOAD ? readJsonAs(Delivery, await readText(TRIGGER_PAYLOAD)) : undefined;
  return delivery?.user.id === self.id && ['merge', 'update'].includes(delivery.object_attributes?.action ?? 'update');
}
