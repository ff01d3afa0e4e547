import type { DashboardView } from '../view/index.ts';
import { AgentPage } from './agent-page.tsx';
import { renderPage } from './layout.tsx';
import { FILTER_SCRIPT, FilteredList } from './list.tsx';
import { Overview } from './overview.tsx';
import { agentPage, INDEX_PAGE, LIST_PAGE, pageName, pagingOf } from './paging.ts';
import { RequestsPage } from './requests-page.tsx';

/** By file name. The first page comes last, so that it never links to one that is not yet written. */
export function renderPages(view: DashboardView, limit?: number): Map<string, () => string> {
  const paging = pagingOf(view.requests, limit);
  const shared = { view, paging };
  const pages = new Map<string, () => string>();
  for (const index of paging.pages.keys()) {
    const children = <RequestsPage {...shared} index={index} />;
    const title = `Claims and evidence, page ${index + 1}`;
    pages.set(pageName(index), () => renderPage({ view, section: 'requests', title, children }));
  }
  const list = <FilteredList rows={view.requests} hrefOf={({ mr }) => paging.hrefOf(mr)} />;
  pages.set(LIST_PAGE, () =>
    renderPage({ view, section: 'requests', title: 'Merge requests', script: FILTER_SCRIPT, children: list }),
  );
  for (const agent of view.agents) {
    const children = <AgentPage {...shared} agent={agent} />;
    pages.set(agentPage(agent.name), () => renderPage({ view, title: agent.name, children }));
  }
  const children = <Overview {...shared} />;
  return pages.set(INDEX_PAGE, () => renderPage({ view, section: 'overview', title: 'Overview', children }));
}
