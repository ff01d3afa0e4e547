import { describeProblems } from '../../core/ledger/trust.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { durationMs, millisecondsOf } from '../../core/policy/fields.ts';
import { fetchPolicy } from '../../io/gather/project.ts';
import { tryGit } from '../../io/git/repository.ts';
import { findCommit, isAncestor, listCommits } from '../../io/git/revisions.ts';
import { issuesClosedBy } from '../../io/gitlab/issues.ts';
import { type ExecutorOptions, openExecutor, withIdentity } from '../executor/index.ts';
import type { DeployedReport, MergeStory } from './model/production.ts';
import { renderShippedNote } from './render/shipped-note.ts';
import { storiesOf, unshipped } from './stories.ts';
import {
  isCurrentDeployment,
  look,
  noteOnce,
  pause,
  publicUrl,
  recordedCommit,
  startWatch,
  unlessRefused,
  type Watch,
} from './watch.ts';

export interface DeployedOptions extends ExecutorOptions {
  /** A commit or tag that must go live. Default: the newest merge in the ledger, which may. */
  expected?: string;
  /** How long to keep looking. Default: the policy's `deployTimeout`. */
  wait?: string;
}

/** The first deployment on record holds all earlier merges too, and their issues need no news of that. */
const FIRST_LOOK_BACK_MS = 86_400_000;

/** Waits until production names the commit, records each deployment that it sees, and tells the issues. */
export async function deployed(options: DeployedOptions, context: RunContext = {}): Promise<DeployedReport> {
  const waitMs = options.wait === undefined ? undefined : millisecondsOf(options.wait, '--wait');
  return withIdentity(options, async (identity) => {
    const report: DeployedReport = {
      schema: 'permit-deployed/1',
      project: identity.project.path,
      dryRun: options.dryRun ?? false,
      status: 'off',
      actions: [],
      warnings: [],
    };
    const { production } = (await fetchPolicy(identity.project)).policy;
    if (!production && options.expected !== undefined)
      throw new PermitError('USAGE', 'The policy names no production to look at. Set production.url in it.');
    if (!production) return report;

    const watch = await startWatch({ ...(await openExecutor(identity)), ...context, report }, production);
    const demanded = options.expected === undefined ? undefined : await resolveExpected(watch, options.expected);
    const onBranch = new Set(watch.history);
    const newest = unshipped(watch.ledger.records, production.environment).findLast(({ body }) =>
      onBranch.has(body.commit),
    )?.body;
    const expected = demanded ?? newest?.commit;
    const start = demanded || waitMs !== undefined || !newest ? Date.now() : Date.parse(newest.mergedAt);
    const deadline = expected ? start + (waitMs ?? durationMs(production.deployTimeout)) : 0;

    let isLive = false;
    do {
      const { commit, at } = await look(watch, demanded);
      if (!commit || !(commit === demanded || (await isCurrentDeployment(watch, commit)))) continue;
      await ship(watch, commit, at);
      isLive = !expected || (await isAncestor(identity.project.repo, expected, commit));
    } while (!isLive && (await pause(watch, deadline)));
    return { ...report, expected, status: isLive ? 'live' : demanded ? 'missed' : 'pending' };
  });
}

async function resolveExpected({ project: { repo }, history }: Watch, revision: string): Promise<string> {
  const isId = /^[\da-f]{7,64}$/i.test(revision);
  const [onBranch, another] = isId ? history.filter((commit) => commit.startsWith(revision.toLowerCase())) : [];
  if (onBranch && !another) return onBranch;
  const fetched = await tryGit(repo, ['fetch', '--quiet', '--no-tags', '--end-of-options', 'origin', revision]);
  const commit = revision && fetched.exitCode === 0 ? await findCommit(repo, 'FETCH_HEAD') : undefined;
  if (commit) return commit;
  throw new PermitError('USAGE', `--expected ${revision} names no commit of the project. Pass a full id or a tag.`);
}

/** The record comes last: until it is there, a later run takes up the notes again. */
async function ship(watch: Watch, commit: string, at: string): Promise<void> {
  const { project, ledger, production } = watch;
  const { environment } = production;
  const [recorded, waiting] = [recordedCommit(watch), unshipped(ledger.records, environment)];
  const live = new Set(waiting.length > 0 ? await listCommits(project.repo, [commit]) : []);
  const merges = waiting.filter(({ body }) => live.has(body.commit));
  if (commit === recorded && merges.length === 0) return;
  if (ledger.problems.length > 0) throw new PermitError('LEDGER_BROKEN', describeProblems(ledger.problems));

  const url = publicUrl(production);
  const news = storiesOf(ledger.records, merges, (one) => live.has(one)).filter(
    ({ merge, revert }) => !revert && (recorded || Date.now() - Date.parse(merge.body.mergedAt) < FIRST_LOOK_BACK_MS),
  );
  const factOf = ({ merge }: MergeStory): string => `deployed ${environment} ${merge.body.mr}`;
  for (const [issue, stories] of await byIssue(watch, news)) {
    await noteOnce(watch, issue, stories.map(factOf), (facts) =>
      renderShippedNote(
        { environment, url, commit, at },
        stories.filter((story) => facts.includes(factOf(story))),
      ),
    );
  }
  await ledger.append({ type: 'deployment', body: { environment, url, commit, merges: merges.map(({ seq }) => seq) } });
  const mergeRequests = merges.map(({ body }) => body.mr);
  watch.report.actions.push({ action: 'record', type: 'deployment', commit, mergeRequests });
}

async function byIssue(watch: Watch, stories: readonly MergeStory[]): Promise<Map<number, MergeStory[]>> {
  const issues = new Map<number, MergeStory[]>();
  for (const story of stories) {
    const { mr } = story.merge.body;
    const closed = await unlessRefused(watch, `list the issues of !${mr}`, () => issuesClosedBy(watch.project, mr));
    for (const iid of closed ?? []) issues.set(iid, [...(issues.get(iid) ?? []), story]);
  }
  return issues;
}
