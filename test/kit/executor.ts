import { stringify } from 'yaml';
import { generateKey } from '../../src/core/ledger/keys.ts';
import { standingOf } from '../../src/core/ledger/levels.ts';
import type { Entry } from '../../src/core/model/record.ts';
import { withExecutor } from '../../src/features/executor/open.ts';
import { type SweepOptions, sweep } from '../../src/features/executor/run.ts';
import { readLedgerAt } from '../../src/io/ledger/store.ts';
import { type JobSpec, type MrOptions, startWorld, testJob, type WorldOptions } from './scenario.ts';

export type ExecutorWorld = Awaited<ReturnType<typeof startExecutorWorld>>;

/** A world whose project has a policy, a signing key and a protected ledger branch. Call `close()` when done. */
export async function startExecutorWorld({
  policy: given = {},
  files = {},
  ...options
}: WorldOptions & { policy?: object } = {}) {
  const key = generateKey();
  const policyText = (changes: object = {}) => {
    const policy: any = {
      version: 1,
      mode: 'enforce',
      agents: { agent: { accounts: ['agent'] }, other: { accounts: ['other-agent'] } },
      trust: { keys: [{ publicKey: key.publicKey }], flowAccounts: ['ai-permit-acme'] },
      ...given,
      ...changes,
    };
    // The key is random, and so would the draw be.
    return stringify({ ...policy, merge: { spotChecks: 0, ...policy.merge } });
  };
  const world = await startWorld({
    coverage: true,
    ...options,
    files: { 'README.md': '# Shop\n', '.permit/policy.yml': policyText(), ...files },
  });
  world.protect('permit/ledger');
  /** The jobs of the pipeline that each merge starts on its target; null starts none. */
  const runAfterMerges = (jobs: JobSpec[] | null) => {
    world.project.afterMerge = (push) => jobs && world.runPipeline({ ...push, jobs });
  };
  runAfterMerges([testJob()]);
  const executorEnv = { ...world.env('executor'), PERMIT_SIGNING_KEY: key.privateKey };
  const rebaser = world.addUser('rebaser', { bot: true });
  const target = { project: world.projectUrl, env: executorEnv };
  const trust = { keys: [{ publicKey: key.publicKey }] };
  const records = async () =>
    (await readLedgerAt({ gitDir: world.project.dir }, world.tip('permit/ledger'), trust)).records;
  const append = (...entries: Entry[]) =>
    withExecutor(target, async ({ ledger }) => {
      for (const entry of entries) await ledger.append(entry);
    });
  let made = 0;

  return {
    ...world,
    key,
    executorEnv,
    /** With the account that rebases, too. */
    queueEnv: { ...executorEnv, PERMIT_REBASE_TOKEN: world.token(rebaser) },
    /** As in the job of the executor's pipeline. */
    jobEnv: {
      ...executorEnv,
      CI_SERVER_URL: world.gitlab.url,
      CI_PROJECT_ID: String(world.project.id),
      CI_JOB_TOKEN: world.jobToken(),
      CI_JOB_NAME: 'permit:merge',
      CI_COMMIT_REF_NAME: 'permit/executor',
    },
    policyText,
    records,
    append,
    /** The types of the records about one merge request, oldest first. */
    trailOf: async ({ iid }: { iid: number }) =>
      (await records()).filter(({ body }) => 'mr' in body && body.mr === iid).map(({ type }) => type),
    sweep: (more: SweepOptions = {}) => sweep({ ...target, ...more }),
    levelOf: async (category: string, agent = 'agent') => standingOf(await records()).levelOf(agent, category),
    runAfterMerges,
    setPolicy: (changes: object) => world.commit({ '.permit/policy.yml': policyText(changes) }, { jobs: [testJob()] }),

    /** An honest backend change with a green pipeline. */
    async greenMr(mr: Partial<MrOptions> = {}) {
      const opened = await world.openMr({
        files: { [`src/part${++made}.py`]: `value = ${made}\n` },
        claims: ['tests_pass'],
        ...mr,
      });
      await opened.runPipeline({ jobs: [testJob()] });
      return opened;
    },

    /** Signs the merges that earn a level, for a test that starts from there. */
    earn(level: 'supervised' | 'hands_off', names = ['backend', 'docs', 'tests'], agent = 'agent') {
      const [commit, time] = [world.base, new Date(0).toISOString()];
      const categories = names.map((name) => ({ name, ceiling: 'hands_off' as const, credit: 250 }));
      const merge = (): Entry => ({
        type: 'merge',
        body: {
          mr: 9000 + ++made,
          head: commit,
          commit,
          target: 'main',
          claimsHash: '',
          title: 'Earlier work',
          url: '',
          agent,
          level: 'assisted',
          categories,
          clean: true,
          promoteAfter: 1,
          by: 'person',
          openedAt: time,
          mergedAt: time,
          verification: 0,
          approvals: [],
        },
      });
      return append(...(level === 'hands_off' ? [merge(), merge()] : [merge()]));
    },
  };
}
