import type { Ecosystem, Manifest } from '../../model/manifest.ts';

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
  composerJson: ['composer', 'manifest', 'composer.json'],
  composerLock: ['composer', 'lockfile', 'composer.lock'],
} as const satisfies Record<string, [Ecosystem, Manifest['role'], string | RegExp]>;

export type ManifestFormat = keyof typeof FORMATS;
export type ManifestKind = Pick<Manifest, 'ecosystem' | 'role'>;

const UNREAD_NAMES = new Set(
  `setup.py environment.yml environment.yaml pixi.toml deno.json deno.jsonc import_map.json bower.json go.work
  ivy.xml build.sbt plugins.sbt project.clj deps.edn packages.config Directory.Packages.props Directory.Build.props
  paket.dependencies Podfile Cartfile Package.swift mix.exs rebar.config gleam.toml pubspec.yaml stack.yaml
  conanfile.txt conanfile.py vcpkg.json MODULE.bazel WORKSPACE WORKSPACE.bazel build.zig.zon cpanfile Project.toml
  shard.yml elm.json flake.nix Chart.yaml requirements.yml requirements.yaml Appraisals .gitmodules`.split(/\s+/),
);
const UNREAD_ENDINGS = /\.(gradle|gradle\.kts|csproj|fsproj|vbproj|nuspec|podspec|cabal|opam|rockspec|nimble)$/;

export function manifestFormat(path: string): ({ format: ManifestFormat } & ManifestKind) | undefined {
  const name = fileName(path);
  if (/^(readme|license|notice|cmakelists)\b/i.test(name)) return undefined;
  for (const [format, [ecosystem, role, pattern]] of Object.entries(FORMATS)) {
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
  return UNREAD_NAMES.has(fileName(path)) || UNREAD_ENDINGS.test(path);
}

function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
