import type { ComponentChildren, VNode } from 'preact';
import type { Level } from '../../../core/model/level.ts';
import { LEVELS } from '../../../core/model/level.ts';
import { clip, listOf } from '../../../core/model/words.ts';
import type { DashboardView } from '../view/index.ts';
import type { RequestState, RequestView } from '../view/requests.ts';
import type { Paging } from './paging.ts';
import { levelName, moment, numeral } from './words.ts';

export interface PageProps {
  view: DashboardView;
  paging: Paging;
}

interface Parent {
  children: ComponentChildren;
}

export type Tone = 'good' | 'info' | 'warn' | 'bad' | 'quiet';

const MAX_URL_LENGTH = 1000;

/** Only to a web address; with any other, the label stays text. */
export function WebLink({ url, children }: Parent & { url?: string }): VNode {
  const target = url !== undefined && URL.canParse(url) ? new URL(url) : undefined;
  const isWeb = target && /^https?:$/.test(target.protocol) && target.href.length <= MAX_URL_LENGTH;
  return isWeb ? <a href={target.href}>{children}</a> : <span>{children}</span>;
}

/** To the claims and evidence on this site, or else to GitLab. */
export function RequestLink(props: Parent & { paging: Paging; mr: number; url?: string }): VNode {
  const { paging, mr, url, children } = props;
  const href = paging.hrefOf(mr);
  return href ? <a href={href}>{children}</a> : <WebLink url={url}>{children}</WebLink>;
}

export function Title({ request: { mr, title } }: { request: RequestView }): VNode {
  return (
    <>
      <span class="number">!{mr}</span> <bdi>{clip(title, 255)}</bdi>
    </>
  );
}

export function byline({ agent, categories }: RequestView): string {
  return [agent ?? 'no listed agent', listOf(categories, 4)].filter(Boolean).join(' · ');
}

export function Card({
  id,
  title,
  aside,
  children,
}: Parent & { id: string; title: string; aside?: ComponentChildren }): VNode {
  return (
    <section class="card" id={id} aria-labelledby={`${id}-title`}>
      <header>
        <h2 id={`${id}-title`}>{title}</h2>
        {aside && <span class="aside">{aside}</span>}
      </header>
      {children}
    </section>
  );
}

export function Badge({ tone, children }: Parent & { tone: Tone }): VNode {
  return <span class={`tag ${tone}`}>{children}</span>;
}

const STATES: Record<RequestState, [Tone, string]> = {
  needs_approval: ['warn', 'Needs approval'],
  ready: ['info', 'Ready'],
  wait: ['quiet', 'Waiting'],
  pushed: ['quiet', 'Pushed to since'],
  blocked: ['bad', 'Blocked'],
  skip: ['quiet', 'Left to people'],
  gone: ['quiet', 'No longer open'],
  hands_off: ['good', 'Merged hands-off'],
  approved: ['info', 'Merged after approval'],
  by_person: ['info', 'Merged by a person'],
  reverted: ['bad', 'Reverted'],
};

export function StateTag({ state }: { state: RequestState }): VNode {
  const [tone, label] = STATES[state] ?? ['quiet', state];
  return <Badge tone={tone}>{label}</Badge>;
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

export function Time({ at }: { at: string }): VNode {
  return <time dateTime={at}>{moment(at)}</time>;
}

/** Says that a list was cut short, and where the rest is. */
export function LeftOut({ total, shown, children }: Parent & { total: number; shown: number }): VNode | null {
  if (total <= shown) return null;
  return (
    <p class="note">
      Showing {numeral(shown)} of {numeral(total)}. {children}
    </p>
  );
}
