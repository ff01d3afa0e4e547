import { stringify } from 'yaml';
import { generateKey, loadSigner } from '../../src/core/ledger/keys.ts';
import { standingOf } from '../../src/core/ledger/levels.ts';
import type { Entry } from '../../src/core/model/record.ts';
import { type GroupMergeOptions, runGroupExecutor } from '../../src/features/executor/group/run.ts';
import { withProject } from '../../src/io/gather/project.ts';
import { readLedgerAt } from '../../src/io/ledger/store.ts';
import { openLedgerWriter } from '../../src/io/ledger/writer.ts';
import { entries } from './ledger.ts';
import { BASE_TESTS, failing, type MrOptions, type ProjectOptions, startWorld, testJob } from './scenario.ts';

export type GroupWorld = Awaited<ReturnType<typeof startGroupWorld>>;

/** The group `acme`, with a control project and so many projects, `acme/p1` and on. Call `close()` when done. */
export async function startGroupWorld(
  size: number,
  given: object = {},
  each: (index: number) => ProjectOptions = () => ({}),
) {
  const key = generateKey();
  const keys = [{ publicKey: key.publicKey }];
  const paths = Array.from({ length: size }, (_, index) => `acme/p${index + 1}`);
  const policyText = (changes: object = {}) =>
    stringify({
      mode: 'enforce',
      agents: { agent: { accounts: ['agent'] }, other: { accounts: ['other-agent'] } },
      merge: { spotChecks: 0 },
      trust: { keys },
      group: { projects: paths },
      ...given,
      ...changes,
    });
  const world = await startWorld({
    path: 'acme/permit-control',
    files: { '.permit/policy.yml': policyText() },
    baseJobs: null,
  });
  world.joinGroup();
  world.protect('permit/group');
  const executorEnv = { ...world.env('executor'), PERMIT_SIGNING_KEY: key.privateKey };
  let made = 0;

  async function addMember(options: ProjectOptions & { path: string }) {
    const shop = await world.addProject({ coverage: true, ...options });
    shop.project.afterMerge = (push) => shop.runPipeline(push);
    const records = async (trusted = keys) =>
      (await readLedgerAt({ gitDir: shop.project.dir }, shop.tip('permit/ledger'), { keys: trusted })).records;
    const append = (...list: Entry[]) =>
      withProject(options.path, executorEnv, async ({ repo, id }) => {
        const ledger = await openLedgerWriter({
          repo,
          remote: 'origin',
          keys,
          project: id,
          signer: loadSigner(key.privateKey),
        });
        for (const entry of list) await ledger.append(entry);
      });
    async function openWith(tests: Parameters<typeof testJob>[0], mr: Partial<MrOptions>) {
      const opened = await shop.openMr({
        files: { [`src/part${++made}.py`]: `value = ${made}\n` },
        claims: ['tests_pass'],
        ...mr,
      });
      await opened.runPipeline({ jobs: [testJob(tests)] });
      return opened;
    }
    const earned = () => entries.merge(9000 + ++made, { agent: 'agent', promoteAfter: 1, commit: shop.base });
    return {
      ...shop,
      records,
      standing: async () => standingOf(await records()),
      level: async () => standingOf(await records()).levelOf('agent', 'backend'),
      earnHandsOff: () => append(earned(), earned()),
      greenMr: (mr: Partial<MrOptions> = {}) => openWith(BASE_TESTS, mr),
      falseMr: (mr: Partial<MrOptions> = {}) => openWith([...BASE_TESTS, failing('pays')], mr),
    };
  }
  const members: Awaited<ReturnType<typeof addMember>>[] = [];
  for (const [index, path] of paths.entries()) members.push(await addMember({ path, ...each(index) }));

  const sweep = async (more: Partial<GroupMergeOptions> = {}) =>
    (await runGroupExecutor({ group: 'acme', env: executorEnv, ...more }, { onSweep() {}, onError() {} }))!;
  return {
    ...world,
    key,
    executorEnv,
    members,
    addMember,
    sweep,
    setPolicy: (changes: object) => world.commit({ '.permit/policy.yml': policyText(changes) }),
    /** Sweeps until no project needs one. */
    async settle() {
      for (let sweeps = 1; (await sweep()).sweeps.length > 0; sweeps++)
        if (sweeps === 5) throw new Error('The group does not come to rest.');
    },
  };
}
