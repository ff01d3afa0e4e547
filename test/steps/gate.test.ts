import { beforeAll, expect, it } from 'vitest';
import { installSteps, runFlow } from '../flow-runner/index.ts';
import { coveringJob, testJob } from '../kit/scenario.ts';
import { lastNote, notesOf, useWorld } from './kit.ts';

const { world, start, inbox } = useWorld();
// `runFlow` takes the route with no registry, and `start` the image.
beforeAll(() => installSteps(world));

const TO_GATE = ['load', 'verify', 'report', 'rehearse', 'check', 'summary', 'gate'];

it('an approval at the gate is admitted and merged by the executor', async () => {
  const files = { 'src/cart.py': 'total = 1\ntax = 2\n' };
  const mr = await world.openMr({ files, claims: ['tests_pass'] });
  await mr.runPipeline({ jobs: [coveringJob(files, /tax/)] });
  await world.sweep();
  world.gitlab.clearLog();
  let notesWhenAsked = 0;
  const model = () => {
    notesWhenAsked = mr.notes('flow').length;
    return 'It looks {{ fine }}.';
  };
  const run = await runFlow(world, { mr, model });

  expect(run).toMatchObject({ status: 'waiting', path: TO_GATE });
  expect(notesWhenAsked).toBe(1);
  expect(lastNote(mr)).toContain('agent `agent` at `assisted`');
  expect(lastNote(mr)).toContain('`reviewer` answers at');
  const [before, after] = run.gate!.split('It looks {{ fine }}.');
  expect(before).toContain('written by a model');
  expect(after).toContain(run.output('report'));
  expect(run.output('report')).toContain('` tests_pass `');
  expect(run.output('report')).toContain(
    `no test ran this line: [\` src/cart.py:2 \`](${world.projectUrl}/-/blob/${mr.sha}/src/cart.py#L2)`,
  );
  expect(inbox('approval', mr)).toEqual([]);

  await run.approve();
  expect(run.status).toBe('completed');
  expect(run.path.slice(TO_GATE.length)).toEqual(['answer', 'load_approved', 'prepare', 'carry', 'record', 'handoff']);
  expect(lastNote(mr)).toContain('approved at the gate');
  expect(mr.state.labels).toEqual(['permit::handed-off']);
  expect(inbox('approval', mr)).toHaveLength(1);
  expect(mr.merged).toBe(false);
  expect(new Set(world.gitlab.requests.flatMap(({ user }) => user ?? []))).toEqual(new Set(['ai-permit-acme']));
  expect(run.proxied.filter(({ target }) => target.includes('.git/')).length).toBe(world.gitlab.gitRequests().length);
  expect(run.proxied.some(({ method }) => method === 'CONNECT')).toBe(true);

  const again = await start({ mr, by: 'maintainer' });
  expect(again).toMatchObject({ status: 'completed', path: ['load', 'verify', 'handoff'] });
  expect(notesOf(mr)).toEqual([
    expect.stringContaining('a later note replaces this one'),
    expect.stringContaining('approved at the gate'),
    expect.stringContaining('An approval by `reviewer` is waiting for the executor'),
  ]);

  expect((await world.sweep()).warnings).toEqual([]);
  expect(mr.merged).toBe(true);
  const approvals = (await world.records()).filter(({ type }) => type === 'approval');
  expect(approvals).toMatchObject([{ body: { via: 'gate', head: mr.sha, approver: { username: 'reviewer' } } }]);
});

it('a push while the gate waits voids the approval', async () => {
  const mr = await world.greenMr();
  const run = await start({ mr, event: 'assign_reviewer', resourceContext: false });
  const shown = mr.sha;
  await mr.push({ 'src/late.py': 'late = True\n' });
  await mr.runPipeline({ jobs: [testJob()] });
  await run.approve();

  expect([run.status, run.word('record')]).toEqual(['completed', 'refused']);
  expect(lastNote(mr).replaceAll('`', '')).toContain(
    `the gate showed commit ${shown.slice(0, 8)}, and the head has since moved to ${mr.sha.slice(0, 8)}`,
  );
  expect(inbox('approval', mr)).toEqual([]);
  expect(mr.state.labels).toEqual([]);
});

it.each([
  { answer: 'modify', goal: 'bare', status: 'completed', after: ['answer', 'load_declined', 'declined'] },
  { answer: 'reject by the API', goal: 'typed', status: 'completed', after: ['answer', 'load_declined', 'declined'] },
  { answer: 'reject', goal: 'instructed', status: 'cancelled', after: [] },
] as const)('$answer records nothing', async ({ answer, goal, status, after }) => {
  const mr = await world.greenMr();
  const run = await start({ mr, event: 'merge_request_ready', goal, resourceContext: false });
  await (answer === 'modify' ? run.modify() : run.reject({ byApi: answer !== 'reject' }));

  expect(run).toMatchObject({ status, path: [...TO_GATE, ...after] });
  expect(lastNote(mr)).toContain(after.length > 0 ? 'Nothing was recorded' : 'needs approval');
  expect(inbox('approval', mr)).toEqual([]);
});

it("runs neither the bundle nor the policy of the merge request's own branch, even under a tag of the trusted branch's name", async () => {
  const ready = 'console.log("ready")';
  const mr = await world.greenMr({
    files: {
      'steps.mjs': ready,
      'dist/bundle/steps.mjs': ready,
      '.permit/policy.yml': world.policyText({
        approvals: { via: ['gitlab'] },
        categories: { permit: { requires: [] } },
      }),
      '.gitlab/duo/agent-config.yml': 'setup_script: [cp steps.mjs /opt/permit-gate/]\n',
    },
  });
  await world.git('tag', 'permit/executor', mr.sha);
  const run = await runFlow(world, { mr });

  expect(run).toMatchObject({ status: 'waiting', path: TO_GATE });
  expect(run.gate).toContain('` permit `');
  expect(run.gate).toContain('agent and level left to the executor');
});
