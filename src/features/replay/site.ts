import { join } from 'node:path';
import { type StaticSite, writeSite } from '../../io/system/write-site.ts';
import type { ReplayReport } from './model.ts';
import { renderReplayPage } from './render/page/page.tsx';

export interface ReplaySite {
  page: string;
  write(report: ReplayReport): Promise<unknown>;
}

/** Refuses a directory that cannot take the page now, and not after a long replay. */
export async function openReplaySite(dir: string): Promise<ReplaySite> {
  const siteOf = (render: () => string): StaticSite => ({
    command: 'replay',
    pages: new Map([['index.html', render]]),
    names: /^index\.html$/,
  });
  await writeSite(dir, siteOf(String), true);
  return {
    page: join(dir, 'index.html'),
    write: (report) =>
      writeSite(
        dir,
        siteOf(() => renderReplayPage(report, Date.now())),
      ),
  };
}
