import { PermitError } from '../../../core/model/errors.ts';
import {
  type GroupInitReport,
  type SettingChange,
  type SetupFinding,
  TOKEN_VARIABLE,
} from '../../../core/model/setup.ts';
import { count, listOf } from '../../../core/model/words.ts';
import { CONTROL_NAME, isSamePath, membersOf } from '../../../core/policy/group.ts';
import { type Project, withMirror } from '../../../io/gather/project.ts';
import { fetchedTip } from '../../../io/git/remote.ts';
import { ifAllowed } from '../../../io/gitlab/client.ts';
import { showGroup } from '../../../io/gitlab/groups.ts';
import { showProject } from '../../../io/gitlab/projects.ts';
import { reachGroup } from '../../../io/group/open.ts';
import { applyInOrder, settingsWriter } from '../apply-settings.ts';
import { planSetup } from '../checks/installation.ts';
import { findPolicyFile } from '../gather/checkout.ts';
import { defaultBranchFiles } from '../gather/file-source.ts';
import type { InitOptions } from '../init.ts';
import { type PolicyFile, policyFileFrom, withKey, withValue } from '../policy-file.ts';
import { commitToControl, createControl, planNewControl, surveyControl } from './control.ts';
import { type Alone, type Draft, draftPolicy } from './draft.ts';
import { controlReadme } from './starting-policy.ts';
import { lostByJoining, takeOver } from './take-over.ts';

export interface GroupInitOptions extends Pick<InitOptions, 'dryRun' | 'confirm' | 'env'> {
  group: string;
}

type Settings = GroupInitReport['settings'];
interface Outcome {
  file: PolicyFile;
  settings: Settings;
  findings: SetupFinding[];
}

/** Sets up a group's control project, and takes over the projects that its policy lists and that ran alone. */
export async function initGroup({
  dryRun = false,
  confirm,
  env = process.env,
  ...options
}: GroupInitOptions): Promise<GroupInitReport> {
  const { gitlab, path } = reachGroup(options.group, env);
  if (!gitlab.connection.token)
    throw new PermitError(
      'UNAUTHORIZED',
      `${gitlab.connection.withheld ?? "Set GITLAB_TOKEN to the token of the group's Owner, with the api scope"}.`,
    );
  const { id, full_path: group } = await showGroup(gitlab, path);
  const givenToken = env[TOKEN_VARIABLE]?.trim() || undefined;
  const isAgreed = async (changes: SettingChange[]): Promise<boolean> =>
    changes.length > 0 && !dryRun && (await confirm?.(changes)) === true;

  async function setUp(control: Project, agreed?: Draft): Promise<Outcome> {
    const saved = await readSavedPolicy(control);
    const parent = await fetchedTip(control.repo, control.defaultBranch);
    const draft = agreed ?? (await draftPolicy(gitlab, group, saved));
    const before = await surveyControl(control, group, draft.file.policy, givenToken);
    const { key } = before.installation;
    const isCurrent =
      key.state === 'valid' && withKey(draft.file, key.publicKey).text === saved?.text && draft.joining.length === 0;
    const later = [
      ...draft.joining.map((alone) => takeOverChange(alone, draft)),
      ...(isCurrent ? [] : [policyChange(group, draft.file, saved)]),
    ];
    const changes = [...before.plan.changes, ...later];
    if (!agreed && !(await isAgreed(changes))) {
      const file = key.state === 'valid' ? withKey(draft.file, key.publicKey) : draft.file;
      return {
        file,
        settings: planned(changes),
        findings: [
          ...planSetup({ ...before.installation, policy: file.policy, now: Date.now() }).left,
          ...draft.findings,
        ],
      };
    }

    const settings = await applyInOrder(before.plan.changes, settingsWriter(before));
    // The key that is trusted is read back from GitLab.
    const { installation, plan } = await surveyControl(control, group, draft.file.policy, givenToken);
    let file =
      installation.key.state === 'valid' && !plan.withheld
        ? withKey(draft.file, installation.key.publicKey)
        : draft.file;
    const canRun =
      !plan.withheld &&
      installation.token.state === 'valid' &&
      installation.schedules.some(({ forExecutor }) => forExecutor);
    // Each by itself, so that one project's failure stops no other. None loses its executor before the group has one.
    for (const alone of draft.joining) {
      const change = [takeOverChange(alone, draft)];
      const apply = async (): Promise<void> => {
        const path = alone.info.path_with_namespace;
        const index = membersOf(file.policy).findIndex((line) => isSamePath(line.path, path));
        file = withValue(
          file,
          ['group', 'projects', String(index)],
          await withMirror(gitlab, alone.info, (project) => takeOver(project, alone.own, path)),
        );
      };
      settings.push(...(canRun ? await applyInOrder(change, apply) : planned(change)));
    }
    const files = { [file.path]: file.text, ...(agreed && { 'README.md': controlReadme(group) }) };
    if (file.text !== saved?.text)
      settings.push(
        ...(await applyInOrder([policyChange(group, file, saved)], () => commitToControl(control, parent, files))),
      );
    return {
      file,
      settings,
      findings: [...planSetup({ ...installation, policy: file.policy, now: Date.now() }).left, ...draft.findings],
    };
  }

  async function start(): Promise<Outcome> {
    const draft = await draftPolicy(gitlab, group, undefined);
    const plan = await planNewControl(gitlab, group, draft.file.policy, givenToken !== undefined);
    const changes = [...plan.changes, policyChange(group, draft.file)];
    const findings = [...plan.left, ...draft.findings];
    // Half an installation would only be in the way of whoever can make a whole one.
    if (plan.left.some(({ status }) => status === 'problem') || !(await isAgreed(changes)))
      return { file: draft.file, settings: planned(changes), findings };
    const outcome = await withMirror(gitlab, await createControl(gitlab, id), (control) => setUp(control, draft));
    return { ...outcome, settings: [...planned(changes.slice(0, 1), 'done'), ...outcome.settings] };
  }

  const info = await ifAllowed(showProject(gitlab, `${group}/${CONTROL_NAME}`));
  const { file, settings, findings } = await (info ? withMirror(gitlab, info, (control) => setUp(control)) : start());
  return {
    schema: 'permit-group-init/1',
    dryRun,
    group,
    projects: membersOf(file.policy).map((line) => line.path),
    agents: Object.entries(file.policy.agents).map(([name, { accounts }]) => ({ name, accounts })),
    settings,
    findings,
    next: nextForGroup(group, dryRun, settings, findings),
  };
}

async function readSavedPolicy(control: Project): Promise<PolicyFile | undefined> {
  const files = await defaultBranchFiles(control);
  if (!files) throw new PermitError('NOT_FOUND', `${control.path} has no commit yet. Push one, and run this again.`);
  const found = await findPolicyFile(files);
  const saved = found && policyFileFrom(found.path, found.text);
  if (saved && !saved.policy.group)
    throw new PermitError(
      'POLICY_INVALID',
      `The policy of ${control.path} has no group section. Add \`group: { projects: [] }\`.`,
    );
  return saved;
}

function planned(changes: readonly SettingChange[], state: 'planned' | 'done' = 'planned'): Settings {
  return changes.map((change) => ({ ...change, state }));
}

function takeOverChange({ info, own }: Alone, { file }: Draft): SettingChange {
  const lost = lostByJoining(file.policy, own);
  const summary = `Delete the schedule, webhook and signing key of its own executor. The ledger goes on, and its records stay valid${lost.length > 0 ? `. This ends ${listOf(lost, 5)}` : ''}`;
  return { type: 'take_over', project: info.path_with_namespace, summary };
}

function policyChange(group: string, { path, policy }: PolicyFile, saved?: PolicyFile): SettingChange {
  const added = Object.keys(policy.agents).filter((name) => !saved?.policy.agents[name]);
  const parts = [
    saved ? 'the keys' : `${count(membersOf(policy).length, 'project')} in ${policy.mode} mode`,
    ...(added.length > 0 ? [`the agents ${listOf(added, 8)}`] : []),
  ];
  return {
    type: 'write_policy',
    project: `${group}/${CONTROL_NAME}`,
    summary: `Commit ${path}, with ${parts.join(' and ')}`,
  };
}

function nextForGroup(group: string, dryRun: boolean, settings: Settings, findings: readonly SetupFinding[]): string[] {
  const states = settings.map(({ state }) => state);
  const command = `permit init --group ${group}`;
  if (dryRun) return settings.length > 0 ? ['Nothing was changed. Run this without --dry-run to do it.'] : [];
  if (states.includes('failed') || findings.some(({ status }) => status === 'problem'))
    return [`Mend what is marked above, and run \`${command}\` again. It does only what is missing.`];
  if (states.includes('planned')) return [`Nothing was changed. To make those changes, run \`${command} --yes\`.`];
  return settings.length > 0
    ? [`Read the policy in ${group}/${CONTROL_NAME}, and run \`permit doctor --group ${group}\`.`]
    : [];
}
