import type { ComponentChildren, VNode } from 'preact';
import { moment, numeral } from './words.ts';

export interface Parent {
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

/** One entry of a `dl.figures`. */
export function Figure({ name, value, children }: Parent & { name: string; value: VNode | string }): VNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <b>{value}</b> {children}
      </dd>
    </div>
  );
}
