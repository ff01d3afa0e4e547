import { hash } from 'node:crypto';
import type { RequestView } from '../view/requests.ts';
import type { RowFilter } from '../view/rows.ts';

export const INDEX_PAGE = 'index.html';
export const LIST_PAGE = 'merge-requests.html';
export const PAGE_NAMES = /^(index|merge-requests(-\d+)?|agent-[\w-]+)\.html$/;

const PER_PAGE = 50;
const DEFAULT_LIMIT = 2000;

export interface Paging {
  pages: RequestView[][];
  /** How many merge requests the pages hold. */
  detailed: number;
  /** Where a merge request's detail is. Undefined past the limit. */
  hrefOf(mr: number): string | undefined;
}

export function pageName(index: number): string {
  return `merge-requests-${index + 1}.html`;
}

/** Names can differ by case alone, which some file systems cannot tell, so an unusual one gets a hash. */
export function agentPage(name: string): string {
  const slug = name
    .toLowerCase()
    .replace(/[^a-z0-9_-]+/g, '-')
    .slice(0, 64);
  return `agent-${slug === name ? slug : `${slug}-${hash('sha256', name).slice(0, 8)}`}.html`;
}

export function listAddress(filter: RowFilter): string {
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value !== undefined));
  return query.size > 0 ? `${LIST_PAGE}?${query}` : LIST_PAGE;
}

export function pagingOf(requests: readonly RequestView[], limit = DEFAULT_LIMIT): Paging {
  const detailed = limit === 0 ? requests : requests.slice(0, limit);
  const positions = new Map(detailed.map(({ mr }, position) => [mr, position]));
  return {
    pages: Array.from({ length: Math.ceil(detailed.length / PER_PAGE) }, (_, index) =>
      detailed.slice(index * PER_PAGE, (index + 1) * PER_PAGE),
    ),
    detailed: detailed.length,
    hrefOf(mr) {
      const position = positions.get(mr);
      return position === undefined ? undefined : `${pageName(Math.floor(position / PER_PAGE))}#mr-${mr}`;
    },
  };
}
