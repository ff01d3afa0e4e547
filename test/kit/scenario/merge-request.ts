import { branchTip, type FileChanges, type Identity, readCommit, writeCommits, writeRef } from '../../stand-in/git.ts';
import { addProject } from '../../stand-in/services/accounts.ts';
import { carOf, isActive } from '../../stand-in/services/cars.ts';
import { commitFiles, pushCommit, replayCommits } from '../../stand-in/services/commits.ts';
import { approve, createMergeRequest, submitReview, unapprove } from '../../stand-in/services/merge-requests.ts';
import { cancelAutoMerge, merge, writeMergeRef } from '../../stand-in/services/merging.ts';
import { resolveThread } from '../../stand-in/services/notes.ts';
import { settle } from '../../stand-in/services/pipelines.ts';
import { addPushEvent } from '../../stand-in/services/pushes.ts';
import { edit, postNote } from '../../stand-in/services/quick-actions.ts';
import { joinTrain } from '../../stand-in/services/trains.ts';
import {
  DRAFT_PREFIX,
  headOf,
  type JobSpec,
  type MergeOptions,
  type MergeRequest,
  ROLES,
  type User,
  webUrl,
} from '../../stand-in/state.ts';
import { coveringJob, testJob } from './jobs.ts';
import { type PipelineHandle, type PipelineOptions, startPipeline } from './pipeline.ts';
import type { Stage, Who } from './stage.ts';

interface Text {
  title?: string;
  /** The items of a `## Claims` section, added below the description. */
  claims?: string[];
  description?: string;
}

export interface MrOptions extends Text {
  /** Who pushes. Default `agent`. */
  by?: Who;
  /** Who opens the MR. Default: the pusher. */
  author?: Who;
  files: FileChanges;
  draft?: boolean;
  target?: string;
  branch?: string;
  labels?: string[];
  squash?: boolean;
  /** Push to a fork that the pusher owns. */
  fork?: boolean;
  /** The `workflowDefinition` of a Duo session that created the MR, such as `developer/v1`. */
  duoSession?: string;
}

export interface MrPipelineOptions extends PipelineOptions {
  /** Default `detached`. `fork` is a detached pipeline that lives in the source project. */
  kind?: 'detached' | 'branch' | 'merged_results' | 'fork' | 'external' | 'duo_workflow';
  /** Overrides the project's `coverage`. */
  coverage?: boolean;
}

export type MrHandle = ReturnType<typeof handleOf>;

export function describeChange({ description, claims }: Text) {
  if (!claims) return description;
  return `${description ?? 'What changed and why.'}\n\n## Claims\n\n${claims.map((claim) => `- ${claim}`).join('\n')}`;
}

function forkFor({ gitlab, project }: Stage, owner: User) {
  const path = `${owner.username}/${project.path.split('/').at(-1)}`;
  const fork =
    gitlab.projects.find((each) => each.path === path) ?? addProject(gitlab, path, project.settings, project);
  fork.members.set(owner, ROLES.owner);
  return fork;
}

export async function openMr(stage: Stage, options: MrOptions) {
  const { gitlab, project } = stage;
  const {
    by = 'agent',
    author = by,
    files,
    branch = `change-${gitlab.nextId()}`,
    target = project.settings.default_branch,
  } = options;
  const { title = `Change ${Object.keys(files)[0] ?? 'nothing'}`, duoSession } = options;
  const pusher = stage.user(by);
  const sourceProject = options.fork ? forkFor(stage, pusher) : project;
  const parent = branchTip(sourceProject, branch) ?? branchTip(project, target);
  // Naming the branch keeps two MRs with the same files from sharing a commit.
  await commitFiles(gitlab, sourceProject, pusher, { branch, files, parent, message: `${title}\n\nOn ${branch}.` });
  const workflow = { workflowDefinition: duoSession, aiCatalogItemVersionId: null, agentName: null };
  const state = await createMergeRequest(gitlab, project, stage.user(author), {
    title: options.draft ? `Draft: ${title}` : title,
    description: describeChange(options) ?? null,
    sourceProject,
    sourceBranch: branch,
    targetBranch: target,
    labels: options.labels ?? [],
    squash: options.squash ?? false,
    duoWorkflowLinks: duoSession ? [{ linkType: 'CREATED', workflow }] : [],
  });
  return handleOf(stage, state, pusher, files);
}

/** Opens many MRs at once: one git process writes all their commits. */
export async function openManyMrs(
  stage: Stage,
  count: number,
  each: (index: number) => Pick<MrOptions, 'by' | 'author' | 'files' | keyof Text>,
) {
  const { gitlab, project } = stage;
  const targetBranch = project.settings.default_branch;
  const base = branchTip(project, targetBranch)!;
  const plans = Array.from({ length: count }, (_, index) => {
    const { by = 'agent', author = by, title = `Change ${index + 1}`, ...rest } = each(index);
    return { ...rest, title, pusher: stage.user(by), author: stage.user(author), branch: `change-${gitlab.nextId()}` };
  });
  const time = gitlab.clock.now();
  const commits = plans.map(({ files, title, pusher, branch }) => ({
    parents: [base],
    files,
    message: `${title}\n\nOn ${branch}.`,
    author: pusher,
    time,
  }));
  const heads = await writeCommits(project.dir, commits);
  const handles = [];
  for (const [index, plan] of plans.entries()) {
    const { title, pusher, author, branch } = plan;
    const change = { ref: `refs/heads/${branch}`, to: heads[index] };
    writeRef(project.dir, change.ref, change.to);
    addPushEvent(gitlab, project, pusher, change, {
      commit_count: 1,
      commit_to: change.to,
      ref: branch,
      commit_title: title,
    });
    const fields = { title, description: describeChange(plan) ?? null, sourceBranch: branch, targetBranch };
    handles.push(handleOf(stage, await createMergeRequest(gitlab, project, author, fields, base), pusher, plan.files));
  }
  return handles;
}

function handleOf(stage: Stage, state: MergeRequest, pusher: User, firstFiles: FileChanges) {
  const { gitlab, project, user } = stage;
  const { sourceProject, sourceBranch: branch } = state;
  const tip = () => branchTip(sourceProject, branch)!;
  const change = (by: Who, changes: Parameters<typeof edit>[3]) => edit(gitlab, state, { user: user(by) }, changes);
  let lastPipeline: PipelineHandle | undefined;
  const pushed = { ...firstFiles };

  function measured(jobs = [testJob()]) {
    const texts = Object.entries(pushed).filter((file): file is [string, string] => typeof file[1] === 'string');
    const isToMeasure = ({ reports }: JobSpec) => texts.length > 0 && reports?.junit && !reports.cobertura;
    return jobs.map((job) => (isToMeasure(job) ? coveringJob(Object.fromEntries(texts), undefined, job) : job));
  }

  async function pipelineDefaults(kind: MrPipelineOptions['kind']) {
    const lastPusher = sourceProject.lastPushers.get(branch) ?? pusher;
    const onBranch = { sha: tip(), ref: branch, user: lastPusher };
    const onMr = {
      sha: headOf(state),
      ref: `refs/merge-requests/${state.iid}/head`,
      source: 'merge_request_event',
      mergeRequest: state,
      user: lastPusher,
    };
    if (kind === 'branch') return { ...onBranch, source: 'push' };
    if (kind === 'external') return { ...onBranch, source: 'external' };
    if (kind === 'duo_workflow')
      return { ...onBranch, source: kind, ref: `refs/workloads/${gitlab.nextId()}`, user: user('flow') };
    if (kind !== 'merged_results') return onMr;
    return {
      ...onMr,
      sourceSha: onMr.sha,
      sha: await writeMergeRef(gitlab, state),
      ref: `refs/merge-requests/${state.iid}/merge`,
    };
  }

  return {
    /** GitLab's own record, to read or to bend. */
    state,
    iid: state.iid,
    url: webUrl(gitlab, state),
    branch,
    /** The head as GitLab has stored it. */
    get sha() {
      return headOf(state);
    },
    get merged() {
      return state.state === 'merged';
    },
    /** The commit that the merge put on the target. */
    get landed() {
      return state.state === 'merged' ? (state.mergedCommit ?? headOf(state)) : undefined;
    },

    async push(
      files: FileChanges,
      {
        by = pusher,
        message = 'Update',
        replace,
        author,
      }: { by?: Who; message?: string; replace?: boolean; author?: Identity } = {},
    ) {
      Object.assign(pushed, files);
      const lastPusher = user(by);
      if (!replace) return commitFiles(gitlab, sourceProject, lastPusher, { branch, files, message, author });
      const { parents } = await readCommit(sourceProject.dir, tip());
      return commitFiles(gitlab, sourceProject, lastPusher, { branch, files, message, author, parent: parents[0] });
    },
    async rebase(by: Who = pusher) {
      const lastPusher = user(by);
      const head = await replayCommits(
        gitlab,
        sourceProject,
        lastPusher,
        tip(),
        branchTip(project, state.targetBranch)!,
      );
      await pushCommit(gitlab, sourceProject, lastPusher, branch, head);
      return head;
    },
    edit: (text: Text & { labels?: string[] }, by: Who = pusher) =>
      change(by, { title: text.title, description: describeChange(text), labels: text.labels }),
    retarget: (targetBranch: string, by: Who = pusher) => change(by, { targetBranch }),
    markReady: (by: Who = pusher) => change(by, { title: state.title.replace(DRAFT_PREFIX, '') }),
    markDraft: (by: Who = pusher) => change(by, { title: `Draft: ${state.title.replace(DRAFT_PREFIX, '')}` }),
    close: (by: Who = pusher) => change(by, { stateEvent: 'close' }),
    reopen: (by: Who = pusher) => change(by, { stateEvent: 'reopen' }),
    approve: async (by: Who = 'reviewer') => approve(gitlab, state, user(by)),
    unapprove: async (by: Who = 'reviewer') => unapprove(gitlab, state, user(by)),
    comment: async (body: string, by: Who = 'reviewer') =>
      (await postNote(gitlab, state, { user: user(by) }, body)).note,
    async startThread(body: string, by: Who = 'reviewer') {
      const { note } = await postNote(gitlab, state, { user: user(by) }, body, { type: 'DiscussionNote' });
      const notes = () => state.notes.filter(({ discussionId }) => discussionId === note!.discussionId);
      return {
        resolve: (who: Who = by) => resolveThread(notes(), user(who)),
        reopen: () => resolveThread(notes(), undefined),
      };
    },
    setReviewers: (reviewers: Who[], by: Who = 'maintainer') =>
      change(by, { reviewers: reviewers.map((who) => user(who)) }),
    review: (outcome: Parameters<typeof submitReview>[3], by: Who = 'reviewer') =>
      submitReview(gitlab, state, user(by), outcome),
    mergeByHand: (by: Who = 'maintainer', options: MergeOptions = {}) =>
      merge(gitlab, state, user(by), { sha: headOf(state), ...options }),
    /** Its place on a merge train, until it merges or leaves. */
    get car() {
      return [carOf(state)].find((car) => car && isActive(car));
    },
    joinTrain: (by: Who = 'maintainer') => joinTrain(gitlab, state, user(by), { sha: headOf(state) }),
    leaveTrain: (by: Who = 'maintainer') => cancelAutoMerge(gitlab, state, user(by)),
    /** Ends the pipeline of its place on the train. */
    finishTrain: (status = 'success') =>
      settle(gitlab, Object.assign(carOf(state)!.pipeline!, { forcedStatus: status })),

    async runPipeline({ kind = 'detached', coverage = stage.coverage, ...options }: MrPipelineOptions = {}) {
      const home = ['detached', 'merged_results'].includes(kind) ? project : sourceProject;
      const statuses = (options.jobs ?? [{ name: 'external' }]).map((job) => ({
        ...job,
        stage: 'external',
        type: 'status',
      }));
      const jobs =
        kind === 'external'
          ? statuses
          : (options.jobs ?? (kind === 'duo_workflow' ? [{ name: 'workload' }] : undefined));
      lastPipeline = await startPipeline(stage, home, await pipelineDefaults(kind), {
        ...options,
        jobs: coverage ? measured(jobs) : jobs,
      });
      return lastPipeline;
    },
    /** In the pipeline that was run last. */
    retryJob: (name: string, result?: Partial<JobSpec>) =>
      lastPipeline!.retryJob(name, result && stage.coverage ? measured([{ name, ...result }])[0] : result),

    /** Comments, oldest first, without system notes. */
    notes: (by?: Who) => state.notes.filter((note) => !note.system && (!by || note.author === user(by))),
    systemNotes: () => state.notes.filter((note) => note.system),
  };
}
