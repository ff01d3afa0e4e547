/** What the default branch's own pipelines say of it. */
export interface BranchHealth {
  /** Its newest pipeline with a result failed. `since` is when the first of the red ones in a row did. */
  red?: { commit: string; jobs: string[]; since: string };
  /** The newest hands-off merge of code that no pipeline with a result includes. `stopped`: none is on its way. */
  untested?: { mr: number; mergedAt: string; pipeline: 'running' | 'missing' | 'stopped' | 'unlikely' };
  /** This token may not list its pipelines. */
  unreadable?: boolean;
}
