import type { VNode } from 'preact';
import { LEVELS, type Level } from '../../../core/model/level.ts';
import { clip, listOf } from '../../../core/model/words.ts';
import { Badge, type Parent, type Tone, WebLink } from '../../../core/render/page/parts.tsx';
import { levelName } from '../../../core/render/page/words.ts';
import type { DashboardView } from '../view/index.ts';
import type { Mark, RequestRow, RequestState } from '../view/rows.ts';
import type { Paging } from './paging.ts';

export interface PageProps {
  view: DashboardView;
  paging: Paging;
}

/** To the claims and evidence on this site, or else to GitLab. */
export function RequestLink(props: Parent & { paging: Paging; mr: number; url?: string }): VNode {
  const { paging, mr, url, children } = props;
  const href = paging.hrefOf(mr);
  return href ? <a href={href}>{children}</a> : <WebLink url={url}>{children}</WebLink>;
}

export function Title({ request: { mr, title } }: { request: RequestRow }): VNode {
  return (
    <>
      <span class="number">!{mr}</span> <bdi>{clip(title, 255)}</bdi>
    </>
  );
}

export function byline({ agent, categories }: RequestRow): string {
  return [agent ?? 'no listed agent', listOf(categories, 4)].filter(Boolean).join(' · ');
}

export const STATE_LABELS: Record<RequestState, [Tone, string]> = {
  hands_off: ['good', 'Merged hands-off'],
  approved: ['info', 'Merged after approval'],
  by_person: ['info', 'Merged by a person'],
  past_gate: ['warn', 'Merged past the gate'],
  needs_approval: ['warn', 'Needs approval'],
  ready: ['info', 'Ready'],
  wait: ['quiet', 'Waiting'],
  pushed: ['quiet', 'Pushed to since'],
  blocked: ['bad', 'Blocked'],
  skip: ['quiet', 'Left to people'],
  gone: ['quiet', 'No longer open'],
};

/** One with no tone is for filtering alone. */
export const MARK_LABELS: Record<Mark, [Tone | undefined, string]> = {
  waiting: [undefined, 'Waits for a person'],
  under_way: [undefined, 'Waits for something else'],
  merged: [undefined, 'Merged in any way'],
  overrode_block: ['bad', 'Was blocked'],
  reverted: ['bad', 'Reverted'],
  broke_pipeline: ['bad', 'Pipeline went red'],
  false_claim: ['bad', 'False claim'],
  spot_check: ['quiet', 'Spot check'],
  spot_check_answered: [undefined, 'Spot check, answered'],
  spot_check_rejected: ['bad', 'Rejected'],
  pardoned: ['warn', 'Pardoned'],
  failed: [undefined, 'Counts as a failure'],
  counted: [undefined, 'Counts as clean or as a failure'],
};

export function StateTags({ request: { state, marks } }: { request: RequestRow }): VNode {
  const labels = [STATE_LABELS[state] ?? ['quiet', state], ...marks.map((mark) => MARK_LABELS[mark])];
  return (
    <span class="tags">
      {labels.map(
        ([tone, label]) =>
          tone && (
            <Badge key={label} tone={tone}>
              {label}
            </Badge>
          ),
      )}
    </span>
  );
}

/** Its bars tell the levels apart without colour. */
export function LevelTag({ level }: { level: Level }): VNode {
  return (
    <span class={`tag level ${level}`}>
      <span class="bars">
        {LEVELS.map((each, rank) => (
          <i key={each} class={rank <= LEVELS.indexOf(level) ? 'on' : undefined} />
        ))}
      </span>
      {levelName(level)}
    </span>
  );
}
