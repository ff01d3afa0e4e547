import { isSamePath } from '../../../core/policy/group.ts';
import type { GroupPolicy } from '../../../io/gather/project.ts';
import { currentUser } from '../../../io/gitlab/projects.ts';
import { chosenPaths, withGroup } from '../../../io/group/open.ts';
import { sweepLoop } from '../linger.ts';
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
  listener: MergeListener<GroupSweepReport>,
): Promise<GroupSweepReport | undefined> {
  const { env = process.env } = options;
  const repeat = sweepLoop(options, listener);
  const isMine = shardFilter(options.shard);
  requireToken(env);
  const secrets = readSecrets(options);
  return withGroup(options.group, env, async (group) => {
    const access = { ...group, ...secrets, self: await currentUser(group.control.gitlab) };
    let whole: { report: GroupSweepReport; at: number } | undefined;
    let expecting: string[] = [];
    await repeat(async () => {
      const isWhole = !whole || Date.now() - whole.at >= LOOK_AT_ALL_MS;
      const choose = (now: GroupPolicy): string[] =>
        chosenPaths(now, options.project, env).filter(
          (path) => isMine(path) && (isWhole || expecting.some((other) => isSamePath(other, path))),
        );
      if (isWhole || expecting.length > 0) {
        const report = await sweepGroupOnce(access, choose, !whole && options.all === true);
        if (isWhole) whole = { report, at: Date.now() };
        // A passing fault must not end the watch over a request that rides a train.
        const unseen = expecting.filter((path) => report.failures.some(({ project }) => isSamePath(project, path)));
        expecting = [...unseen, ...report.sweeps.filter((sweep) => sweep.expecting).map(({ project }) => project)];
        listener.onSweep(report);
      }
      return expecting.length > 0;
    });
    return whole?.report;
  });
}
