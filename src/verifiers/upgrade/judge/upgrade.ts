import semver from 'semver';
import { accessedName, descendants, isAccess, isAssignedTo } from '../compiler.ts';
import type { InstalledPackages } from '../installation.ts';
import { runtimeDependencies, typesPackageOf } from '../package-json.ts';
import { type NodeChoice, type NodeRange, nodeRangeOf } from '../project/node-range.ts';
import { isManifest, SOURCE } from '../project/project.ts';
import { PROJECT, type Sources } from '../project/sources.ts';
import type { CodePlace, Upgrade, UpgradeFinding, UpgradeJudgement } from '../types.ts';
import { Declared } from '../uses/declared.ts';
import type { Typed } from '../uses/program.ts';
import { traceUses } from '../uses/trace.ts';
import { pathOf, placeOfNode, type Use } from '../uses/use.ts';
import { requiresEsm } from './loads.ts';
import { judgeEngines, judgeInstallScripts, judgePeers, type Requirer } from './requirements.ts';
import { judgeUnimported, unfollowedImports, unparsedFiles } from './unseen.ts';
import { judgeUses, type Located } from './uses.ts';
import { PackageVersion, type Versions } from './version.ts';

export interface UpgradeSide {
  installation: InstalledPackages;
  typed: Typed;
}

export interface UpgradeCase {
  upgrade: Upgrade;
  sources: Sources;
  node: NodeChoice;
  before: UpgradeSide;
  after: UpgradeSide;
}

/** The files that name the package and get the upgraded copy of it. */
export function filesNaming(upgrade: Upgrade, sources: Sources): string[] {
  return sources.naming(upgrade.name).filter((path) => !isManifest(path) && covers(upgrade, sources, path));
}

function covers({ name, manifests }: Upgrade, { project }: Sources, path: string): boolean {
  const home = project.declaring(path, name);
  return !manifests || !home || manifests.includes(home);
}

/** Judges one upgrade from what is already in memory. */
export function judgeUpgrade(subject: UpgradeCase): UpgradeJudgement {
  const { upgrade, sources, node, before, after } = subject;
  const { name } = upgrade;
  const { program } = before.typed;
  const naming = filesNaming(upgrade, sources);
  const files = naming
    .filter((path) => SOURCE.test(path))
    .flatMap((path) => program.getSourceFile(PROJECT + path) ?? []);
  const uses = traceUses(program, {
    name,
    sources,
    covers: (path) => covers(upgrade, sources, path),
    declares: (fileName) => declares(before.installation, fileName),
  });
  const versions: Versions = {
    before: new PackageVersion(before.installation, new Declared(before.typed)),
    after: new PackageVersion(after.installation, new Declared(after.typed)),
    major: !semver.satisfies(upgrade.to, `^${upgrade.from}`),
    assigned: assignedNames(uses),
  };
  const nodeRange = (path: string): NodeRange => nodeRangeOf(sources.project, path, node);
  const loads = uses.filter((use) => use.step === 'load');
  const found = [
    ...judgeUses(uses, versions, nodeRange),
    ...judgeRequirements(subject, loads, versions.major, naming),
    ...unfollowedImports(name, sources.project, naming, files),
    ...unparsedFiles(program, files),
  ];
  const assumed = loads.find((use) => requiresEsm(use, versions) && nodeRange(pathOf(use.node)).assumed);
  const notes = assumed
    ? [`require() of ${name} ${upgrade.to}, an ES module, was judged for ${nodeRange(pathOf(assumed.node)).label}.`]
    : [];
  return {
    upgrade,
    uses: uses.length,
    notes,
    findings: worstPerLine(found.map((finding) => ({ ...finding, package: name }))),
  };
}

function judgeRequirements(
  { upgrade, sources, node, before, after }: UpgradeCase,
  loads: Use[],
  major: boolean,
  naming: string[],
): Located[] {
  const { project } = sources;
  const { name } = upgrade;
  const homes =
    upgrade.manifests ??
    project.manifestPaths.filter(
      (path) => project.files.get(path)?.includes(`"${name}"`) && project.declaring(path, name) === path,
    );
  const requirer = (manifest?: string): Requirer => ({
    name,
    project,
    manifest,
    before: before.installation.main,
    after: after.installation.main,
  });
  const imports = loads.filter(({ load }) => !load.typeOnly).map((use) => placeOfNode(use.node));
  const declarations = homes.map((manifest) => project.placeOf(manifest, name));
  const at = <T extends object>(place: CodePlace, problem: T | undefined): (T & CodePlace)[] =>
    problem ? [{ ...problem, ...place }] : [];

  const engines = [...imports, ...declarations].flatMap((place) =>
    at(place, judgeEngines(requirer(project.declaring(place.file, name)), nodeRangeOf(project, place.file, node))),
  );
  const peers = declarations.flatMap((place) =>
    judgePeers(requirer(place.file)).flatMap((problem) => at(place, problem)),
  );
  const inScripts = homes.some((path) =>
    Object.values(project.manifest(path).scripts).some((script) => script.includes(name)),
  );
  const unimported =
    loads.length === 0 && major
      ? judgeUnimported(name, after.installation.main, inScripts || naming.length > 0)
      : undefined;
  const [home = project.placeOf(naming[0] ?? 'package.json', name)] = declarations;
  return [
    ...engines.filter(({ reason }, index) => engines.findIndex((other) => other.reason === reason) === index),
    ...peers,
    ...at(home, judgeInstallScripts(requirer(undefined))),
    ...at(home, unimported),
  ];
}

/** The package's own declarations, and those that its `@types` package is split into. */
function declares(side: InstalledPackages, fileName: string): boolean {
  const owner = side.ownerOf(fileName);
  const types = typesPackageOf(side.name);
  if (!owner || owner === '@types/node') return false;
  const parts = [side.name, types].flatMap((name) => side.packages.get(name) ?? []);
  return (
    owner === side.name || owner === types || parts.some(({ manifest }) => runtimeDependencies(manifest).has(owner))
  );
}

function assignedNames(uses: Use[]): Set<string> {
  const files = new Set(uses.map(({ node }) => node.getSourceFile()));
  const targets = [...files].flatMap((file) => [...descendants(file)].filter(isAccess).filter(isAssignedTo));
  return new Set(targets.flatMap((target) => accessedName(target) ?? []));
}

/** A line that breaks needs no doubts beside it, and no finding is said twice. */
function worstPerLine(findings: UpgradeFinding[]): UpgradeFinding[] {
  const lineOf = ({ file, line }: UpgradeFinding): string => `${file}:${line}`;
  const broken = new Set(findings.filter(({ severity }) => severity === 'breaks').map(lineOf));
  const kept = findings.filter((finding) => finding.severity === 'breaks' || !broken.has(lineOf(finding)));
  return [...new Map(kept.map((finding) => [`${lineOf(finding)} ${finding.reason}`, finding])).values()];
}
