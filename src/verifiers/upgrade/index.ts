import { PermitError } from '../../core/model/errors.ts';
import type { RunContext, Verdict, VerifierResult } from '../../core/model/verdict.ts';
import { type Changes, mergedChanges, notCompared } from './changes/direct.ts';
import { compareVersions } from './compare.ts';
import type { Registry } from './fetch/registry.ts';
import type { NpmProject } from './project/project.ts';
import { Sources } from './project/sources.ts';
import { reportUpgrades } from './report.ts';
import type { UpgradeSettings } from './settings.ts';
import type { UpgradeJudgement } from './types.ts';

export interface UpgradeRun extends Pick<UpgradeSettings, 'node' | 'maxPackages'> {
  project: NpmProject;
  changes: Changes;
  registry: Registry;
  commits?: Pick<Verdict, 'base' | 'head'>;
}

export async function verifyUpgrades(
  run: UpgradeRun,
  { signal, onProgress }: RunContext = {},
): Promise<VerifierResult> {
  const { project, changes, registry, maxPackages = 25, commits = {} } = run;
  const sources = new Sources(project);
  const node = { node: run.node, running: process.versions.node };
  const upgrades = changes.upgrades.slice(0, maxPackages);
  const judgements: UpgradeJudgement[] = [];
  for (const upgrade of upgrades) {
    if (signal?.aborted) throw new PermitError('CANCELLED', 'Cancelled.');
    onProgress?.({
      message: `Comparing ${upgrade.name} ${upgrade.from} and ${upgrade.to}`,
      done: judgements.length,
      total: upgrades.length,
    });
    judgements.push(await compareVersions(upgrade, sources, registry, node));
  }
  const overLimit = changes.upgrades
    .slice(maxPackages)
    .map(({ name, manifests }) =>
      notCompared(
        project,
        manifests?.[0] ?? 'package.json',
        name,
        `${name} is past the limit of ${maxPackages} packages; raise --max-packages`,
      ),
    );
  return reportUpgrades(judgements, mergedChanges([changes, ...overLimit]), commits);
}
