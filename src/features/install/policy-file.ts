import { PermitError } from '../../core/model/errors.ts';
import { ExecutorSettings } from '../../core/policy/executor.ts';
import { isListed } from '../../core/policy/fields.ts';
import { parsePolicy } from '../../core/policy/parse.ts';
import type { Policy } from '../../core/policy/schema.ts';
import type { Project } from '../../io/gather/project.ts';
import type { Member } from '../../io/gitlab/settings.ts';
import { testJobsOf } from './checks/checkout.ts';
import { appendInYaml, setInYaml } from './formats/edit-yaml.ts';
import { findAgents, UPDATER_NAME } from './gather/agents.ts';
import { findPolicyFile, gatherCiOutline, type TextFile } from './gather/checkout.ts';
import type { FileSource } from './gather/file-source.ts';
import { startingPolicy } from './render/starting-policy.ts';

export interface PolicyFile extends TextFile {
  policy: Policy;
}

export function policyFileFrom(path: string, text: string): PolicyFile {
  return { path, text, policy: parsePolicy(text, path) };
}

export async function policyFileOf(source: FileSource, ciPath: string | undefined): Promise<PolicyFile> {
  const found = await findPolicyFile(source);
  if (found) return policyFileFrom(found.path, found.text);
  const ci = ciPath === undefined ? undefined : await gatherCiOutline(source, ciPath);
  // A list that misses the jobs we cannot see would let tests_pass ignore them.
  const testJobs = ci?.whole ? testJobsOf(ci).map(({ name }) => name) : [];
  return policyFileFrom('.permit/policy.yml', startingPolicy(testJobs));
}

/** Only while the policy lists no agent and no key: after that, its list is the team's choice. */
export async function withFoundAgents(file: PolicyFile, project: Project): Promise<PolicyFile> {
  const { agents, trust } = file.policy;
  if (Object.keys(agents).length + trust.keys.length > 0) return file;
  return withAgents(file, await findAgents(project));
}

/** Each account that the policy does not know becomes an agent of its own. */
export function withAgents(file: PolicyFile, found: readonly Member[]): PolicyFile {
  const { agents, trust } = file.policy;
  const known = [...trust.flowAccounts, ...Object.values(agents).flatMap(({ accounts }) => accounts)];
  let { text } = file;
  const taken = new Set(Object.keys(agents));
  for (const member of found) {
    if (isListed(known, member)) continue;
    const name = taken.has(agentName(member)) ? `${agentName(member)}-${member.id}` : agentName(member);
    const writesNoClaims = UPDATER_NAME.test(`${member.username} ${member.name}`);
    text = setInYaml(text, ['agents', name], {
      accounts: [member.username],
      ...(writesNoClaims && { standingClaims: ['tests_pass'] }),
    });
    taken.add(name);
  }
  return policyFileFrom(file.path, text);
}

/** The username that GitLab makes up for a token or a service account says nothing. */
function agentName({ username, name }: Member): string {
  const telling = /^(project_|group_|service_account_)/.test(username) ? name : username;
  return (
    telling
      .toLowerCase()
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[^a-z]+|-$/g, '')
      .slice(0, 50) || 'agent'
  );
}

export function withExecutorProject(file: PolicyFile, path: string | undefined): PolicyFile {
  if (path === undefined || path === file.policy.executor.project) return file;
  if (!ExecutorSettings.safeParse({ project: path }).success)
    throw new PermitError('USAGE', "--executor-project takes a project's path, such as group/permit-executor.");
  return withValue(file, ['executor', 'project'], path);
}

export function withValue(file: PolicyFile, path: Parameters<typeof setInYaml>[1], value: unknown): PolicyFile {
  return policyFileFrom(file.path, setInYaml(file.text, path, value));
}

export function withKey(file: PolicyFile, publicKey: string): PolicyFile {
  if (file.policy.trust.keys.some((key) => key.publicKey === publicKey)) return file;
  return policyFileFrom(file.path, appendInYaml(file.text, ['trust', 'keys'], { publicKey }));
}
