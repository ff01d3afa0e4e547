import type { Clock } from './clock.ts';

export const ROLES = { guest: 10, reporter: 20, developer: 30, maintainer: 40, owner: 50 } as const;
export type Role = keyof typeof ROLES;
export type Content = string | Uint8Array;

export interface User {
  id: number;
  username: string;
  name: string;
  email: string;
  bot: boolean;
  state: 'active' | 'blocked';
  /** Of a service account: the id of its project or group, outside which it can join nothing. It is an external user. */
  provisionedBy?: number;
  createdAt: string;
}

/** Whom a token speaks for. A flow token has two users: its service account and the person who started it. */
export type Caller =
  | { kind: 'access'; user: User; scopes: string[] }
  | { kind: 'flow'; user: User; human?: User }
  | { kind: 'job'; user: User; project: Project };

export interface ProtectedBranch {
  id: number;
  name: string;
  push: number;
  merge: number;
  allowForcePush: boolean;
  /** Users named in the rule (Premium). */
  pushUserIds: number[];
}

export interface Group {
  id: number;
  path: string;
  members: Map<User, number>;
}

export interface Project {
  id: number;
  path: string;
  /** The bare repository. */
  dir: string;
  createdAt: string;
  forkOf?: Project;
  /** Under GitLab's own names, as `PUT /projects/:id` takes them. */
  settings: Record<string, any>;
  /** Its direct members. */
  members: Map<User, number>;
  /** The groups above it, whose members it inherits. */
  groups: Group[];
  /** New members whom the background job has yet to let in. */
  awaitingAccess: Set<User>;
  protectedBranches: ProtectedBranch[];
  /** Listed, but not enforced on a push. */
  protectedTags: { name: string; create: number }[];
  mergeRequests: MergeRequest[];
  /** The places on its merge trains, in the order that they were taken. */
  cars: Car[];
  /** Who last moved each branch, by a push or a merge. The pipeline that follows runs as them. */
  lastPushers: Map<string, User>;
  issues: Issue[];
  pipelines: Pipeline[];
  /** No CI file is read, so this is where a test starts the pipeline of a merge's push. */
  afterMerge?: (push: { ref: string; sha: string; by: User }) => unknown;
  /** As the API returns them, oldest first. */
  events: any[];
  releases: any[];
  variables: any[];
  schedules: any[];
  triggers: any[];
  hooks: any[];
  pagesDeployments: any[];
  /** The AI Catalog items that it manages. */
  catalog: CatalogItem[];
  /** Ref updates wait here for each other. */
  refQueue: Promise<unknown>;
}

export interface CatalogItem {
  id: string;
  type: 'FLOW' | 'AGENT';
  name: string;
  description: string;
  visibility: 'PRIVATE' | 'RESTRICTED' | 'PUBLIC';
  /** Oldest first. */
  versions: { definition?: string; systemPrompt?: string; userPrompt?: string; tools?: string[] }[];
  /** Set once it is enabled, as is a flow's service account. */
  consumerId?: string;
  account?: User;
  triggers: { id: string; description: string; eventTypes: number[]; filter: object }[];
}

export interface Note {
  id: number;
  discussionId: string;
  type: 'DiscussionNote' | null;
  body: string;
  author: User;
  system: boolean;
  internal: boolean;
  resolved: boolean;
  resolvedBy?: User;
  createdAt: string;
  updatedAt: string;
}

interface Issuable {
  id: number;
  iid: number;
  project: Project;
  title: string;
  description: string | null;
  author: User;
  labels: string[];
  assignees: User[];
  notes: Note[];
  createdAt: string;
  updatedAt: string;
  closedAt?: string;
  closedBy?: User;
}

export interface Issue extends Issuable {
  type: 'Issue';
  state: 'opened' | 'closed';
  issueType: string;
  confidential: boolean;
}

export interface Version {
  id: number;
  head: string;
  base: string | null;
  start: string;
  createdAt: string;
}

export interface MergeOptions {
  sha?: string;
  squash?: boolean;
  autoMerge?: boolean;
  removeSourceBranch?: boolean;
  mergeCommitMessage?: string;
  squashCommitMessage?: string;
}

/** The commits that merging a request onto `onto` makes. `commit` is the target's new tip. */
export interface MergeResult {
  onto: string;
  commit: string;
  mergeCommit?: string;
  squashCommit?: string;
}

export interface Car {
  id: number;
  mr: MergeRequest;
  user: User;
  targetBranch: string;
  status: 'idle' | 'fresh' | 'merged';
  result?: MergeResult;
  pipeline?: Pipeline;
  createdAt: string;
  updatedAt: string;
  mergedAt?: string;
}

export interface MergeRequest extends Issuable {
  type: 'MergeRequest';
  state: 'opened' | 'closed' | 'locked' | 'merged';
  sourceProject: Project;
  sourceBranch: string;
  targetBranch: string;
  reviewers: User[];
  /** A reviewer who is not in it is `unreviewed`. */
  reviewStates?: Map<User, string>;
  labelEvents?: { id: number; user: User; name: string; action: 'add' | 'remove'; at: string }[];
  /** Oldest first. */
  versions: Version[];
  approvals: { user: User; at: string }[];
  /** Nodes of GraphQL's `duoWorkflowLinks`. */
  duoWorkflowLinks: any[];
  squash: boolean;
  removeSourceBranch: boolean;
  /** As of the last mergeability check; undefined before it. */
  conflicts?: boolean;
  needsRebase?: boolean;
  headPipeline?: Pipeline;
  autoMerge?: MergeOptions & { user: User };
  mergedAt?: string;
  mergedBy?: User;
  mergeCommit?: string;
  squashCommit?: string;
  /** What the merge put on the target. GitLab stores it, and no REST field shows it. */
  mergedCommit?: string;
  mergeError?: string;
  rebasing?: boolean;
  /** Set by a test: overrides `detailed_merge_status`. With `preparing`, `diff_refs` is empty too. */
  forcedStatus?: string;
  /** Set by a test: the next merge is attempted and fails with this `merge_error` (422). */
  failNextMerge?: string;
}

export type Noteable = MergeRequest | Issue;

export interface JobSpec {
  name: string;
  stage?: string;
  /** Default `success`. */
  status?: string;
  allowFailure?: boolean;
  /** Default `script_failure`, on a failed job. */
  failureReason?: string;
  coverage?: number;
  /** `artifacts:paths`: the files of the zip. */
  paths?: Record<string, Content>;
  /** `artifacts:reports`, by file type. */
  reports?: Record<string, Content | Content[]>;
  /** `artifacts:access`; default `all`. */
  access?: 'all' | 'developer' | 'maintainer' | 'none';
  expired?: boolean;
  erased?: boolean;
  /** What the script printed. */
  log?: string;
  /** Makes `name 1/N` to `name N/N`, each with its own overrides. */
  parallel?: Partial<JobSpec>[];
  /** One job of a `parallel:matrix`. Name it as GitLab does: `test: [a, b]`. */
  matrix?: boolean;
  /** Makes this a trigger job, with a child pipeline of these jobs. */
  child?: JobSpec[];
  /** With `depend` the trigger job mirrors its child. */
  strategy?: 'depend';
}

export interface Job extends JobSpec {
  id: number;
  stage: string;
  status: string;
  type: 'build' | 'bridge' | 'status';
  pipeline: Pipeline;
  user: User;
  retried: boolean;
  createdAt: string;
  finishedAt?: string;
  downstream?: Pipeline;
  targetUrl?: string;
  description?: string;
}

export interface Pipeline {
  id: number;
  iid: number;
  project: Project;
  sha: string;
  ref: string;
  source: string;
  status: string;
  /** Set by a test: wins over the status that the jobs give. */
  forcedStatus?: string;
  user: User;
  jobs: Job[];
  variables: Record<string, string>;
  createdAt: string;
  updatedAt: string;
  mergeRequest?: MergeRequest;
  /** The MR head that a merged-results pipeline was made from. */
  sourceSha?: string;
  parent?: Pipeline;
  yamlErrors?: string;
}

export const defaultSwitches = () => ({
  /** 19.3 refuses a flow's artifact download; a later release may allow it. */
  flowDownloadsArtifacts: false,
  /** Before 19.4 `?file_type=` is ignored and the zip is returned. */
  honoursFileType: true,
  /** The report types that a release stores and answers 400 for. */
  undownloadableTypes: ['annotations'],
  /** Older releases have no `approved_at`. */
  approvedAt: true,
  /** Whether downloads are a 302 to object storage. */
  redirectsArtifacts: true,
  /** Older runners write no header before each log line. */
  traceTimestamps: true,
  traceLimit: 4 * 1024 * 1024,
  /** `/trigger_jobs` exists since 19.2. */
  triggerJobsRoute: true,
  /** Outside Community Edition, `approved` is true when no rule applies. */
  enterprise: true,
  /** Whom `GET /user` names for a flow token; not established on a live GitLab. */
  flowUser: 'human' as 'human' | 'account',
  /** Whether the Duo Agent Platform is on. */
  agentPlatform: true,
  /** The feature flag that offers `gitlab_api_get` to agents. */
  genericApiTools: false,
  /** On a self-managed instance only an administrator makes a group's service accounts, unless a setting allows it. */
  ownersMakeServiceAccounts: true,
  diffMaxFiles: 1000,
  diffMaxLines: 50_000,
});
export type Switches = ReturnType<typeof defaultSwitches>;

export type Background = 'events' | 'refresh' | 'rebase' | 'access';

/** Everything that one GitLab knows. */
export interface Instance {
  url: string;
  /** The second origin, which plays object storage. */
  storageUrl: string;
  root: string;
  clock: Clock;
  switches: Switches;
  users: User[];
  tokens: Map<string, Caller>;
  groups: Group[];
  projects: Project[];
  /** Each `@name` that would have notified someone or started a flow. */
  mentions: { username: string; by: string; on: Noteable }[];
  /** Each quick action that was found in a note or description, whether or not its author had the right. */
  quickActions: { command: string; argument: string; by: string; on: Noteable }[];
  /** Webhook deliveries: recorded, never sent. */
  deliveries: { hookId: number; url: string; event: string; payload: any }[];
  /** Bodies waiting in object storage, by path. */
  stored: Map<string, Buffer>;
  /** Background work that a test is holding back. */
  held: Map<Background, (() => unknown)[]>;
  /** The worker that a push, an edit or a pipeline wakes to keep the merge trains moving. */
  trains: { rebuild(project: Project): Promise<void>; advance(project: Project, branch: string): Promise<void> };
  nextId(): number;
}

/** Runs what GitLab leaves to a background worker: at once, unless a test holds that queue. */
export async function inBackground(gl: Instance, queue: Background, work: () => unknown) {
  const waiting = gl.held.get(queue);
  if (waiting) waiting.push(work);
  else await work();
}

export const latestVersion = (mr: MergeRequest) => mr.versions.at(-1)!;
export const headOf = (mr: MergeRequest) => latestVersion(mr).head;
export const DRAFT_PREFIX = /^(\[draft\]|\(draft\)|draft:)+\s*/i;
export const isDraft = (mr: MergeRequest) => DRAFT_PREFIX.test(mr.title);

export function webUrl(gl: Instance, item: Noteable) {
  return `${gl.url}/${item.project.path}/-/${item.type === 'Issue' ? 'issues' : 'merge_requests'}/${item.iid}`;
}
