import { overruledNotice } from '../../../core/group/member-policy.ts';
import { nextRelayed } from '../../../core/group/relay.ts';
import type { MemberState } from '../../../core/group/state.ts';
import { summaryOf } from '../../../core/group/summary.ts';
import { LEDGER_BRANCH } from '../../../core/ledger/layout.ts';
import { digestOf } from '../../../core/model/digest.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import { type GroupMember, lastSeqAlone } from '../../../core/policy/group.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import { withMirror } from '../../../io/gather/project.ts';
import { lastPipelineChange } from '../../../io/gitlab/activity.ts';
import type { GroupProject } from '../../../io/gitlab/groups.ts';
import { withToken } from '../../../io/gitlab/projects.ts';
import { protectBranch } from '../../../io/gitlab/settings.ts';
import type { SweepReport } from '../model.ts';
import { openExecutor } from '../open.ts';
import { sweepOnce } from '../sweep/sweep.ts';
import type { GroupLink } from './link.ts';
import { restAfter } from './rest.ts';
import type { GroupSweep } from './sweep.ts';

/** A project of the group, during one sweep. */
export interface SweptMember {
  info: GroupProject;
  line: GroupMember;
  /** Read before it is swept, so that what happens meanwhile shows at the next look. Unset if the look failed. */
  mark?: string;
  /** A digest of the group's news that its ledger has taken in. */
  heard?: string;
  isAtRest?: boolean;
}

export function sweepMember(sweep: GroupSweep, member: SweptMember): Promise<SweepReport> {
  const { control, board, self, signer, rebaseToken } = sweep;
  const { info, line, mark } = member;
  const known = board.stateOf(info.id);
  const now = new Date().toISOString();
  const stateOf = (records: readonly LedgerRecord[], policy: Policy): MemberState => ({
    ...summaryOf(records, policy, line),
    project: info.id,
    path: info.path_with_namespace,
    joinedAt: known?.joinedAt ?? records.find(({ seq }) => seq > lastSeqAlone(line))?.time ?? now,
  });
  const post = async (state: MemberState): Promise<void> => {
    if (board.post(state)) await sweep.publish();
  };
  const group: GroupLink = {
    policy: board.now,
    refresh: board.refresh,
    due(records, policy) {
      const news = board.newsFor(stateOf(records, policy));
      member.heard = digestOf(news);
      return nextRelayed(news, records, policy, self);
    },
    async othersVerified(records, policy) {
      await post(stateOf(records, policy));
      await sweep.sweepRemaining();
    },
  };

  return withMirror(control.gitlab, info, async (project) => {
    const child = await lastPipelineChange(project, 'parent_pipeline');
    const asRebaser = rebaseToken ? withToken(project, rebaseToken) : undefined;
    const executor = await openExecutor({ project, self, signer, asRebaser, group });
    const { ledger, policy, stored, overruled } = executor;
    // A project joins by a line, with nobody there to set it up.
    if (signer && !known && line.ledger === undefined) await protectBranch(project, LEDGER_BRANCH);
    let rest: MemberState['rest'];
    try {
      const report = await sweepOnce(executor, sweep.all);
      if (overruled.length > 0) report.warnings.push(overruledNotice(overruled));
      if (mark && member.heard) rest = restAfter(report, stored.bookmarks, { mark, news: member.heard, child });
      return report;
    } finally {
      // A false claim that was recorded counts, however the sweep ended. A damaged ledger may hide one, so its last summary stays.
      if (ledger.problems.length === 0) await post({ ...stateOf(ledger.records, policy), rest });
    }
  });
}
