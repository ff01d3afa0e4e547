import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../../core/model/errors.ts';
import { millisecondsOf } from '../../../core/policy/fields.ts';
import { isSamePath } from '../../../core/policy/group.ts';
import type { GroupPolicy } from '../../../io/gather/project.ts';
import { currentUser } from '../../../io/gitlab/projects.ts';
import { chosenPaths, withGroup } from '../../../io/group/open.ts';
import type { GroupSweepReport } from '../model.ts';
import { readSecrets, requireToken } from '../open.ts';
import type { MergeListener, MergeOptions } from '../run.ts';
import { shardFilter } from './shard.ts';
import { sweepGroupOnce } from './sweep.ts';

export interface GroupMergeOptions extends MergeOptions {
  group: string;
  /** As in `2/4`: the second of four jobs that share the projects. */
  shard?: string;
}

/** In between, only the projects in which something is about to merge are looked at. */
const LOOK_AT_ALL_MS = 60_000;

/** Sweeps a group once, or on while it lingers or watches. Returns the last report of all its projects. */
export function runGroupExecutor(
  options: GroupMergeOptions,
  { signal, onSweep, onError }: MergeListener<GroupSweepReport>,
): Promise<GroupSweepReport | undefined> {
  const { env = process.env } = options;
  const deadline = Date.now() + millisecondsOf(options.linger ?? '0s', '--linger');
  const intervalMs = millisecondsOf(options.interval ?? '15s', '--interval');
  const isMine = shardFilter(options.shard);
  requireToken(env);
  const secrets = readSecrets(options);
  return withGroup(options.group, env, async (group) => {
    const access = { ...group, ...secrets, self: await currentUser(group.control.gitlab) };
    let whole: { report: GroupSweepReport; at: number } | undefined;
    let expecting: string[] = [];
    while (!signal?.aborted) {
      const isWhole = !whole || Date.now() - whole.at >= LOOK_AT_ALL_MS;
      const choose = (now: GroupPolicy): string[] =>
        chosenPaths(now, options.project, env).filter(
          (path) => isMine(path) && (isWhole || expecting.some((other) => isSamePath(other, path))),
        );
      try {
        if (isWhole || expecting.length > 0) {
          const report = await sweepGroupOnce(access, choose, !whole && options.all === true);
          if (isWhole) whole = { report, at: Date.now() };
          expecting = report.sweeps.filter((sweep) => sweep.expecting).map(({ project }) => project);
          onSweep(report);
        }
      } catch (error) {
        if (!options.watch || hasCode(error, 'UNAUTHORIZED', 'KEY_INVALID')) throw error;
        onError(error);
      }
      if (!options.watch && !(expecting.length > 0 && Date.now() + intervalMs < deadline)) break;
      await sleep(intervalMs, undefined, { signal }).catch(() => {});
    }
    return whole?.report;
  });
}
