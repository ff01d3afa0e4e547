import type { LogReport } from '../../../core/model/ledger-reports.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import { claimLabel, isUntrue } from '../../../core/model/verification.ts';
import { clip, count, listOf, shortSha } from '../../../core/model/words.ts';
import { columns, damageNotice, NO_LEDGER } from '../../../core/render/table.ts';

export function renderLog({ tip, total, records, problems }: LogReport): string {
  const rows = records.map((record) => [
    `#${record.seq}`,
    `${record.time.slice(0, 16)}Z`,
    record.type,
    clip(describeRecord(record), 200),
  ]);
  const older =
    total > records.length ? [`${count(total - records.length, 'older record')}: pass --limit 0 for all.`] : [];
  const lines = total > 0 ? [...columns(rows), ...older] : [tip ? 'No record matches.' : NO_LEDGER];
  return [...lines, ...damageNotice(problems)].join('\n');
}

/** One line of plain text, not yet escaped. */
export function describeRecord({ type, body }: LedgerRecord): string {
  switch (type) {
    case 'verification': {
      const contradicted = body.claims.filter(isUntrue).map(claimLabel);
      return parts(
        `!${body.mr} at ${shortSha(body.head)}${body.agent ? ` by ${body.agent}` : ''}: ${body.decision}`,
        body.demotes ? 'demotes' : body.endsStreak && 'ends the streak',
        body.withdraws?.length && `withdraws ${seqs(body.withdraws)}`,
        contradicted.length > 0 && `contradicted ${listOf(contradicted)}`,
      );
    }
    case 'approval':
      return `!${body.mr} at ${shortSha(body.head)} by ${body.approver.username}, via ${body.via}`;
    case 'rebase':
      return `!${body.mr} at ${shortSha(body.head)} onto ${body.target}, by ${body.by.username}`;
    case 'merge_intent':
      return `!${body.mr} at ${shortSha(body.head)} into ${body.target}${body.train ? ', by merge train' : ''}`;
    case 'merge_abandoned':
      return `!${body.mr}: ${body.reason}`;
    case 'merge':
      return parts(
        `!${body.mr} as ${shortSha(body.commit)} by ${body.by === 'executor' ? 'the executor' : (body.mergedBy?.username ?? 'a person')}`,
        body.agent && `${body.agent} at ${body.level}`,
        body.clean && 'clean',
        body.spotCheck && 'spot check',
        body.title,
      );
    case 'unverified_merge':
      return `!${body.mr} at ${shortSha(body.head)} by ${body.mergedBy?.username ?? 'a person'}`;
    case 'revert':
      return `!${body.mr} by commit ${shortSha(body.commit)}`;
    case 'breakage':
      return `!${body.mr} as ${shortSha(body.commit)} failed twice in ${listOf(body.jobs)}`;
    case 'red_pipeline':
      return `the default branch went red with !${body.mr} as ${shortSha(body.commit)}`;
    case 'rejection':
      return `the spot check of !${body.mr} by ${body.agent}: ${body.by.username} ${body.how}`;
    case 'revert_request':
      return `!${body.request} would revert !${body.mr}`;
    case 'revoke':
      return `${body.agent} in ${body.categories?.join(', ') ?? 'every category'}, by ${body.by.username}: ${body.reason}`;
    case 'group_demotion':
      return `${body.agent} in ${body.categories?.join(', ') ?? 'every category'}, for a false claim in ${body.from.path}!${body.from.mr}`;
    case 'head_start':
      return `${body.agent} in ${body.category}, being hands-off in ${listOf(body.projects)}`;
    case 'pardon':
      return `${seqs(body.withdraws)}, by ${body.by.username}: ${body.reason}`;
    case 'freeze':
      return `${body.lifted ? 'lifted' : 'set'} by ${body.by.username}: ${body.reason}`;
    case 'inbox_lost':
      return `${body.branch} at ${shortSha(body.inbox)}`;
    case 'deployment':
      return `${shortSha(body.commit)} to ${body.environment}, with ${count(body.merges.length, 'merge')}`;
    case 'incident':
      return `${body.environment}: ${body.seen}`;
    case 'recovery':
      return `${body.environment}, from #${body.incident}`;
    case 'repair':
      return parts(
        count(body.problems.length, 'problem'),
        body.restored > 0 && `${body.restored} restored`,
        body.reason,
      );
    default:
      return '';
  }
}

function parts(...items: unknown[]): string {
  return items.filter(Boolean).join('; ');
}

function seqs(list: readonly number[]): string {
  return listOf(list.map((seq) => `#${seq}`));
}
