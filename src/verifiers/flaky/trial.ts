import { couldNotStart, howItEnded } from '../running/shell.ts';
import { commandFailed, FRESH_CHECKOUT, type Workspace } from '../running/workspace.ts';
import { NO_RUNS, type Tally, withRun } from '../statistics/tally.ts';

/** One test command in one workspace, with its count so far. A run that times out is a failure: flakes often hang. */
export class Trial {
  tally: Tally = NO_RUNS;
  /** Lines for the report, which show whether the failure is the one that the reader expects. */
  firstFailure: string[] = [];
  private readonly workspace: Workspace;
  private readonly command: string;

  constructor(workspace: Workspace, command: string) {
    this.workspace = workspace;
    this.command = command;
  }

  async run(): Promise<void> {
    const run = await this.workspace.run(this.command);
    if (this.tally.runs === 0 && couldNotStart(run)) {
      throw commandFailed('The command could not start: it', this.workspace, run, FRESH_CHECKOUT);
    }
    this.tally = withRun(this.tally, run.exitCode !== 0);
    if (run.exitCode === 0 || this.tally.failures > 1) return;
    const heading = `First failure on ${this.workspace.name}: run ${this.tally.runs} ${howItEnded(run)}`;
    this.firstFailure = ['', heading, ...this.workspace.lastLines().map((line) => `  | ${line}`)];
  }
}
