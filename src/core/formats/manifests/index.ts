import { PermitError } from '../../model/errors.ts';
import type { Dependency, Manifest } from '../../model/manifest.ts';
import { checkSize } from '../reports/limits.ts';
import { readBunLock } from './bun-lock.ts';
import { readCargoLock } from './cargo-lock.ts';
import { readCargoToml } from './cargo-toml.ts';
import { readComposerJson } from './composer-json.ts';
import { readComposerLock } from './composer-lock.ts';
import type { Contents } from './contents.ts';
import { readGemfile } from './gemfile.ts';
import { readGemfileLock } from './gemfile-lock.ts';
import { readGemspec } from './gemspec.ts';
import { readGoMod } from './go-mod.ts';
import { readGoSum } from './go-sum.ts';
import { readGradleBuild } from './gradle-build.ts';
import { readGradleCatalog } from './gradle-catalog.ts';
import { readGradleLock } from './gradle-lock.ts';
import { type ManifestFormat, manifestFormat } from './names.ts';
import { readMsBuild, readNugetLock, readPackagesConfig } from './nuget.ts';
import { readPackageJson } from './package-json.ts';
import { readPackageLock } from './package-lock.ts';
import { readPipfile, readPipfileLock } from './pipfile.ts';
import { readPnpmLock } from './pnpm-lock.ts';
import { readPnpmWorkspace } from './pnpm-workspace.ts';
import { readPom } from './pom.ts';
import { readPyproject } from './pyproject.ts';
import { readPythonLock } from './python-lock.ts';
import { readRequirements } from './requirements.ts';
import { readSetupCfg } from './setup-cfg.ts';
import { readSetupPy } from './setup-py.ts';
import { readYarnLock } from './yarn-lock.ts';

const MAX_MEGABYTES = 50;

const READERS: Record<ManifestFormat, (text: string, path: string) => Contents> = {
  packageJson: readPackageJson,
  pnpmWorkspace: readPnpmWorkspace,
  packageLock: readPackageLock,
  pnpmLock: readPnpmLock,
  yarnLock: readYarnLock,
  bunLock: readBunLock,
  requirements: readRequirements,
  pyproject: readPyproject,
  setupCfg: readSetupCfg,
  setupPy: readSetupPy,
  pipfile: readPipfile,
  pipfileLock: readPipfileLock,
  pythonLock: readPythonLock,
  goMod: readGoMod,
  goSum: readGoSum,
  cargoToml: readCargoToml,
  cargoLock: readCargoLock,
  gemfile: readGemfile,
  gemspec: readGemspec,
  gemfileLock: readGemfileLock,
  pom: readPom,
  gradleCatalog: readGradleCatalog,
  gradleBuild: readGradleBuild,
  gradleLock: readGradleLock,
  msBuild: readMsBuild,
  packagesConfig: readPackagesConfig,
  nugetLock: readNugetLock,
  composerJson: readComposerJson,
  composerLock: readComposerLock,
};

/** Reads a manifest or lockfile. Its path in the repository says which format it has. */
export function readManifest(path: string, text: string): Manifest {
  const found = manifestFormat(path);
  if (!found)
    throw new PermitError('UNREADABLE', `${path} is not a manifest that Permit Gate reads. Review it by hand.`);
  checkSize(text, MAX_MEGABYTES);
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const contents = READERS[found.format](lines.map((line) => line.trimEnd()).join('\n'), path);
  return {
    ecosystem: found.ecosystem,
    role: found.role,
    ...contents,
    dependencies: distinct(contents.dependencies),
    local: [...new Set(contents.local)],
    build: [...new Set(contents.build)],
    opaque: [...new Set(contents.opaque)],
  };
}

export function tryReadManifest(path: string, text: string | undefined): Manifest | undefined {
  try {
    return text === undefined ? undefined : readManifest(path, text);
  } catch (error) {
    if (error instanceof PermitError) return undefined;
    throw error;
  }
}

function distinct(dependencies: Dependency[]): Dependency[] {
  return [...new Map(dependencies.map((dependency) => [JSON.stringify(dependency), dependency])).values()];
}
