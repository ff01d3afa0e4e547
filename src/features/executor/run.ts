import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { readJsonAs } from '../../core/formats/json.ts';
import { hasCode } from '../../core/model/errors.ts';
import { millisecondsOf } from '../../core/policy/fields.ts';
import { hasMergeTrains } from '../../io/gitlab/merging.ts';
import { readText } from '../../io/system/files.ts';
import type { SweepReport } from './model.ts';
import { type ExecutorAccess, type ExecutorOptions, openExecutor, withExecutor, withIdentity } from './open.ts';
import { sweepOnce } from './sweep/sweep.ts';

export interface SweepOptions extends ExecutorOptions {
  /** Visit every open merge request, changed or not. */
  all?: boolean;
}

export interface MergeOptions extends SweepOptions {
  watch?: boolean;
  /** How long to keep sweeping while something is about to become ready. */
  linger?: string;
  interval?: string;
}

export interface MergeListener<Report = SweepReport> {
  signal?: AbortSignal;
  onSweep(report: Report): void;
  /** A sweep failed as a whole, and watching goes on. */
  onError(error: unknown): void;
}

/** One sweep: admit the inbox, verify what changed, record, merge. */
export function sweep(options: SweepOptions): Promise<SweepReport> {
  return withExecutor(options, (executor) => sweepOnce(executor, options.all ?? false));
}

/** Sweeps once, or on while it lingers or watches. Returns the last report; none when it was woken by its own write. */
export async function runExecutor(
  options: MergeOptions,
  { signal, onSweep, onError }: MergeListener,
): Promise<SweepReport | undefined> {
  const [deadline, intervalMs] = [
    Date.now() + millisecondsOf(options.linger ?? '0s', '--linger'),
    millisecondsOf(options.interval ?? '15s', '--interval'),
  ];
  return withIdentity(options, async (identity) => {
    if (await isOwnEcho(identity, options.env ?? process.env)) return undefined;
    let report: SweepReport | undefined;
    for (let first = true; !signal?.aborted; first = false) {
      try {
        report = await sweepOnce(await openExecutor(identity), first && options.all === true);
        onSweep(report);
      } catch (error) {
        if (!options.watch || hasCode(error, 'UNAUTHORIZED', 'KEY_INVALID')) throw error;
        onError(error);
      }
      if (!options.watch && !(report?.expecting && Date.now() + intervalMs < deadline)) break;
      await sleep(intervalMs, undefined, { signal }).catch(() => {});
    }
    return report;
  });
}

const Delivery = z.object({
  user: z.object({ id: z.int() }),
  object_attributes: z.object({ action: z.string().optional() }).optional(),
});

/** The webhook fires for the executor's own merges and edits too. It never approves: that is a person who lent it their token. */
async function isOwnEcho({ project, self }: ExecutorAccess, { TRIGGER_PAYLOAD }: NodeJS.ProcessEnv): Promise<boolean> {
  const delivery = TRIGGER_PAYLOAD ? readJsonAs(Delivery, await readText(TRIGGER_PAYLOAD)) : undefined;
  if (delivery?.user.id !== self.id) return false;
  const action = delivery.object_attributes?.action ?? 'update';
  // A train merges in the executor's name long after its run, and that merge has yet to be recorded.
  return action === 'update' || (action === 'merge' && !(await hasMergeTrains(project)));
}
