import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PermitError } from '../../core/model/errors.ts';
import type { RunContext, VerifierResult } from '../../core/model/verdict.ts';
import type { Range } from '../../io/git/range.ts';
import { type Application, withApplication, withApplicationSides } from '../running/application.ts';
import { withNotices } from '../running/notices.ts';
import { importOnDemand } from '../running/on-demand.ts';
import type { Workspace } from '../running/workspace.ts';
import { type Auditor, auditPage, type Pictures } from './audit.ts';
import { findBrowser } from './browser.ts';
import { withServer } from './folder.ts';
import { byImpact, judgePage, newViolations, type PageAudit, type PageRound } from './judge.ts';
import { A11Y_PACKAGES } from './packages.ts';
import { a11yResult } from './result.ts';
import type { A11ySettings } from './settings.ts';

const MAX_PICTURES = 20;

type WithAuditor = (workspace: Workspace, work: (auditor: Auditor) => Promise<void>) => Promise<void>;

/** A page with something new is loaded again on both sides, so that what comes and goes by itself accuses nobody. */
export async function auditChange(
  range: Range,
  settings: A11ySettings & { pictures?: boolean },
  context: RunContext,
): Promise<VerifierResult> {
  const withAuditor = await prepareAuditing(settings, context);
  return withApplicationSides(range, settings, context, async (sides) => {
    const pictures: Pictures = new Map();
    const load = async (auditor: Auditor, path: string, base?: PageAudit): Promise<PageAudit> => {
      context.onProgress?.({ message: `Checking ${path} on ${auditor.application.name}` });
      const loaded = await auditPage(auditor, path, (head) =>
        base
          ? newViolations({ base, head })
              .sort(byImpact)
              .slice(0, MAX_PICTURES - pictures.size)
          : [],
      );
      for (const [violation, picture] of loaded.pictures) pictures.set(violation, picture);
      return loaded.audit;
    };
    const playRound = async (paths: readonly string[], withPictures: boolean): Promise<Map<string, PageRound>> => {
      const [onBase, round] = [new Map<string, PageAudit>(), new Map<string, PageRound>()];
      if (paths.length === 0) return round;
      await withAuditor(sides.base, async (auditor) => {
        for (const path of paths) onBase.set(path, await load(auditor, path));
      });
      await withAuditor(sides.head, async (auditor) => {
        for (const [path, base] of onBase)
          round.set(path, { base, head: await load(auditor, path, withPictures ? base : undefined) });
      });
      return round;
    };

    const paths = new Set(settings.pages.map((page) => page.replace(/^(\.?\/)?/, '/')));
    const first = [...(await playRound([...paths], false))];
    const suspects = first.filter(([, round]) => newViolations(round).length > 0).map(([path]) => path);
    const second = await playRound(suspects, settings.pictures === true);
    const onBase = first.flatMap(([, { base }]) => base.violations);
    const pages = first.map(([path, round]) => ({
      path,
      head: round.head,
      ...judgePage([round, second.get(path)], onBase),
    }));
    return withNotices(range, a11yResult(pages, pictures, range));
  });
}

async function prepareAuditing(settings: A11ySettings, context: RunContext): Promise<WithAuditor> {
  const { start, dir = '.', startTimeoutSeconds, timeoutSeconds } = settings;
  const withBrowser = await findBrowser();
  const axe = (await importOnDemand<{ default: { source: string } }>('axe-core', A11Y_PACKAGES)).default.source;
  const { default: sirv } = await importOnDemand<typeof import('sirv')>('sirv', A11Y_PACKAGES);
  return (workspace, work) => {
    const audit = (application: Application): Promise<void> =>
      withBrowser(application, (browser) => work({ browser, application, axe, timeoutSeconds }));
    if (start !== undefined) return withApplication(workspace, { start, startTimeoutSeconds }, context, audit);
    const folder = join(workspace.dir, dir);
    if (workspace.name === 'head' && !existsSync(folder))
      throw new PermitError('NOT_FOUND', `A fresh checkout of the head has no folder ${dir}. Build it with --setup.`);
    return withServer(workspace.name, sirv(folder, { dev: true }), context, audit);
  };
}
