import type { Level } from './level.ts';

export const OWN_BRANCHES = 'permit/';
export const EXECUTOR_BRANCH = 'permit/executor';
export const EXECUTOR_REF = `refs/heads/${EXECUTOR_BRANCH}`;
export const EXECUTOR_ENVIRONMENT = 'permit-executor';
export const TOKEN_VARIABLE = 'PERMIT_TOKEN';
export const REBASE_VARIABLE = 'PERMIT_REBASE_TOKEN';
export const KEY_VARIABLE = 'PERMIT_SIGNING_KEY';
/** GitLab keeps the published directory's name with each Pages deployment, which tells ours from any other. */
export const DASHBOARD_DIRECTORY = 'permit-dashboard';
export const DEFAULT_CI_PATH = '.gitlab-ci.yml';
export const VERIFY_COPY = '.permit/ci/verify.yml';
export const DUO_MCP_PATH = '.gitlab/duo/mcp.json';
export const REPORTER = 20;
export const DEVELOPER = 30;
export const MAINTAINER = 40;

/** One write to GitLab that `permit init` can make. */
export type SettingChange = { project: string; summary: string } & (
  | { type: 'protect_branch'; branch: string }
  | { type: 'push_executor' }
  | { type: 'refuse_pipeline_variables' }
  | { type: 'store_key' }
  | { type: 'create_account' }
  | { type: 'create_rebaser' }
  | { type: 'grant_access'; account: 'executor' | 'rebaser'; role: number }
  | { type: 'store_token' }
  | { type: 'create_schedule' }
  | { type: 'create_webhook' }
  | { type: 'create_project' }
  | { type: 'take_over' }
  | { type: 'write_policy' }
);

export interface SetupFinding {
  check: string;
  /** A problem is unsafe, or keeps the gate from working. `unknown` could not be checked. */
  status: 'ok' | 'warning' | 'problem' | 'unknown';
  message: string;
  fix?: string;
}

export interface DoctorReport {
  schema: 'permit-doctor/1';
  project?: string;
  /** Whose files were checked. */
  files: 'default_branch' | 'working_tree';
  findings: SetupFinding[];
}

export interface InitReport {
  schema: 'permit-init/1';
  dryRun: boolean;
  project?: string;
  files: { path: string; change: 'created' | 'updated' | 'unchanged' }[];
  agents: { name: string; accounts: (string | number)[] }[];
  testJobs: string[];
  /** The files of each category in which an agent cannot become hands-off. */
  sensitive: { category: string; ceiling: Level; paths: string[] }[];
  /** `planned` was not made: a dry run, a refusal, or an earlier change failed. */
  settings: (SettingChange & { state: 'done' | 'planned' | 'failed'; error?: string })[];
  /** What is left for a person. */
  findings: SetupFinding[];
  next: string[];
}

export interface PagesCheck {
  schema: 'permit-check-pages/1';
  /** The project whose site it would be. */
  project: string;
  publish: boolean;
  reason: string;
}

export interface GroupInitReport extends Pick<InitReport, 'dryRun' | 'agents' | 'settings' | 'findings' | 'next'> {
  schema: 'permit-group-init/1';
  group: string;
  /** The paths that its policy lists. */
  projects: string[];
}
