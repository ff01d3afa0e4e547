import { join } from 'node:path';
import { PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { type ForEachMember, forEachMember, type GroupOptions } from '../../io/group/open.ts';
import { writeSite } from '../../io/system/write-site.ts';
import { buildSite, type DashboardOptions } from './build.ts';
import type { DashboardReport } from './model.ts';
import { renderGroupPages } from './render/group.tsx';
import { INDEX_PAGE, PAGE_NAMES, pagingOf } from './render/paging.ts';
import { type MemberView, memberViewOf } from './view/group.ts';

export interface GroupDashboardReport extends ForEachMember<DashboardReport> {
  schema: 'permit-group-dashboard/1';
  /** The path of the group's page. */
  index: string;
}

/** A site for each project, in a folder named for its path, under one page for the group. */
export async function groupDashboard(
  options: GroupOptions & DashboardOptions,
  context: RunContext = {},
): Promise<GroupDashboardReport> {
  const { out, dryRun, now = Date.now() } = options;
  if (out.trim() === '') throw new PermitError('USAGE', '--out is empty. Name a directory, such as public.');
  if (options.expect !== undefined)
    throw new PermitError('USAGE', "--expect names a commit of one project's ledger. Leave out --group.");
  const members: MemberView[] = [];
  const each = await forEachMember(options, async ({ url, path, inGroup }) => {
    const { report, view } = await buildSite(
      { ...options, policy: undefined, url, inGroup, out: join(out, path), now },
      context,
    );
    members.push(memberViewOf(path, view, pagingOf(view.requests, options.limit).hrefOf));
    return report;
  });
  const pages = renderGroupPages({ ...each, members, now });
  await writeSite(out, { pages, names: PAGE_NAMES }, dryRun);
  return { schema: 'permit-group-dashboard/1', index: join(out, INDEX_PAGE), ...each };
}
