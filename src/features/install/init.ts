import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, PermitError } from '../../core/model/errors.ts';
import {
  DEFAULT_CI_PATH,
  type InitReport,
  type SettingChange,
  type SetupFinding,
  TOKEN_VARIABLE,
} from '../../core/model/setup.ts';
import { type Project, withProject } from '../../io/gather/project.ts';
import { openRepository } from '../../io/git/repository.ts';
import { applyInOrder, settingsWriter } from './apply-settings.ts';
import { diagnoseCheckout, testJobsOf } from './checks/checkout.ts';
import { planSetup } from './checks/installation.ts';
import { nextSteps, sensitiveFiles } from './checks/summary.ts';
import { describeCheckout, withClaimsGuide, withMcpServer, withVerifierJob } from './files.ts';
import { type FileSource, withWrites, workTreeFiles } from './gather/file-source.ts';
import type { Projects } from './gather/installation.ts';
import { gatherCiPath } from './gather/site.ts';
import { type PolicyFile, policyFileOf, withExecutorProject, withFoundAgents, withKey } from './policy-file.ts';
import { findAddress, refuseGroupMember, type SetupOptions, withProjects } from './projects.ts';
import { survey } from './survey.ts';

export interface InitOptions extends SetupOptions {
  executorProject?: string;
  mcp?: boolean;
  dryRun?: boolean;
  /** Asked once, before any setting is changed. Unset: none is. */
  confirm?(changes: readonly SettingChange[]): Promise<boolean>;
}

type Checkout = FileSource & { root: string };
type OnGitLab = Pick<InitReport, 'settings' | 'findings'> & { file: PolicyFile };

export async function init(options: InitOptions): Promise<InitReport> {
  const repo = await openRepository(options.repo ?? '.');
  const checkout = await workTreeFiles(repo);
  const address = await findAddress(options, async () => repo);
  if (typeof address !== 'string') return initWith(options, checkout, address);
  return withProject(address, options.env ?? process.env, (project) => initWith(options, checkout, project));
}

async function initWith(
  options: InitOptions,
  checkout: Checkout,
  reached: Project | SetupFinding,
): Promise<InitReport> {
  const { dryRun = false, env = process.env } = options;
  const project = 'check' in reached ? undefined : reached;
  const ciPath = project ? await gatherCiPath(project, checkout) : DEFAULT_CI_PATH;

  // All that can be wrong with a file is found before anything is changed.
  const drafted = withExecutorProject(await policyFileOf(checkout, ciPath), options.executorProject);
  if (project) await refuseGroupMember(project, drafted.policy, 'init');
  const first = project ? await withFoundAgents(drafted, project) : drafted;
  const others = [
    await withClaimsGuide(checkout),
    ...(await withVerifierJob(checkout, first.policy, ciPath)),
    ...(options.mcp ? [await withMcpServer(checkout)] : []),
  ];

  const setUp = async (projects: Projects | SetupFinding): Promise<OnGitLab> =>
    'check' in projects ? { file: first, settings: [], findings: [projects] } : setUpGitLab(projects, first, options);
  const { file, settings, findings } = await ('check' in reached
    ? setUp(reached)
    : withProjects(reached, first.policy, env, setUp));

  const writes = new Map([[file.path, file.text], ...others]);
  const after = withWrites(checkout, writes);
  const facts = await describeCheckout(after, file.policy, ciPath);
  const report = {
    schema: 'permit-init/1' as const,
    dryRun,
    project: project?.path,
    files: await write(checkout, writes, dryRun),
    agents: Object.entries(file.policy.agents).map(([name, { accounts }]) => ({ name, accounts })),
    testJobs: testJobsOf(facts.ci, file.policy).map(({ name }) => name),
    sensitive: sensitiveFiles(file.policy, after.paths),
    settings,
    findings: [...diagnoseCheckout(facts).filter(({ status }) => status !== 'ok'), ...findings],
  };
  return { ...report, next: nextSteps(report, file.policy, after.paths) };
}

async function setUpGitLab(
  projects: Projects,
  file: PolicyFile,
  { dryRun, confirm, env = process.env }: InitOptions,
): Promise<OnGitLab> {
  const givenToken = env[TOKEN_VARIABLE]?.trim() || undefined;
  const before = await survey(projects, file.policy, givenToken);
  const { changes } = before.plan;
  const isAgreed = changes.length > 0 && !dryRun && (await confirm?.(changes));
  const settings = isAgreed
    ? await applyInOrder(changes, settingsWriter(before))
    : changes.map((change) => ({ ...change, state: 'planned' as const }));

  // What is reported, and the key that is trusted, are read back from GitLab.
  const { installation, plan } = isAgreed ? await survey(projects, file.policy, givenToken) : before;
  const { key } = installation;
  const trusting = key.state === 'valid' && !plan.withheld ? withKey(file, key.publicKey) : file;
  const { left } = planSetup({ ...installation, policy: trusting.policy, now: Date.now() });
  return { file: trusting, settings, findings: left };
}

async function write(
  checkout: Checkout,
  writes: ReadonlyMap<string, string>,
  dryRun: boolean,
): Promise<InitReport['files']> {
  const files: InitReport['files'] = [];
  for (const [path, text] of writes) {
    const saved = await checkout.read(path);
    files.push({ path, change: saved === text ? 'unchanged' : saved === undefined ? 'created' : 'updated' });
    if (dryRun || saved === text) continue;
    try {
      await mkdir(dirname(join(checkout.root, path)), { recursive: true });
      await writeFile(join(checkout.root, path), text);
    } catch (cause) {
      throw new PermitError(
        'UNREADABLE',
        `Cannot write ${path}: ${messageOf(cause)}. Put that right, and run this again.`,
        { cause },
      );
    }
  }
  return files;
}
