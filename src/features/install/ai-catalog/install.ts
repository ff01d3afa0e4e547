import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  type CatalogInstall,
  type CatalogItemKey,
  type ItemPlan,
  TRIGGER_EVENTS,
  type TriggerEvent,
  type WantedItem,
} from '../../../core/model/ai-catalog.ts';
import { PermitError } from '../../../core/model/errors.ts';
import { openRepository } from '../../../io/git/repository.ts';
import { type CatalogProject, listCatalog, listTools } from '../../../io/gitlab/ai-catalog.ts';
import { connect } from '../../../io/gitlab/client.ts';
import { resolveAddress } from '../../../io/gitlab/connection.ts';
import { showProject } from '../../../io/gitlab/projects.ts';
import { originAddress } from '../origin.ts';
import { applyItem } from './apply.ts';
import { readPolicyFile, trustAccount, useImage } from './files.ts';
import { defaultItems, GATE_FLOW, shippedItem } from './items.ts';
import { planItem } from './plan.ts';

export interface InstallOptions {
  project?: string;
  repo?: string;
  only?: readonly CatalogItemKey[];
  triggers?: readonly TriggerEvent[];
  image?: string;
  dryRun?: boolean;
  env?: NodeJS.ProcessEnv;
}

export async function installCatalog(options: InstallOptions): Promise<CatalogInstall> {
  const { only = defaultItems(options.triggers), dryRun = false, env = process.env } = options;
  // All that can be wrong locally is found before GitLab is changed.
  const repo = await openRepository(options.repo ?? '.');
  const root = repo.workTree ?? repo.gitDir;
  const policy = only.includes('permit') ? await readPolicyFile(root) : undefined;
  const imageEdit = options.image === undefined ? undefined : await useImage(root, options.image);
  const shipped = await Promise.all(only.map((key) => shippedItem(key, options.triggers)));

  const project = await openProject(options.project ?? (await originAddress(repo, env)), env);
  const before = await listCatalog(project);
  const toolIds = await listTools(project.gitlab);
  const plans = shipped.map((item) => planItem(withOfferedTools(item, toolIds), before));

  const toApply = dryRun ? [] : plans.filter(({ steps }) => steps.length > 0);
  for (const plan of toApply) await applyItem(project, plan, toolIds);
  const after = toApply.length > 0 ? await listCatalog(project) : before;
  const results = plans.map((plan) => ({ ...plan, installed: planItem(plan.wanted, after).installed }));

  // Only this flow writes to the inbox, so no other account is trusted.
  const account = results.find(({ wanted }) => wanted.name === GATE_FLOW)?.installed?.triggers[0]?.account;
  if (policy && !account && !dryRun)
    throw new PermitError(
      'GITLAB_FAILED',
      `GitLab names no service account for the flow ${GATE_FLOW}. Disable it in the project, then run this again.`,
    );
  const edits = [policy && trustAccount(policy, account), imageEdit].filter((edit) => edit !== undefined);
  for (const { path, text } of dryRun ? [] : edits) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), text);
  }

  return {
    schema: 'permit-catalog-install/1',
    project: project.path,
    dryRun,
    items: results.map(describe),
    files: edits.map(({ path, change }) => ({ path, change })),
    warnings: [...shipped.flatMap((item) => toolWarnings(item, toolIds)), ...results.flatMap(triggerWarnings)],
  };
}

async function openProject(address: string, env: NodeJS.ProcessEnv): Promise<CatalogProject> {
  const { connection, project } = resolveAddress(address, env);
  if (!connection.token)
    throw new PermitError(
      'UNAUTHORIZED',
      `${connection.withheld ?? "GITLAB_TOKEN is not set. Set it to a Maintainer's token with the api scope"}.`,
    );
  const gitlab = connect(connection);
  const { id, path_with_namespace: path } = await showProject(gitlab, project);
  return { gitlab, id, path };
}

function withOfferedTools(item: WantedItem, offered: ReadonlyMap<string, string>): WantedItem {
  if (item.content.type === 'flow') return item;
  return { ...item, content: { ...item.content, tools: item.content.tools.filter((tool) => offered.has(tool)) } };
}

function toolWarnings({ name, content }: WantedItem, offered: ReadonlyMap<string, string>): string[] {
  return (content.type === 'agent' ? content.tools : [])
    .filter((tool) => !offered.has(tool))
    .map((tool) => `This GitLab offers agents no ${tool}, so ${name} lacks it. Run this again once it does.`);
}

function triggerWarnings({ wanted, installed }: ItemPlan): string[] {
  const count = installed?.triggers.length ?? 0;
  return count > 1 ? [`${wanted.name} has ${count} triggers, which were left as they are.`] : [];
}

function describe({ wanted, installed, steps }: ItemPlan): CatalogInstall['items'][number] {
  const triggers = steps.includes('set_triggers') ? [wanted.trigger] : (installed?.triggers ?? []);
  const numbers = triggers.flatMap((trigger) => trigger?.eventTypes ?? []);
  return {
    name: wanted.name,
    type: wanted.content.type,
    steps,
    triggers: Object.entries(TRIGGER_EVENTS).flatMap(([event, number]) => (numbers.includes(number) ? [event] : [])),
    account: installed?.triggers[0]?.account?.username,
  };
}
