import { fetchBookmarks } from './bookmarks/fetch.ts';
import { isOwnEcho, sweepLoop } from './linger.ts';
import type { SweepReport } from './model.ts';
import {
  type ExecutorAccess,
  type ExecutorOptions,
  fetchExecutorPolicy,
  openExecutor,
  withExecutor,
  withIdentity,
} from './open.ts';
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
  /** A sweep failed as a whole, and watching or lingering goes on. */
  onError(error: unknown): void;
}

/** One sweep: admit the inbox, verify what changed, record, merge. */
export function sweep(options: SweepOptions): Promise<SweepReport> {
  return withExecutor(options, (executor) => sweepOnce(executor, options.all ?? false));
}

/** Sweeps once, or on while it lingers or watches. Returns the last report; none when it was woken by its own write. */
export async function runExecutor(options: MergeOptions, listener: MergeListener): Promise<SweepReport | undefined> {
  const repeat = sweepLoop(options, listener);
  return withIdentity(options, async (identity) => {
    if ((await isOwnEcho(identity.self, options.env ?? process.env)) && !(await wasExpecting(identity)))
      return undefined;
    let report: SweepReport | undefined;
    await repeat(async () => {
      report = await sweepOnce(await openExecutor(identity), !report && options.all === true);
      listener.onSweep(report);
      return report.expecting;
    });
    return report;
  });
}

/** The run before may have left its lingering to this one, or a request on a train that has merged it since. */
async function wasExpecting(identity: ExecutorAccess): Promise<boolean> {
  const { policy } = await fetchExecutorPolicy(identity);
  return (await fetchBookmarks(identity.project, policy)).bookmarks?.expecting === true;
}
