import type { MemberPolicy } from '../../core/group/member-policy.ts';
import { loadSigner, type Signer } from '../../core/ledger/keys.ts';
import { LEDGER_BRANCH } from '../../core/ledger/layout.ts';
import { findRepeat } from '../../core/ledger/repeats.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { Entry, Ledger, LedgerRecord, RecordType } from '../../core/model/record.ts';
import type { Account } from '../../core/model/record-bodies.ts';
import { REBASE_VARIABLE } from '../../core/model/setup.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { fetchPolicy, ledgerRemote, type PolicyInForce, type Project, withProject } from '../../io/gather/project.ts';
import { type EventLog, eventLog, isPushTo } from '../../io/gitlab/events.ts';
import { listMergeRequests } from '../../io/gitlab/merge-requests.ts';
import { currentUser, type ProjectRef, showProject, withToken } from '../../io/gitlab/projects.ts';
import { fetchLedger, readLedgerAt } from '../../io/ledger/store.ts';
import { type LedgerWriter, openLedgerWriter } from '../../io/ledger/writer.ts';
import { clearIfPolicyRefuses } from './apply/unwatched.ts';
import { fetchBookmarks, type StoredBookmarks } from './bookmarks/fetch.ts';
import type { GroupLink } from './group/link.ts';

export interface ExecutorOptions {
  /** A project's URL, path or id. Default: the CI job's project. */
  project?: string;
  /** Where `GITLAB_TOKEN`, `GITLAB_HOST`, `PERMIT_SIGNING_KEY` and `PERMIT_REBASE_TOKEN` are read. Default: this process's environment. */
  env?: NodeJS.ProcessEnv;
  dryRun?: boolean;
}

/** Who the executor is and what it holds, for as long as it runs. */
export interface ExecutorAccess {
  project: Project;
  self: Account;
  /** Unset on a dry run. */
  signer?: Signer;
  /** The project as the account that rebases reaches it. Unset where there is none. */
  asRebaser?: ProjectRef;
  group?: GroupLink;
}

/** An account, and the project as its token reaches it. */
export interface Actor {
  account: Account;
  project: ProjectRef;
}

/** The project as the executor sees it at one moment. */
export interface Executor extends ExecutorAccess, MemberPolicy {
  /** The default branch's commit that the policy was read from. */
  tip: string;
  ledger: LedgerWriter;
  events: EventLog;
  stored: StoredBookmarks;
}

export function projectAddress({ project, env = process.env }: ExecutorOptions): string {
  const address = project ?? env.CI_PROJECT_PATH;
  if (!address) throw new PermitError('USAGE', 'No project is named. Pass its URL or path, such as group/project.');
  requireToken(env);
  return address;
}

export function requireToken(env: NodeJS.ProcessEnv): void {
  if (!env.GITLAB_TOKEN)
    throw new PermitError('UNAUTHORIZED', 'GITLAB_TOKEN is not set. Set it to an access token with the api scope.');
}

export function readSecrets({ env = process.env, dryRun }: ExecutorOptions): { signer?: Signer; rebaseToken?: string } {
  if (!dryRun && !env.PERMIT_SIGNING_KEY)
    throw new PermitError(
      'KEY_INVALID',
      'PERMIT_SIGNING_KEY is not set. Run `permit init`, or add --dry-run, which needs no key.',
    );
  return {
    signer: dryRun ? undefined : loadSigner(env.PERMIT_SIGNING_KEY ?? ''),
    rebaseToken: env[REBASE_VARIABLE]?.trim(),
  };
}

export async function withIdentity<T>(
  options: ExecutorOptions,
  work: (identity: ExecutorAccess) => Promise<T>,
): Promise<T> {
  const { env = process.env } = options;
  const address = projectAddress(options);
  const { signer, rebaseToken } = readSecrets(options);
  return withProject(address, env, async (project) => {
    const asRebaser = rebaseToken ? withToken(project, rebaseToken) : undefined;
    return work({ project, signer, asRebaser, self: await currentUser(project.gitlab) });
  });
}

export function withExecutor<T>(options: ExecutorOptions, work: (executor: Executor) => Promise<T>): Promise<T> {
  return withIdentity(options, async (identity) => work(await openExecutor(identity)));
}

export async function openExecutor(identity: ExecutorAccess): Promise<Executor> {
  const { project, signer } = identity;
  const { policy, overruled, tip, control, hasOwnExecutor } = await fetchExecutorPolicy(identity);
  const group = control?.replace(/\/[^/]+$/, '');
  // By itself it would hear of no freeze or false claim in the group.
  if (group && !identity.group)
    throw new PermitError('USAGE', `${project.path} is gated by its group. Run \`permit merge --group ${group}\`.`);
  if (hasOwnExecutor)
    throw new PermitError(
      'POLICY_INVALID',
      `${project.path} was set up alone. To take over its ledger and stop its own executor, run \`permit init --group ${group}\`.`,
    );
  const events = eventLog(project);
  const stored = await fetchBookmarks(project, policy);
  const newestOwnPush = await findNewestOwnPush(identity, policy, events, stored);
  const source = {
    repo: project.repo,
    remote: ledgerRemote(project, policy),
    keys: policy.trust.keys,
    project: project.id,
    newestOwnPush,
  };
  const ledger = signer
    ? await openLedgerWriter({ ...source, signer }).catch(stopRides(identity))
    : simulated(await readLedgerAt(project.repo, await fetchLedger(source), source), project.id);
  return { ...identity, policy, overruled, tip, ledger, events, stored };
}

export function fetchExecutorPolicy(identity: ExecutorAccess): Promise<PolicyInForce> {
  const { project, group, signer } = identity;
  return fetchPolicy(project, group?.policy(), signer?.publicKey).catch(stopRides(identity));
}

function stopRides({ project, self, signer, asRebaser }: ExecutorAccess): (error: unknown) => Promise<never> {
  const riders = { gitlab: project.gitlab, self, asRebaser: asRebaser?.gitlab };
  const listOpen = async () =>
    (await listMergeRequests(project, { state: 'opened' })).map((request) => ({ ...request, project_id: project.id }));
  return (error) => (signer ? clearIfPolicyRefuses(error, riders, listOpen) : Promise.reject(error));
}

/** A chain shows no cut-off tail, so the branch is held against what the executor last pushed to it. */
async function findNewestOwnPush(
  { project, self }: ExecutorAccess,
  policy: Policy,
  events: EventLog,
  { bookmarks }: StoredBookmarks,
): Promise<string | undefined> {
  const holder =
    policy.ledger.project === undefined ? project : await showProject(project.gitlab, policy.ledger.project);
  for await (const event of events.read('pushed', { project: holder.id })) {
    if (holder.id === project.id && event.id <= (bookmarks?.cursors.pushed ?? 0)) break;
    const commit = event.push_data?.commit_to;
    if (commit && event.author_id === self.id && isPushTo(event, LEDGER_BRANCH)) return commit;
  }
  return bookmarks?.ledger.tip;
}

/** Keeps what would be written in memory, so that a dry run sees the levels that a real one would. */
function simulated({ tip, problems, records: read }: Ledger, project: number): LedgerWriter {
  let records = read;
  return {
    tip,
    problems,
    get records() {
      return records;
    },
    refresh: async () => {},
    async append<T extends RecordType>(entry: Entry<T>) {
      const repeat = findRepeat(records, entry as Entry);
      const envelope = {
        v: 1,
        project,
        seq: (records.at(-1)?.seq ?? 0) + 1,
        time: new Date().toISOString(),
        critical: false,
        prev: null,
        parents: [],
        keyId: '',
        sig: '',
      };
      if (!repeat) records = [...records, { ...envelope, ...entry } as LedgerRecord];
      return (repeat ?? records.at(-1)) as LedgerRecord<T>;
    },
  };
}
