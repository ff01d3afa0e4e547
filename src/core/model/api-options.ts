// The public options are written out, so that a change inside cannot alter them unnoticed.

/** A change in a local git repository. */
export interface ChangeOptions {
  /** A directory in the repository. Default: the current one. */
  repo?: string;
  /** The comparison starts at the merge base with this revision. Default: the default branch. */
  base?: string;
  /** Default: the working tree, with uncommitted work. */
  head?: string;
}

export interface PolicyOptions {
  /** A policy file. Default: the default branch's, never the change's own. */
  policy?: string;
}

export interface GitLabOptions extends PolicyOptions {
  /** Where `GITLAB_HOST` and `GITLAB_TOKEN` are read. Default: this process's environment. */
  env?: Record<string, string | undefined>;
}

export interface VerifyOptions extends ChangeOptions, PolicyOptions {
  /** Text with a Claims section, heading included. Default: the branch's commit messages. */
  claims?: string;
  /** A directory of test, coverage, lint or security reports for head. They are taken on your word. */
  reports?: string;
  /** The same for base. */
  baseReports?: string;
}

export interface LedgerOptions extends GitLabOptions {
  /** A GitLab project. Default: a local clone, read offline. */
  url?: string;
  /** A directory in that clone. Default: the current one. */
  repo?: string;
  /** A commit that the ledger once held, to check for a rewind. */
  expect?: string;
}

export interface LevelsOptions extends LedgerOptions {
  /** Only this agent, by its name in the policy. */
  agent?: string;
}

export interface ReadLedgerOptions extends LevelsOptions {
  /** Only records about this merge request. */
  mr?: number;
  /** Only records of this type, such as `merge`. */
  type?: string;
  /** The newest so many, or 0 for all. Default: 50. */
  limit?: number;
}

/** Two contracts, or a change. */
export type ApiOptions = { baseFile: string; headFile: string } | ChangeOptions;

/** A catalog and its translation, or a change. The locale is by default read from the target's path or header. */
export type I18nOptions = { source: string; target: string; locale?: string } | ChangeOptions;

export interface UpgradeOptions extends ChangeOptions {
  /** The one package to judge. Default: every dependency that the change upgrades. */
  package?: string;
  /** With `package` and `to`: the exact version that the code was written for. */
  from?: string;
  /** The exact version to judge, whether or not it is installed. */
  to?: string;
  /** Judge each outdated direct dependency against its latest version. */
  outdated?: boolean;
  /** The Node versions that the project supports, as a semver range. */
  node?: string;
  /** Globs of source files to leave out. */
  exclude?: string[];
  /** The most packages to fetch and compare; the rest are UNSURE. */
  maxPackages?: number;
}

/** A setting that is left out comes from the policy. */
export interface MeasureOptions extends ChangeOptions, PolicyOptions {
  /** A shell command. It runs many times in temporary checkouts, with this process's rights. */
  command?: string;
  /** A shell command run once in each checkout, such as `npm ci`. */
  setup?: string;
  /** The time limit of one run. */
  timeoutSeconds?: number;
  setupTimeoutSeconds?: number;
  /** A wrong PASS is at most 1 minus this likely. */
  confidence?: number;
}

export interface FlakyOptions extends MeasureOptions {
  /** A PASS means that head fails less often than this: 0.05 is 5%. */
  residualRate?: number;
  /** The most runs a side in the sequential design. */
  maxRuns?: number;
  /** Use the fixed design: judge the counts after every this many runs a side. */
  runs?: number;
  /** How many times the fixed design may judge the counts. */
  looks?: number;
}

export interface ProofOptions extends Omit<MeasureOptions, 'confidence'> {
  /** How many faults to try, with one test run each. */
  runs?: number;
  /** Also check that the tests fail without the product changes. */
  fix?: boolean;
}

export interface PerfOptions extends MeasureOptions {
  /** The slow-down that is tolerated: 0.1 is 10%. */
  threshold?: number;
  /** Measured runs a side. */
  runs?: number;
  /** Runs a side that are thrown away first. */
  warmup?: number;
  /** Wall time, or a number that the command prints. */
  metric?: 'time' | 'output';
  /** A regular expression whose one group is that number. */
  pattern?: string;
  /** The printed number is a rate, such as requests a second. */
  higherIsBetter?: boolean;
}

export interface MigrationsOptions extends Omit<MeasureOptions, 'confidence'> {
  /** A PostgreSQL server on which to create a scratch database. Default: an embedded one. */
  databaseUrl?: string;
}

/** `timeoutSeconds` is the limit of one page or request. */
export interface ApplicationOptions extends Omit<MeasureOptions, 'command' | 'confidence'> {
  /** The shell command that serves the application on the port in `$PORT`. */
  start?: string;
  /** The time that it has to give its first answer. */
  startTimeoutSeconds?: number;
}

export interface A11yOptions extends ApplicationOptions {
  /** In place of `start`: a built folder of the checkout, to be served. */
  dir?: string;
  /** The paths of the pages to check. */
  pages?: string[];
  /** Return a picture of each of the worst violations, in `attachments`. */
  pictures?: boolean;
}

export interface ApiReplayOptions extends ApplicationOptions {
  /** An `.http` or HAR file on disk. */
  requests?: string;
}
