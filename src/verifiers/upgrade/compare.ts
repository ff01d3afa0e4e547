import semver from 'semver';
import { loadLexer } from './code/modules.ts';
import { loadCompiler } from './compiler.ts';
import type { Registry } from './fetch/registry.ts';
import { supplyWanted } from './fetch/supply.ts';
import { InstalledPackages } from './installation.ts';
import { filesNaming, judgeUpgrade, type UpgradeSide } from './judge/upgrade.ts';
import { type NodeChoice, nodeRangeOf } from './project/node-range.ts';
import { SOURCE } from './project/project.ts';
import type { Sources } from './project/sources.ts';
import type { Upgrade, UpgradeJudgement } from './types.ts';
import { createTypedProgram } from './uses/program.ts';

/** How far imports are followed from one dependency into the next. */
const MAX_TYPE_DEPTH = 5;
const MAX_CODE_DEPTH = 2;

/** Fetches both versions and judges the upgrade. Their dependencies are fetched only when a reading leads into them. */
export async function compareVersions(
  upgrade: Upgrade,
  sources: Sources,
  registry: Registry,
  node: NodeChoice,
): Promise<UpgradeJudgement> {
  const install = async (version: string): Promise<InstalledPackages> =>
    new InstalledPackages(upgrade.name, await registry.download(upgrade.published, version));
  const [old, current] = await Promise.all([install(upgrade.from), install(upgrade.to), loadCompiler(), loadLexer()]);
  const importers = filesNaming(upgrade, sources).filter((path) => SOURCE.test(path));
  const roots = importers.length > 0 ? sources.withImporters(importers) : [];
  const nodeTypes = nodeTypesFor(nodeRangeOf(sources.project, 'package.json', node).range, node.running);
  const supply = async (): Promise<boolean> =>
    (await Promise.all([old, current].map((side) => supplyWanted(side, registry, nodeTypes)))).includes(true);
  const read = (installation: InstalledPackages): UpgradeSide => ({
    installation,
    typed: createTypedProgram(sources, roots, installation),
  });

  let sides = { before: read(old), after: read(current) };
  for (let depth = 0; depth < MAX_TYPE_DEPTH && (await supply()); depth++)
    sides = { before: read(old), after: read(current) };

  const judge = (): UpgradeJudgement => judgeUpgrade({ upgrade, sources, node, ...sides });
  let judgement = judge();
  const hasDoubts = (): boolean => judgement.findings.some(({ kind }) => kind === 'untyped');
  for (let depth = 0; depth < MAX_CODE_DEPTH && hasDoubts() && (await supply()); depth++) judgement = judge();
  return judgement;
}

/** Both sides get the same version of Node's own types, so that they add no difference. */
function nodeTypesFor(range: string, running: string): string {
  const least = semver.minVersion(range)?.version;
  return least && semver.gt(least, running) ? least : running;
}
