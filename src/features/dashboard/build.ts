import { join } from 'node:path';
import { hasCode, PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { inspectLedger, type LedgerState, trustOf } from '../../io/ledger/store.ts';
import { writeSite } from '../../io/system/write-site.ts';
import { auditRecords, type LedgerSource, type LedgerSourceOptions, withLedgerSource } from '../ledger/index.ts';
import type { DashboardReport, LedgerCheck } from './model.ts';
import { findOpenRequests } from './open-requests.ts';
import { INDEX_PAGE, PAGE_NAMES } from './render/paging.ts';
import { renderPages } from './render/site.tsx';
import { type DashboardView, viewOf } from './view/index.ts';

export interface DashboardOptions extends LedgerSourceOptions {
  /** The directory for the pages. */
  out: string;
  /** How many merge requests to detail, newest first; 0 for all. */
  limit?: number;
  /** Check every signature and commit, however long the ledger is. */
  audit?: boolean;
  dryRun?: boolean;
  /** The time of the build, in milliseconds. */
  now?: number;
}

/** A full audit of more records would take far longer than the rest of the build. */
const MAX_RECORDS_AUDITED = 5000;

export async function dashboard(options: DashboardOptions, context: RunContext = {}): Promise<DashboardReport> {
  return (await buildSite(options, context)).report;
}

export async function buildSite(
  options: DashboardOptions,
  context: RunContext,
): Promise<{ report: DashboardReport; view: DashboardView }> {
  const { out, limit, dryRun = false, env = process.env } = options;
  if (out.trim() === '') throw new PermitError('USAGE', '--out is empty. Name a directory, such as public.');
  // A job's checkout holds neither the ledger nor, on the executor's branch, the policy.
  const url = options.url ?? (options.repo === undefined ? env.CI_PROJECT_PATH || undefined : undefined);

  return withLedgerSource({ ...options, url }, async (source) => {
    const { repo, policy, expected, gitlabProject: project } = source;
    const ledger = await inspectLedger(repo, await source.findTip(), trustOf(source), expected);
    const { tip, records } = ledger;
    const warnings: string[] = [];
    const warn = (message: string): void => void warnings.push(message);
    const open = await findOpenRequests({ repo, policy, project, records }, warn);
    const isAudited = options.audit === true || records.length <= MAX_RECORDS_AUDITED;
    const found = isAudited ? await audit(source, ledger, context, warn) : undefined;
    const check: LedgerCheck = {
      depth: found ? 'full' : 'chain',
      rewindChecked: expected.length > 0,
      problems: [...ledger.problems, ...(found ?? [])],
    };

    const view = viewOf({ project, policy, tip, records, check, open, now: options.now ?? Date.now() });
    const changes = await writeSite(out, { pages: renderPages(view, limit), names: PAGE_NAMES }, dryRun);
    const report: DashboardReport = {
      schema: 'permit-dashboard/1',
      index: join(out, INDEX_PAGE),
      dryRun,
      ...changes,
      tip,
      records: records.length,
      waiting: view.waiting.length,
      openFrom: open.source,
      checked: check.depth,
      warnings,
      problems: check.problems,
    };
    return { report, view };
  });
}

/** Undefined when the clone lacks the history that it takes. */
async function audit(
  source: LedgerSource,
  { sound }: LedgerState,
  context: RunContext,
  warn: (message: string) => void,
): Promise<LedgerCheck['problems'] | undefined> {
  try {
    return sound ? await auditRecords(source.repo, sound, trustOf(source).keyring, context) : [];
  } catch (error) {
    if (!hasCode(error, 'SHALLOW_CLONE')) throw error;
    warn(`The ledger was not audited in full. ${error.message}`);
    return undefined;
  }
}
