import { nameMatcher } from '../formats/globs.ts';
import type { Job } from '../model/pipeline.ts';
import type { Policy } from './schema.ts';

export const JOB_ROLES = ['tests', 'lint', 'build', 'secrets', 'vulnerabilities'] as const;
export type JobRole = (typeof JOB_ROLES)[number];

type Named = Pick<Job, 'name' | 'group' | 'reports'>;

const words = (list: string): RegExp => new RegExp(`(^|[^a-z])(${list})([^a-z]|$)`, 'i');
const TESTS = words(
  '(unit|integration)?tests?|specs?|rspec|jest|pytest|vitest|mocha|e2e|unit|cypress|playwright|phpunit|minitest|tox|nextest',
);
const LINT = words(
  '[a-z]*lint|lint(ers?|ing)|rubocop|ruff|flake8|clippy|biome|checkstyle|phpcs|shellcheck|code[ _-]?quality',
);
const BUILD = words('build|compile');
const CHORE = words(
  'deploy|publish|release|upload|notify|stop|cleanup|teardown|prepare|setup|pages|reports?|images?|env',
);

const GUESSES: Record<JobRole, (job: Named) => boolean> = {
  // Linters and scanners write JUnit too.
  tests: (job) =>
    job.reports.includes('junit')
      ? TESTS.test(job.group) || !(LINT.test(job.group) || GUESSES.vulnerabilities(job))
      : TESTS.test(job.group) && !CHORE.test(job.group) && !/^tests?\W+\w*lint/i.test(job.group),
  lint: (job) => LINT.test(job.group) || job.reports.includes('codequality'),
  build: (job) => BUILD.test(job.group),
  secrets: (job) => job.reports.includes('secret_detection') || /secret[ _-]detection/i.test(job.group),
  vulnerabilities: (job) =>
    job.reports.some((type) => ['sast', 'dependency_scanning', 'container_scanning'].includes(type)) ||
    words('sast|(dependency|container)[ _-]scanning').test(job.group),
};

export function named(patterns: readonly string[]): (job: Named) => boolean {
  const matches = nameMatcher(patterns);
  return (job) => matches(job.name) || matches(job.group);
}

/** By the policy's list where it has one, else by the job's name and reports. */
export function hasRole(policy: Policy, role: JobRole): (job: Named) => boolean {
  const listed = policy.jobs[role];
  if (listed) return named(listed);
  const isVerdictJob = named(policy.jobs.verdicts);
  return (job) => !isVerdictJob(job) && GUESSES[role](job);
}
