import type { VNode } from 'preact';
import { numeral } from '../../../core/render/page/words.ts';
import { pageName } from './paging.ts';
import type { PageProps } from './parts.tsx';
import { RequestCard } from './request.tsx';

export function RequestsPage({ view, paging, index }: PageProps & { index: number }): VNode {
  const { pages, detailed } = paging;
  const total = view.requests.length;
  return (
    <>
      <div class="heading">
        <h1>Claims and evidence</h1>
        <p>
          The most recently active come first.
          {detailed < total && (
            <>
              {' '}
              These pages hold {numeral(detailed)} of {numeral(total)}; for an older one, run{' '}
              <code>permit ledger log --mr NUMBER</code>.
            </>
          )}
        </p>
      </div>
      <Pager index={index} length={pages.length} label="Pages" />
      {pages[index]?.map((request) => (
        <RequestCard key={request.mr} request={request} withdrawn={view.withdrawn} />
      ))}
      <Pager index={index} length={pages.length} label="Pages, again" />
    </>
  );
}

function Pager({ index, length, label }: { index: number; length: number; label: string }): VNode | null {
  if (length < 2) return null;
  return (
    <nav class="pager" aria-label={label}>
      {index > 1 && <a href={pageName(0)}>Newest</a>}
      {index > 0 && (
        <a href={pageName(index - 1)} rel="prev">
          Newer
        </a>
      )}
      <span>
        Page {index + 1} of {length}
      </span>
      {index < length - 1 && (
        <a href={pageName(index + 1)} rel="next">
          Older
        </a>
      )}
      {index < length - 2 && <a href={pageName(length - 1)}>Oldest</a>}
    </nav>
  );
}
