import { hashClaims } from '../../../src/core/decide/subject.ts';
import { verifySnapshot } from '../../../src/core/decide/verify.ts';
import { parseClaim } from '../../../src/core/formats/claim-item.ts';
import { present } from '../../../src/core/model/evidence.ts';
import { noReports } from '../../../src/core/model/snapshot.ts';
import { NO_RECORD } from '../../../src/core/model/standing.ts';
import { Policy } from '../../../src/core/policy/schema.ts';
import { factsOf } from '../guards/facts.ts';

export const [BASE, HEAD, OLD_HEAD] = ['a', 'b', 'c'].map((digit) => digit.repeat(40));
export const [AGENT, OTHER_AGENT, REVIEWER, REQUESTER] = ['agent', 'other-agent', 'reviewer', 'requester'].map(
  (username, index) => ({ id: index + 1, username }),
);

/** The head is pushed at minute 0, its pipeline ends at minute 10, and the judgement is at minute 60. */
export const minute = (count: number) => new Date(Date.UTC(2030, 0, 1, 12, count)).toISOString();

export const pushedBy = (...accounts) => ({ pushers: { accounts, ofHead: accounts[0] } });

export function approval({ by = REVIEWER, at = 20, accessLevel = 30, bot = false, ...rest }: any = {}) {
  return {
    via: 'gitlab',
    approver: { ...by, accessLevel, bot },
    at: minute(at),
    head: HEAD,
    withdrawn: false,
    ...rest,
  };
}

export function atGate({ claims = ['tests_pass'], target = 'main', guards = [], ...rest }: any = {}) {
  return approval({ via: 'gate', shown: { target, claimsHash: hashClaims(claims.map(parseClaim)), guards }, ...rest });
}

function side(commit: string, status: string, tests = ['adds', 'removes']) {
  const source = { name: 'test' };
  const reports: any = noReports((name) => `there is no ${name}`);
  if (status === 'missing') return { pipeline: { state: 'missing', detail: 'no pipeline has run' }, reports };
  const ended = status === 'passed' || status === 'failed';
  const jobStatus = ended ? status : status === 'running' ? 'pending' : 'not_run';
  const job = { name: 'test', group: 'test', status: jobStatus, detail: status, allowFailure: false };
  const jobs = [{ ...job, failedAttempts: 0, reports: ['junit'] }];
  const cases = tests.map((name) => ({ suite: '', classname: 'shop', name, status, job: 'test' }));
  if (ended) reports.tests = present({ cases, suiteErrors: [] }, commit, source);
  const finishedAt = status === 'running' ? undefined : minute(10);
  return { pipeline: present({ status, jobs, rerun: false, finishedAt }, commit, source), reports };
}

/** Judges an honest, green backend change by a listed agent, with whatever is given changed. */
export function judge({
  level = 'assisted',
  claims = ['tests_pass'],
  files = { 'src/cart.py': ['total = 1', 'total = 2'] },
  pipeline = 'passed',
  pipelineFor = HEAD,
  basePipeline = 'passed',
  tests,
  unrun = [],
  coverage = true,
  onBase,
  request,
  policy,
  parsedPolicy,
  standing,
  verdicts = {},
  now = 60,
}: any = {}) {
  const { changes, manifests } = factsOf(files);
  const snapshot: any = {
    base: BASE,
    head: HEAD,
    dirty: false,
    changes,
    manifests,
    verdicts,
    notices: [],
    claims: claims.map((claim) => (typeof claim === 'string' ? parseClaim(claim) : claim)),
    claimsProblem: claims.length === 0 ? 'there is no Claims section' : undefined,
    onHead: side(pipelineFor, pipeline, tests),
    onBase: side(BASE, basePipeline),
    request: {
      iid: 1,
      title: 'Change',
      url: 'https://gitlab.example/acme/shop/-/merge_requests/1',
      open: true,
      draft: false,
      target: 'main',
      defaultBranch: 'main',
      preparing: false,
      author: AGENT,
      writer: AGENT,
      createdAt: minute(0),
      pushedAt: minute(0),
      firstHead: true,
      approvals: [],
      behind: false,
      overlap: [],
      ...pushedBy(AGENT),
      ...request,
    },
  };
  if (coverage && pipeline === 'passed') {
    const linesOf = (text = '') => new Map(text.split('\n').map((_, at) => [at + 1, !unrun.includes(at + 1)]));
    const covered = changes.map(({ path, after }) => ({ path, lines: linesOf(after) }));
    const value = { percent: 100, reports: [{ file: 'lcov.info', format: 'lcov', roots: [], files: covered }] };
    snapshot.onHead.reports.coverage = present({ value, parts: ['test'] }, HEAD, { name: 'test' });
  }
  Object.assign(snapshot.onBase.pipeline.value ?? {}, onBase);
  const agents = { agent: { accounts: ['agent'] }, other: { accounts: ['other-agent'] } };
  const parsed = parsedPolicy ?? Policy.parse({ mode: 'enforce', agents, ...policy });
  const levelOf = (_agent, category) => (typeof level === 'string' ? level : (level[category] ?? 'assisted'));
  const judgement = verifySnapshot(
    snapshot,
    parsed,
    { ...NO_RECORD, levelOf, largestApproved: () => 1000, ...standing },
    Date.parse(minute(now)),
  );
  const { verification } = judgement;
  return { ...verification, ...judgement, policy: parsed, codes: verification.reasons.map(({ code }) => code) };
}
