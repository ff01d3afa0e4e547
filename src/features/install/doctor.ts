import { hasCode, PermitError } from '../../core/model/errors.ts';
import { DEFAULT_CI_PATH, type DoctorReport, type SetupFinding } from '../../core/model/setup.ts';
import { defaultPolicy, parsePolicy } from '../../core/policy/parse.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { type Project, withProject } from '../../io/gather/project.ts';
import { openRepository, type Repository } from '../../io/git/repository.ts';
import { diagnoseCheckout } from './checks/checkout.ts';
import { describeCheckout } from './files.ts';
import { findPolicyFile } from './gather/checkout.ts';
import { defaultBranchFiles, type FileSource, workTreeFiles } from './gather/file-source.ts';
import { gatherCiPath } from './gather/site.ts';
import { findAddress, refuseGroupMember, type SetupOptions, withProjects } from './projects.ts';
import { survey } from './survey.ts';

/** With a token it checks the default branch, which is what the executor reads; without one, the working tree. */
export async function doctor(options: SetupOptions): Promise<DoctorReport> {
  const { env = process.env } = options;
  const checkout = (): Promise<Repository> => openRepository(options.repo ?? '.');
  const address = await findAddress(options, checkout);
  if (typeof address !== 'string') {
    const findings = await examine(await workTreeFiles(await checkout()), DEFAULT_CI_PATH, async () => [address]);
    return { schema: 'permit-doctor/1', files: 'working_tree', findings };
  }
  return withProject(address, env, async (project) => {
    const files = await defaultBranchFiles(project);
    if (!files)
      throw new PermitError('NOT_FOUND', `${project.path} has no commit yet. Push one, and run \`permit init\`.`);
    const findings = await examine(files, await gatherCiPath(project, files), (policy) =>
      examineGitLab(project, policy, env),
    );
    return { schema: 'permit-doctor/1', project: project.path, files: 'default_branch', findings };
  });
}

async function examine(
  files: FileSource,
  ciPath: string | undefined,
  more: (policy: Policy) => Promise<SetupFinding[]>,
): Promise<SetupFinding[]> {
  try {
    const file = await findPolicyFile(files);
    const policy = file && parsePolicy(file.text, file.path);
    return [
      ...diagnoseCheckout(await describeCheckout(files, policy, ciPath)),
      ...(await more(policy ?? defaultPolicy())),
    ];
  } catch (error) {
    if (!hasCode(error, 'POLICY_INVALID', 'UNREADABLE')) throw error;
    const check = error.code === 'POLICY_INVALID' ? 'policy' : 'files';
    return [
      {
        check,
        status: 'problem',
        message: error.message,
        fix: 'Then run this again: the other checks rest on that file.',
      },
    ];
  }
}

async function examineGitLab(project: Project, policy: Policy, env: NodeJS.ProcessEnv): Promise<SetupFinding[]> {
  await refuseGroupMember(project, policy, 'doctor');
  return withProjects(project, policy, env, async (projects) =>
    'check' in projects ? [projects] : (await survey(projects, policy)).plan.findings,
  );
}
