export type Ecosystem = 'npm' | 'python' | 'go' | 'cargo' | 'bundler' | 'maven' | 'composer' | 'nuget';

export interface Dependency {
  /** The real package: aliases resolved, Python names normalised, Maven and Gradle as `group:artifact`. */
  name: string;
  /** A range in a manifest, the exact version in a lockfile. */
  version?: string;
  /** Where it comes from, less version and commit: a registry's origin, a git or tarball URL. Unset if none is named. */
  source?: string;
  /** Listed only because another dependency needs it, as with Go's `// indirect` or pip-compile's `# via`. */
  indirect?: boolean;
  /** The key that it is installed under, where that is not its name. */
  alias?: string;
}

/** What a lockfile expects the content of a download to be. */
export interface Checksum {
  name: string;
  version?: string;
  /** Which of the version's files. Unset where the format lists several and names none. */
  file?: string;
  algorithm: string;
  digest: string;
}

export interface Manifest {
  ecosystem: Ecosystem;
  role: 'manifest' | 'lockfile';
  /** The name of the package that the file describes. */
  self?: string;
  /** Third-party packages of every group. A name repeats when it is there in several versions. */
  dependencies: Dependency[];
  /** The project itself, workspace members and path dependencies. */
  local: string[];
  /** Build back ends and plugins. */
  build: string[];
  /** Parts that may name dependencies which the reader cannot see, such as an include or a computed name. */
  opaque: string[];
  /** Forced versions and sources of packages that something else brings in: overrides, resolutions, patches. */
  overrides?: Dependency[];
  /** The entries of `build` with their versions as written, for Gradle, Maven and MSBuild. */
  tools?: Dependency[];
  /** The packages that a lockfile says run code of their own when they are installed. Not every format tells. */
  scripted?: string[];
  checksums?: Checksum[];
}

export interface ManifestSides {
  /** Unset when the file was no manifest on that side, or could not be read. */
  before?: Manifest;
  after?: Manifest;
  unreadable: boolean;
  /** Only its content says that it is a manifest. */
  guessed?: boolean;
  /** In a manifest: where more than the versions of its dependencies changes. */
  otherEdits?: { message: string; line?: number }[];
}

export interface ManifestFile {
  text: string;
  /** Unset when it could not be read. */
  manifest?: Manifest;
}
