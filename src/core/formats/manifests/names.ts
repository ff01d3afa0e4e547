import type { Ecosystem, Manifest } from '../../model/manifest.ts';

// The one list of the files that say what is installed. The categories use it too, so it loads no reader.

const REQUIREMENTS =
  /(^|\/)(([^/]*[-_.])?(requirements?|constraints)([-_.][^/]*)?|(dev|test)requirements|requirements\/([^/]+\/)?[^/]+)\.(txt|in|pip)$/i;

/** A pattern is matched against the whole path, a string against the file's name. */
const FORMATS = {
  packageJson: ['npm', 'manifest', 'package.json'],
  pnpmWorkspace: ['npm', 'manifest', 'pnpm-workspace.yaml'],
  packageLock: ['npm', 'lockfile', /(^|\/)(package-lock|npm-shrinkwrap)\.json$/],
  pnpmLock: ['npm', 'lockfile', 'pnpm-lock.yaml'],
  yarnLock: ['npm', 'lockfile', 'yarn.lock'],
  bunLock: ['npm', 'lockfile', 'bun.lock'],
  requirements: ['python', 'manifest', REQUIREMENTS],
  pyproject: ['python', 'manifest', 'pyproject.toml'],
  setupCfg: ['python', 'manifest', 'setup.cfg'],
  setupPy: ['python', 'manifest', 'setup.py'],
  pipfile: ['python', 'manifest', 'Pipfile'],
  pipfileLock: ['python', 'lockfile', 'Pipfile.lock'],
  pythonLock: ['python', 'lockfile', /(^|\/)(poetry|uv|pdm)\.lock$/],
  goMod: ['go', 'manifest', 'go.mod'],
  goSum: ['go', 'lockfile', 'go.sum'],
  cargoToml: ['cargo', 'manifest', 'Cargo.toml'],
  cargoLock: ['cargo', 'lockfile', 'Cargo.lock'],
  gemfile: ['bundler', 'manifest', /(^|\/)(Gemfile(\.next)?|gems\.rb|[^/]+\.gemfile)$/],
  gemspec: ['bundler', 'manifest', /\.gemspec$/],
  gemfileLock: ['bundler', 'lockfile', /(^|\/)(Gemfile(\.[\w-]+)?\.lock|gems\.locked|[^/]+\.gemfile\.lock)$/],
  pom: ['maven', 'manifest', 'pom.xml'],
  gradleCatalog: ['maven', 'manifest', /\.versions\.toml$/],
  gradleBuild: ['maven', 'manifest', /\.gradle(\.kts)?$/],
  gradleLock: ['maven', 'lockfile', /(gradle|(^|\/)dependency-locks\/[^/]+)\.lockfile$/],
  msBuild: ['nuget', 'manifest', /\.((cs|fs|vb)proj|props|targets)$/i],
  packagesConfig: ['nuget', 'manifest', /(^|\/)packages\.config$/i],
  nugetLock: ['nuget', 'lockfile', /(^|\/)packages(\.[^/]+)?\.lock\.json$/],
  composerJson: ['composer', 'manifest', 'composer.json'],
  composerLock: ['composer', 'lockfile', 'composer.lock'],
} as const satisfies Record<string, [Ecosystem, Manifest['role'], string | RegExp]>;

const FORMAT_LIST = Object.entries(FORMATS);

export type ManifestFormat = keyof typeof FORMATS;
export type ManifestKind = Pick<Manifest, 'ecosystem' | 'role'>;

/** Names separated by white space, in which `*` is any text. Case counts only where there is no dot, as in WORKSPACE. */
function oneOf(names: string): (path: string) => boolean {
  const all = names.trim().split(/\s+/);
  const sources = all.filter((name) => name.includes('.')).map((name) => name.replaceAll('.', '\\.'));
  const pattern = new RegExp(`(?:^|/)(?:${sources.join('|').replaceAll('*', '[^/]*')})$`, 'i');
  return (path) => pattern.test(path) || all.includes(fileName(path));
}

const isKnownManifest = oneOf(`environment.yml environment.yaml conda.yml conda.yaml pixi.toml deno.json deno.jsonc
  jsr.json import_map.json bower.json package.yaml go.work Gopkg.toml glide.yaml ivy.xml .mvn/extensions.xml *.sbt build.mill
  project/Dependencies.scala project.clj deps.edn bb.edn shadow-cljs.edn
  *.nuspec dotnet-tools.json paket.dependencies
  paket.references Podfile *.podspec Cartfile Cartfile.private Package.swift Package@swift-*.swift mix.exs rebar.config
  gleam.toml pubspec.yaml pubspec_overrides.yaml stack.yaml cabal.project *.cabal *.opam dune-project *.rockspec *.nimble
  conanfile.txt conanfile.py vcpkg.json MODULE.bazel WORKSPACE WORKSPACE.bazel build.zig.zon cpanfile Project.toml
  shard.yml elm.json flake.nix Chart.yaml requirements.yml requirements.yaml Appraisals Berksfile Puppetfile Brewfile
  .gitmodules`);
const isKnownLockfile =
  oneOf(`bun.lockb deno.lock pylock.toml pylock.*.toml pixi.lock conda-lock.yml go.work.sum Gopkg.lock
  glide.lock paket.lock mix.lock rebar.lock pubspec.lock Podfile.lock Cartfile.resolved
  Package.resolved stack.yaml.lock cabal.project.freeze conan.lock MODULE.bazel.lock cpanfile.snapshot renv.lock shard.lock
  flake.lock Chart.lock Berksfile.lock .terraform.lock.hcl`);
/** They name no package, but say where packages come from or how they are installed. */
const isPackageManagerSetting = oneOf(`.npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs bunfig.toml pip.conf pip.ini uv.toml
  poetry.toml .condarc .bundle/config nuget.config vcpkg-configuration.json gradle/verification-metadata.xml`);

export function manifestFormat(path: string): ({ format: ManifestFormat } & ManifestKind) | undefined {
  const name = fileName(path);
  if (/^(readme|license|notice|cmakelists)\b.*\.(txt|in)$/i.test(name)) return undefined;
  for (const [format, [ecosystem, role, pattern]] of FORMAT_LIST) {
    const matches = typeof pattern === 'string' ? pattern === name : pattern.test(path);
    if (matches) return { format: format as ManifestFormat, ecosystem, role };
  }
  return undefined;
}

/** What a path holds, if it is a manifest or lockfile that we can read. */
export function manifestKind(path: string): ManifestKind | undefined {
  const found = manifestFormat(path);
  return found && { ecosystem: found.ecosystem, role: found.role };
}

/** A file that declares dependencies in a form that we cannot read. */
export function isUnreadManifest(path: string): boolean {
  return isKnownManifest(path) && !manifestFormat(path);
}

/** A lockfile, read or not. */
export function isLockfilePath(path: string): boolean {
  return isKnownLockfile(path) || manifestFormat(path)?.role === 'lockfile';
}

/** A manifest or lockfile, read or not, or a package manager's settings. */
export function isDependencyFile(path: string): boolean {
  return (
    manifestFormat(path) !== undefined ||
    isKnownManifest(path) ||
    isKnownLockfile(path) ||
    isPackageManagerSetting(path)
  );
}

function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
