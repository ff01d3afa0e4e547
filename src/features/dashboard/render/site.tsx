import type { DashboardView } from '../view/index.ts';
import { renderPage } from './layout.tsx';
import { Overview } from './overview.tsx';
import { INDEX_PAGE, pageName, pagingOf } from './paging.ts';
import { RequestsPage } from './requests-page.tsx';

/** By file name. The first page comes last, so that it never links to one that is not yet written. */
export function renderPages(view: DashboardView, limit?: number): Map<string, () => string> {
  const shared = { view, paging: pagingOf(view.requests, limit) };
  const pages = new Map<string, () => string>();
  for (const index of shared.paging.pages.keys()) {
    const children = <RequestsPage {...shared} index={index} />;
    const title = `Merge requests, page ${index + 1}`;
    pages.set(pageName(index), () => renderPage({ ...shared, section: 'requests', title, children }));
  }
  const children = <Overview {...shared} />;
  return pages.set(INDEX_PAGE, () => renderPage({ ...shared, section: 'overview', title: 'Overview', children }));
}
