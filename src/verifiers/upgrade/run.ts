import { statSync } from 'node:fs';
import semver from 'semver';
import { globMatcher } from '../../core/formats/globs.ts';
import { resolveAlias } from '../../core/formats/manifests/npm-spec.ts';
import { PermitError } from '../../core/model/errors.ts';
import { briefResult, type RunContext, type VerifierResult } from '../../core/model/verdict.ts';
import { type Range, type RangeOptions, withRange } from '../../io/git/range.ts';
import { openRepository } from '../../io/git/repository.ts';
import { resolveCommit } from '../../io/git/revisions.ts';
import { verifierSettings } from '../verdict.ts';
import { directChanges, mergedChanges } from './changes/direct.ts';
import { otherChanges } from './changes/others.ts';
import { outdatedChanges } from './changes/outdated.ts';
import { isExactVersion, isPackageName, npmRegistry } from './fetch/registry.ts';
import { verifyUpgrades } from './index.ts';
import { allDependencies } from './package-json.ts';
import { isManifest, isProjectFile, type NpmProject } from './project/project.ts';
import { readDirectory, readRevision } from './project/read.ts';
import type { UpgradeSettings } from './settings.ts';
import type { Upgrade } from './types.ts';

export interface VerdictUpgradeOptions extends RangeOptions, UpgradeSettings {
  /** With `from` and `to`, an upgrade to judge whether or not it has been made. Alone, the one change to judge. */
  package?: string;
  from?: string;
  to?: string;
  /** Judge each outdated direct dependency against its latest version. */
  outdated?: boolean;
}

/** Which lines of the project break with the new versions of its npm dependencies. */
export async function verdictUpgrade(
  options: VerdictUpgradeOptions,
  context: RunContext = {},
): Promise<VerifierResult> {
  checkOptions(options);
  const { repo: directory = '.', package: name, from, to, outdated, node, maxPackages, exclude } = options;
  if (!outdated && !(name && from && to)) {
    return withRange(options, async (range) => {
      const policy = (await verifierSettings(range)).upgrade;
      const settings = {
        node: node ?? policy.node,
        maxPackages: maxPackages ?? policy.maxPackages,
        exclude: exclude ?? policy.exclude,
      };
      return judgeUpgradeChange(range, { ...options, ...settings }, context);
    });
  }
  const { project, head } = await readProject(options, wantedFiles(exclude));
  const registry = npmRegistry(directory, context.signal);
  const changes =
    name && from && to
      ? mergedChanges([{ upgrades: [named(project, name, from, to)] }])
      : await outdatedChanges(project, registry, (other) => (name ?? other) === other);
  return verifyUpgrades({ project, changes, registry, node, maxPackages, commits: { head } }, context);
}

export async function judgeUpgradeChange(
  { repo, base, head, tree }: Range,
  { repo: directory = '.', package: name, node, maxPackages, exclude }: VerdictUpgradeOptions,
  context: RunContext,
): Promise<VerifierResult> {
  const wanted = wantedFiles(exclude);
  const [earlier, project] = await Promise.all([
    readRevision(repo, base, (path) => isManifest(path) && wanted(path)),
    readRevision(repo, tree, wanted),
  ]);
  if (![earlier, project].some(({ files }) => [...files.keys()].some(isManifest))) {
    const detail = 'Found no package.json or other manifest. Check --repo and --exclude.';
    return briefResult('upgrade', { outcome: 'UNSURE', detail, vacuous: true, base, head });
  }
  const registry = npmRegistry(directory, context.signal);
  const all = mergedChanges([await directChanges(earlier, project, registry), otherChanges(earlier, project)]);
  const isChosen = (other: string): boolean => (name ?? other) === other;
  const changes = {
    ...all,
    upgrades: all.upgrades.filter((upgrade) => isChosen(upgrade.name)),
    findings: all.findings.filter((finding) => isChosen(finding.package)),
  };
  if (name && changes.upgrades.length + changes.findings.length === 0) {
    throw new PermitError('USAGE', `The version of ${name} did not change. Pass --from and --to, or another --base.`);
  }
  return verifyUpgrades({ project, changes, registry, node, maxPackages, commits: { base, head } }, context);
}

function wantedFiles(exclude: readonly string[] = []): (path: string) => boolean {
  const isExcluded = globMatcher(exclude);
  return (path) => isProjectFile(path) && !isExcluded(path);
}

function checkOptions({
  repo = '.',
  package: name,
  from,
  to,
  outdated,
  node,
  maxPackages,
}: VerdictUpgradeOptions): void {
  const inexact = [from, to].find((version) => version !== undefined && !isExactVersion(version));
  const faults: [unknown, string][] = [
    [!statSync(repo, { throwIfNoEntry: false })?.isDirectory(), `${repo} is not a directory. Check --repo.`],
    [
      name !== undefined && !isPackageName(name),
      `${name} is not the name of an npm package. Give the name alone, and the versions as --from and --to.`,
    ],
    [inexact !== undefined, `${inexact} is not an exact version. Write it as 1.2.3.`],
    [
      (from || to) && !(name && from && to),
      'A named upgrade needs all of PACKAGE, --from and --to. Add what is missing.',
    ],
    [outdated && from, '--outdated finds the versions itself. Leave out --from and --to.'],
    [node !== undefined && !semver.validRange(node), `${node} is not a range of Node versions. Write it as >=20.19.`],
    [
      maxPackages !== undefined && !(Number.isInteger(maxPackages) && maxPackages > 0),
      '--max-packages takes a whole number above 0.',
    ],
  ];
  const message = faults.find(([applies]) => applies)?.[1];
  if (message) throw new PermitError('USAGE', message);
}

async function readProject(
  { repo: directory = '.', head }: RangeOptions,
  wanted: (path: string) => boolean,
): Promise<{ project: NpmProject; head?: string }> {
  if (head === undefined) return { project: await readDirectory(directory, wanted) };
  const repo = await openRepository(directory);
  const commit = await resolveCommit(repo, head);
  return { project: await readRevision(repo, commit, wanted), head: commit };
}

function named(project: NpmProject, name: string, from: string, to: string): Upgrade {
  const spec = allDependencies(project.manifest('package.json')).get(name) ?? '';
  return { name, published: resolveAlias(name, spec).name, from, to };
}
