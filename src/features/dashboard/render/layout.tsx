import { shortSha } from '../../../core/model/words.ts';
import { type DocumentProps, renderDocument } from '../../../core/render/page/document.tsx';
import type { DashboardView } from '../view/index.ts';
import { INDEX_PAGE, LIST_PAGE } from './paging.ts';
import { DASHBOARD_STYLE } from './style.ts';

interface LayoutProps extends Pick<DocumentProps, 'title' | 'script' | 'children'> {
  view: Pick<DashboardView, 'project' | 'now' | 'tip'>;
  section?: 'overview' | 'requests';
}

export function renderPage({ view: { project, now, tip }, title, section, ...page }: LayoutProps): string {
  const nav = (
    <>
      <a href={INDEX_PAGE} aria-current={section === 'overview' ? 'page' : undefined}>
        Overview
      </a>
      <a href={LIST_PAGE} aria-current={section === 'requests' ? 'true' : undefined}>
        Merge requests
      </a>
    </>
  );
  const footer = (
    <>
      A snapshot of the signed ledger{tip && ` at ${shortSha(tip)}`}; it does not update itself. Times are in UTC. To
      check it, run <code>permit levels</code> and <code>permit ledger audit</code> in a clone.
    </>
  );
  const fullTitle = project ? `${title} · ${project.path}` : title;
  return renderDocument({ ...page, title: fullTitle, now, style: DASHBOARD_STYLE, nav, footer });
}
