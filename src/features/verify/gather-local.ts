import { readdir, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { needsOf, needsPipeline } from '../../core/claims/index.ts';
import { distinctClaims, NO_SECTION, readClaims } from '../../core/formats/claims-section.ts';
import { proseClaims } from '../../core/formats/description.ts';
import type { FileChange } from '../../core/model/change.ts';
import { hasCode, PermitError } from '../../core/model/errors.ts';
import { type MadeClaim, noReports, type Reports, type Snapshot } from '../../core/model/snapshot.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { pathsFor } from '../../io/gather/covered-paths.ts';
import { gatherDiff } from '../../io/gather/diff.ts';
import { policyNotices } from '../../io/gather/policy.ts';
import { recentSizesFor } from '../../io/gather/recent-sizes.ts';
import type { Range } from '../../io/git/range.ts';
import { git } from '../../io/git/repository.ts';
import { readLongText } from '../../io/system/files.ts';
import { recompute } from '../../verifiers/recompute.ts';

export interface LocalInputs {
  /** A description, or its Claims section. Default: the branch's commit messages. */
  claims?: string;
  reports?: string;
  baseReports?: string;
}

const ADD_UP = ['job_passes', 'only_touches'];
const MAX_REPORT_FILES = 10_000;
const NOT_A_REPORT =
  /\.(html?|css|js|map|png|jpe?g|gif|svg|webm|mp4|zip|gz|bin|exec|class|woff2?)$|(^|[\\/])\.[^\\/]*$|(^|[\\/])(node_modules|\.git)[\\/]/i;

export async function gatherLocal(range: Range, inputs: LocalInputs, policy: Policy): Promise<Snapshot> {
  const { base, head, dirty, leftOut = [] } = range;
  const [diff, { claims, problem }, onHead, onBase] = await Promise.all([
    gatherDiff(range),
    inputs.claims === undefined ? claimsInCommits(range) : claimsInText(inputs.claims),
    readReportsIn(inputs.reports, head, '--reports'),
    readReportsIn(inputs.baseReports, base, '--base-reports'),
  ]);
  const recentSizes = await sizesAtHand(range, diff.changes, policy);
  const verdicts = await recompute(new Set(needsOf(claims).flatMap(({ verifier }) => verifier ?? [])), range, policy);
  const notices = [
    ...(await policyNotices(range.repo, base, diff.changes, policy)),
    ...(inputs.reports || inputs.baseReports
      ? ['The reports are taken on your word: nothing ties them to these commits.']
      : []),
    ...(recentSizes ? [] : ['This clone lacks files of earlier commits, so the change is not ranked among them.']),
    ...(leftOut.length > 0 ? [`Left out of the change, as untracked input to this run: ${leftOut.join(', ')}.`] : []),
    ...(diff.changes.length === 0 ? ['Nothing differs from the base. To judge earlier commits, pass --base REV.'] : []),
  ];
  return {
    base,
    head,
    dirty,
    claims,
    claimsProblem: problem,
    ...diff,
    recentSizes,
    onHead: { reports: onHead, paths: await pathsFor(onHead, range) },
    onBase: { reports: onBase },
    verdicts,
    notices,
  };
}

/** In a partial clone, git would fetch the past commit by commit. The rank is not worth that wait. */
function sizesAtHand(
  { repo, base, target = base }: Range,
  changes: readonly FileChange[],
  policy: Policy,
): Promise<number[] | undefined> {
  const offline = { ...repo, env: { ...repo.env, GIT_NO_LAZY_FETCH: '1' } };
  return recentSizesFor(changes, offline, target, policy)
    .then((sizes) => sizes ?? [])
    .catch((error) => {
      if (hasCode(error, 'GIT_FAILED')) return undefined;
      throw error;
    });
}

interface Said {
  claims: MadeClaim[];
  problem?: string;
}

function claimsInText(text: string): Said {
  const { claims, problem } = readClaims(text);
  return { claims: [...claims, ...proseClaims(text)], problem };
}

/** Where two commits make the same claim, the newer one stands. The jobs and paths that they name add up. */
async function claimsInCommits({ repo, base, head, dirty }: Range): Promise<Said> {
  const log = await git(repo, ['log', '-z', '--no-show-signature', '--format=%B', `${base}..${head}`, '--']);
  const messages = log.split('\0').slice(0, -1);
  const written = messages.map(readClaims);
  const claims: MadeClaim[] = [];
  for (const [age, { claims: own }] of written.entries()) {
    const restated = new Set(claims.map(({ claim }) => claim).filter((name) => !ADD_UP.includes(name)));
    claims.push(
      ...own.filter(({ claim }) => !restated.has(claim)).map((claim) => ({ ...claim, earlier: dirty || age > 0 })),
    );
  }
  // A commit's "docs only" is about that commit, and its "tests pass" about the tree that it left.
  const statements = (dirty ? [] : proseClaims(messages[0] ?? '')).filter(
    (statement) =>
      (messages.length === 1 || needsPipeline(statement)) && !claims.some(({ claim }) => claim === statement.claim),
  );
  if (claims.length > 0) return { claims: [...distinctClaims(claims), ...statements] };
  return {
    claims: statements,
    problem:
      written.find(({ problem }) => problem !== NO_SECTION)?.problem ?? `${NO_SECTION} in the branch's commit messages`,
  };
}

async function readReportsIn(path: string | undefined, commit: string, flag: string): Promise<Reports> {
  if (path === undefined) return noReports((name) => `no ${name} was given; pass ${flag} DIR`);
  const found = await stat(path).catch(() => undefined);
  if (!found) throw new PermitError('USAGE', `There is no file or directory ${path}. Check ${flag}.`);
  const entries = found.isDirectory() ? await readdir(path, { recursive: true, withFileTypes: true }) : undefined;
  const names = entries
    ?.filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((name) => !NOT_A_REPORT.test(relative(path, name)))
    .sort() ?? [path];
  if (names.length > MAX_REPORT_FILES)
    throw new PermitError('TOO_LARGE', `${path} holds over 10,000 files. Point ${flag} at the reports alone.`);

  const files = [];
  for (const name of names) files.push({ name, ...(await readLongText(name)) });
  // An empty log is nothing, where an empty .xml is a report that was never written.
  const candidates = files.filter(
    ({ name, text, rest }) => rest || text.trim() !== '' || /\.(xml|json|sarif|info|lcov)$/i.test(name),
  );
  const { mergeReports, readFiles } = await import('../../core/formats/reports/collect.ts');
  return mergeReports([readFiles(candidates)], commit, { name: path });
}
