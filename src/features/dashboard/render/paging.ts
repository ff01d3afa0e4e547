import type { RequestView } from '../view/requests.ts';

export const INDEX_PAGE = 'index.html';
export const PAGE_NAMES = /^(index|merge-requests-\d+)\.html$/;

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
