import type { CiNeed } from '../../core/formats/ci-needs.ts';
import type { Account } from '../../core/model/record-bodies.ts';

/** A rule of protected branches or tags. */
export interface RefRule {
  kind: 'branch' | 'tag';
  /** `*` stands for anything. */
  name: string;
  /** Who below Maintainer may write such a ref. */
  openTo: string[];
  /** Groups and deploy keys, whose holders we cannot see. */
  alsoOpenTo: string[];
  /** Whether every Maintainer may, else the ids of those who are named. */
  push: true | number[];
  merge: true | number[];
  forcePush: boolean;
}

/** A project that has a part in the set-up. */
export interface Site {
  id: number;
  path: string;
  defaultBranch: string;
  /** Unset when its pipelines are configured outside its repository. */
  ciPath?: string;
  ciEnabled: boolean;
  /** Unset where GitLab is too old to have the setting. */
  pipelineVariablesRole?: string;
  jobTokenPushes: boolean;
  rules: RefRule[];
  /** The push rules (Premium) that are set and could refuse a commit of ours, by GitLab's names. */
  pushRules: string[];
}

/** A CI/CD variable that holds one of our secrets, without its value. */
export interface SecretVariable {
  key: string;
  scope: string;
  protected: boolean;
  masked: boolean;
}

/** What a secret turned out to be. `hidden`: GitLab shows its value to nobody. */
export type Secret<T> = { state: 'missing' | 'hidden' | 'invalid' } | ({ state: 'valid' } & T);

export interface ExecutorAccount extends Account {
  bot: boolean;
  /** In the gated project. */
  accessLevel: number;
  /** In the project that holds the ledger. */
  ledgerAccessLevel: number;
  /** Unset for a token that names permissions in place of scopes. */
  scopes?: string[];
  expiresAt?: string;
}

export interface PipelineSchedule {
  description: string;
  forExecutor: boolean;
  active: boolean;
  cron: string;
  hasVariables: boolean;
}

export interface Webhook {
  /** Such as `merge_requests`. */
  events: string[];
  disabled: boolean;
}

export interface ExecutorBranch {
  site: Site;
  exists: boolean;
  /** The files that differ from this package's. */
  outdated: string[];
  /** The id of the project that its pipeline gates, if it has a pipeline of ours. */
  serves?: number;
}

/** What the default branch's pipeline needs in other projects, tried with the token of each account that can start it. */
export interface CiAccess {
  /** How many other projects it reaches. */
  reaches: number;
  lacks: {
    account: 'executor' | 'rebaser';
    need: CiNeed;
    /** Unset where the caller cannot see that project either. */
    role?: number;
    /** The caller is a Maintainer there. */
    mayGrant: boolean;
  }[];
  /** What the executor itself would find, and hold every merge for. */
  fault?: string;
  /** The trigger jobs whose project is not known. */
  unread: string[];
}

/** All that the checks know of GitLab. It holds no secret. */
export interface Installation {
  project: Site;
  /** Set where `project` is this group's control project. */
  group?: string;
  /** The control project's Maintainers who are none of the group. */
  outsiders?: string[];
  /** Where the executor runs: the same project, or one of its own. */
  home: Site;
  ledger: Site;
  /** One for each project that needs it. */
  executorBranches: ExecutorBranch[];
  variables: SecretVariable[];
  /** Our variables in the gated project, when the executor runs in another. */
  leftBehind: string[];
  key: Secret<{ publicKey: string }>;
  token: Secret<ExecutorAccount>;
  /** The account that rebases. */
  rebaser: Secret<ExecutorAccount>;
  /** False where that account is missing and this GitLab, or this caller, cannot make one. */
  canMakeRebaser: boolean;
  /** The outermost group above the project in which the caller may make service accounts. */
  accountGroup?: string;
  /** Unset where the project has no pipelines. */
  ciAccess?: CiAccess;
  /** The caller gave a token for the executor that is not the stored one. `token` then describes it. */
  tokenIsNew: boolean;
  schedules: PipelineSchedule[];
  /** The gated project's hooks that start the executor. */
  webhooks: Webhook[];
  /** The home project's jobs that would stop working if pipeline variables were refused. */
  pipelineVariableUses: string[];
  lastRun?: { status: string; url: string };
  pages: PagesState;
  /** The project's flows that have an account. Unset when its AI Catalog cannot be read. */
  flows?: { name: string; account: Account; isGate: boolean; isPrivate: boolean; isCurrent: boolean }[];
  /** The policy's agent and flow accounts. */
  members: { account: string | number; accessLevel: number }[];
}

/** `free`: there is no site, or it is the dashboard. */
export type PagesState = 'free' | 'taken' | 'unavailable';
