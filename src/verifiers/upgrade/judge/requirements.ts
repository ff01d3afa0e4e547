import semver from 'semver';
import type { Published } from '../installation.ts';
import { allDependencies, runtimeDependencies } from '../package-json.ts';
import { firstOutside, type NodeRange } from '../project/node-range.ts';
import type { NpmProject } from '../project/project.ts';
import { breaks, type UpgradeProblem, unsure } from '../types.ts';

export interface Requirer {
  name: string;
  before: Published;
  after: Published;
  project: NpmProject;
  /** The package.json that depends on it, if one does. */
  manifest?: string;
}

/** A Node version that the project supports, that the old version did too, and that the new one does not. */
export function judgeEngines(
  { name, before, after, project, manifest }: Requirer,
  node: NodeRange,
): UpgradeProblem | undefined {
  const [was, is] = [before, after].map((version) => semver.validRange(version.manifest.engines.node ?? '*') ?? '*');
  if (!firstOutside([node.range, was ?? '*'], is ?? '*')) return undefined;
  const reason = `${name} ${after.version} needs Node ${after.manifest.engines.node}, and the project runs on ${node.label}`;
  // What a project promises its users does not bind the tools that build it.
  const isTool = manifest !== undefined && !runtimeDependencies(project.manifest(manifest)).has(name);
  return (isTool && semver.intersects(node.range, is ?? '*') ? unsure : breaks)('engines', reason);
}

/** Peers that the new version asks for anew, and that the project does not have in a fitting version. */
export function judgePeers({ name, before, after, project, manifest }: Requirer): UpgradeProblem[] {
  if (!manifest) return [];
  return Object.entries(after.manifest.peerDependencies).flatMap(([peer, range]) => {
    const earlier = before.manifest.peerDependencies[peer];
    if (range === earlier || !semver.validRange(range)) return [];
    const needs = `${name} ${after.version} needs ${peer} ${range}`;
    const home = project.declaring(manifest, peer);
    const spec = home && allDependencies(project.manifest(home)).get(peer);
    const locked = project.locked(home ?? manifest, peer);
    const have = locked.length > 0 ? locked.join(' || ') : spec;
    if (!have) {
      const isNeeded = earlier === undefined && !after.manifest.peerDependenciesMeta[peer]?.optional;
      return isNeeded ? [unsure('peer', `${needs}, which the project does not have`)] : [];
    }
    if (!semver.validRange(have) || semver.intersects(have, range, { includePrerelease: true })) return [];
    return [(home ? breaks : unsure)('peer', `${needs}, and the project has ${have}`)];
  });
}

/** Some lockfiles do not tell, and this is how a poisoned release gets to run. */
export function judgeInstallScripts({ name, before, after }: Requirer): UpgradeProblem | undefined {
  const [was, is] = [before.manifest.scripts, after.manifest.scripts];
  const hook = ['preinstall', 'install', 'postinstall'].find((one) => is[one] && is[one] !== was[one]);
  return hook ? unsure('install-script', `${name} ${after.version} has a new ${hook} script`) : undefined;
}
