/** `failed` is the job's own script. A runner's failure, a cancellation and an unplayed job are `not_run`. */
export type JobStatus = 'passed' | 'failed' | 'pending' | 'not_run';

export interface Job {
  name: string;
  /** The name without its shard or matrix suffix. */
  group: string;
  status: JobStatus;
  /** GitLab's own word for the status, or the failure reason. */
  detail: string;
  allowFailure: boolean;
  url?: string;
  /** Earlier attempts whose script failed. */
  failedAttempts: number;
  /** The kinds of report artifact that it holds, in GitLab's words. */
  reports: string[];
  /** What its log shows that it died of, when that is not its own work. */
  outage?: string;
  /** For a trigger: where it started a pipeline that is no child. */
  started?: { project: number; ref: string };
}

/** The CI of one commit: its pipeline with the child pipelines, and a branch twin's other jobs. */
export interface Pipeline {
  /** `stopped` ended with no verdict of its own: cancelled, skipped, held at a manual job, or let down by a runner. */
  status: 'passed' | 'failed' | 'running' | 'stopped';
  jobs: Job[];
  finishedAt?: string;
  /** When it last began to run, if it is running. A retry or a played job starts it anew. */
  runningSince?: string;
  /** An earlier pipeline of the same commit failed. */
  rerun: boolean;
  /** For merged results: the target's commit in that merge, which is then the baseline. */
  mergedWith?: string;
  /** It ran on a merge with commits that the target gained after the branch left it. */
  withNewerTarget?: boolean;
  /** Why some jobs may be unknown to us, such as a child pipeline that we may not read. */
  gap?: string;
}
