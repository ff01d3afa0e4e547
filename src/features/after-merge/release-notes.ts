import { nameMatcher } from '../../core/formats/globs.ts';
import { describeProblems } from '../../core/ledger/trust.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { Ledger } from '../../core/model/record.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { loadPolicyFile } from '../../io/gather/policy.ts';
import { choosePolicy, ledgerRemote, type Project, withProject } from '../../io/gather/project.ts';
import { fetchRefs } from '../../io/git/remote.ts';
import type { Repository } from '../../io/git/repository.ts';
import { isAncestor, isShallow, listCommits, resolveCommit } from '../../io/git/revisions.ts';
import { listTags, type Tag } from '../../io/git/tags.ts';
import { createRelease, releasedTags } from '../../io/gitlab/releases.ts';
import { fetchLedger, readLedgerAt } from '../../io/ledger/store.ts';
import { requireKeys, withLedgerSource } from '../ledger/index.ts';
import { gatherRelease } from './gather/release.ts';
import type { ReleaseNotes, ReleaseNotesReport } from './model/release.ts';
import { renderReleaseNotes } from './render/release-notes.ts';

export interface ReleaseNotesOptions {
  /** `FROM..TO`, or `TO` alone for what came since the release tag before it. Default: `HEAD`. */
  range?: string;
  /** A GitLab project. Unset: a local repository, read offline. */
  project?: string;
  repo?: string;
  policy?: string;
  /** Create the release of the tag `TO`. */
  publish?: boolean;
  /** Create a release for each new tag, if the policy says so. */
  publishNew?: boolean;
  dryRun?: boolean;
  env?: NodeJS.ProcessEnv;
}

interface Source {
  repo: Repository;
  policy: Policy;
  ledger: Ledger;
}

const SCHEMA = 'permit-release-notes/1';
/** Switching releases on must not announce a project's whole past. */
const NEW_TAG_MS = 30 * 86_400_000;

export async function releaseNotes(options: ReleaseNotesOptions = {}): Promise<ReleaseNotesReport> {
  const { range = 'HEAD', publish, publishNew, env = process.env } = options;
  const address = options.project ?? (publish || publishNew ? env.CI_PROJECT_PATH : undefined);
  if (publishNew && (publish || options.range !== undefined))
    throw new PermitError('USAGE', '--publish-new finds its own tags. Pass it without a range or --publish.');
  if (address !== undefined && options.repo !== undefined)
    throw new PermitError('USAGE', 'Both a project and --repo are given. Pass one of them.');
  if (address !== undefined) return withProject(address, env, (project) => fromProject(project, options));
  if (publish || publishNew)
    throw new PermitError('USAGE', 'A release needs a GitLab project. Pass --project with its URL or path.');

  return withLedgerSource({ repo: options.repo, policy: options.policy }, async (source) => {
    if (await isShallow(source.repo))
      throw new PermitError(
        'SHALLOW_CLONE',
        'A shallow clone may lack part of the range. Run `git fetch --unshallow`.',
      );
    const ledger = await readLedgerAt(source.repo, await source.findTip(), source);
    return { schema: SCHEMA, notes: [await notesOf({ ...source, ledger }, range)], problems: ledger.problems };
  });
}

async function fromProject(project: Project, options: ReleaseNotesOptions): Promise<ReleaseNotesReport> {
  const { repo, id, defaultBranch } = project;
  const { range = 'HEAD', publish, publishNew, dryRun } = options;
  const policy = await choosePolicy(project, options.policy ? await loadPolicyFile(options.policy) : undefined);
  const nothing: ReleaseNotesReport = { schema: SCHEMA, notes: [], problems: [] };
  if (publishNew && !policy.releaseNotes.publish) return nothing;

  await fetchRefs(repo, ['+refs/tags/*:refs/tags/*', ...(publishNew ? [] : ['+refs/heads/*:refs/heads/*'])]);
  const ranges = publishNew ? await newTags(project, policy) : [range];
  if (ranges.length === 0) return nothing;
  const tip = await fetchLedger({ repo, remote: ledgerRemote(project, policy) });
  if (tip) requireKeys(policy);
  const ledger = await readLedgerAt(repo, tip, { keys: policy.trust.keys, project: id });
  if ((publish || publishNew) && ledger.problems.length > 0)
    throw new PermitError('LEDGER_BROKEN', describeProblems(ledger.problems));

  const notes: ReleaseNotes[] = [];
  for (const each of ranges) {
    const made = await notesOf({ repo, policy, ledger }, each, defaultBranch);
    notes.push(publish || publishNew ? { ...made, release: await release(project, made, dryRun) } : made);
  }
  return { schema: SCHEMA, notes, problems: ledger.problems };
}

/** Oldest first, so that those after a crash are still new. None is older than the newest release. */
async function newTags(project: Project, policy: Policy): Promise<string[]> {
  const recent = (await releaseTags(project.repo, policy)).filter(({ time }) => Date.now() - time < NEW_TAG_MS);
  if (recent.length === 0) return [];
  const released = await releasedTags(project);
  const floor = recent.findLast(({ name }) => released.has(name))?.time ?? 0;
  return recent.filter(({ name, time }) => time >= floor && !released.has(name)).map(({ name }) => name);
}

async function releaseTags(repo: Repository, policy: Policy): Promise<Tag[]> {
  const isRelease = nameMatcher([policy.releaseNotes.tags]);
  return (await listTags(repo)).filter(({ name }) => isRelease(name));
}

async function release(project: Project, notes: ReleaseNotes, dryRun?: boolean): Promise<ReleaseNotes['release']> {
  if (!(await listTags(project.repo)).some(({ name }) => name === notes.to))
    throw new PermitError('USAGE', `${notes.to} is not a tag of ${project.path}. Push the tag, then publish it.`);
  if (!dryRun) return createRelease(project, notes.to, notes.markdown);
  return (await releasedTags(project)).has(notes.to) ? 'exists' : 'would_create';
}

async function notesOf(source: Source, range: string, head = 'HEAD'): Promise<ReleaseNotes> {
  const { repo, ledger } = source;
  if (range.includes('...') || range.split('..').length > 2)
    throw new PermitError('USAGE', `${range} is not a range. Write FROM..TO, such as v1.0..v1.1.`);
  const [last, first] = range.split('..').reverse();
  const to = !last || last === 'HEAD' ? head : last;
  const commit = await resolveCommit(repo, to);
  const from = first || (await previousTag(source, commit));
  const start = from === undefined ? undefined : await resolveCommit(repo, from);
  if (start && start !== commit && (await isAncestor(repo, commit, start)))
    throw new PermitError('USAGE', `${from} comes after ${to}. Write the older one first: ${to}..${from}.`);

  const contents = await gatherRelease(repo, ledger.records, start, commit);
  return {
    from,
    to,
    commit,
    markdown: renderReleaseNotes(from, to, contents),
    mergeRequests: contents.merges.map(({ merge }) => merge.body.mr),
    otherCommits: contents.others.map((other) => other.commit),
  };
}

async function previousTag({ repo, policy }: Source, commit: string): Promise<string | undefined> {
  const names = new Map((await releaseTags(repo, policy)).map((tag) => [tag.commit, tag.name]));
  const earlier = await listCommits(repo, ['--date-order', '--skip=1', commit]);
  return names.get(earlier.find((one) => names.has(one)) ?? '');
}
