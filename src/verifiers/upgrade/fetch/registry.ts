import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import semver from 'semver';
import * as z from 'zod';
import { decodeText } from '../../../core/formats/text.ts';
import { hasCode, PermitError } from '../../../core/model/errors.ts';
import { clip } from '../../../core/model/words.ts';
import { withTempDir } from '../../../io/system/files.ts';
import { runProgram } from '../../../io/system/process.ts';
import type { Published } from '../installation.ts';
import { remember } from '../remember.ts';
import { readTarball } from './tarball.ts';

export interface Releases {
  versions: string[];
  latest?: string;
}

export interface Registry {
  /** Empty for a package that the registry does not have. */
  releases(name: string): Promise<Releases>;
  download(name: string, version: string): Promise<Published>;
}

// npm takes anything that ends like an archive for a local file.
const ARCHIVE = /\.(tgz|tar|tar\.gz)$/i;
const TIMEOUT_MS = 300_000;

export function isPackageName(name: string): boolean {
  return /^(@\w[\w.-]*\/[\w.-]+|[a-z0-9][\w.-]*)$/i.test(name) && !ARCHIVE.test(name);
}

export function isExactVersion(version: string): boolean {
  return semver.valid(version) === version && !ARCHIVE.test(version);
}

const Viewed = z.object({
  versions: z.union([z.array(z.string()), z.string().transform((only) => [only])]),
  'dist-tags': z.object({ latest: z.string().optional() }).optional(),
});
const Packed = z.array(z.object({ filename: z.string() }));
const Failure = z.object({ error: z.object({ code: z.string().optional(), summary: z.string() }) });

/** Goes through the npm command, so that the registry, scopes, proxy and tokens are the ones set for `directory`. */
export function npmRegistry(directory: string, signal?: AbortSignal): Registry {
  const limit = pLimit(4);
  const npm = (args: string[]): Promise<unknown> => limit(() => runNpm(args, directory, signal));
  const releases = new Map<string, Promise<Releases>>();
  const downloads = new Map<string, Promise<Published>>();
  let batch: { specs: [string, string][]; done: Promise<Published[]> } | undefined;

  // Starting npm costs more than a download, so those asked for together share one process.
  const enqueue = async (name: string, version: string): Promise<Published> => {
    if (!batch) {
      const specs: [string, string][] = [];
      const done = new Promise((resolve) => setImmediate(resolve)).then(() => {
        batch = undefined;
        return pack(npm, specs);
      });
      batch = { specs, done };
    }
    const index = batch.specs.push([name, version]) - 1;
    return (await batch.done)[index] as Published;
  };

  return {
    releases: (name) => remember(releases, name, () => view(npm, name)),
    download: async (name, version) => {
      if (!isPackageName(name) || !isExactVersion(version)) {
        throw new PermitError('UNREADABLE', `${name}@${version} is no exact registry version. Check the manifest.`);
      }
      return remember(downloads, `${name}@${version}`, () => enqueue(name, version));
    },
  };
}

type Npm = (args: string[]) => Promise<unknown>;

async function view(npm: Npm, name: string): Promise<Releases> {
  if (!isPackageName(name)) return { versions: [] };
  try {
    const viewed = Viewed.safeParse(await npm(['view', name, 'name', 'versions', 'dist-tags'])).data;
    return { versions: viewed?.versions.filter(isExactVersion) ?? [], latest: viewed?.['dist-tags']?.latest };
  } catch (error) {
    if (hasCode(error, 'NOT_FOUND')) return { versions: [] };
    throw error;
  }
}

function pack(npm: Npm, specs: [string, string][]): Promise<Published[]> {
  return withTempDir(async (dir) => {
    const names = specs.map((spec) => spec.join('@'));
    const packed = Packed.parse(await npm(['pack', ...names, `--pack-destination=${dir}`, '--dry-run=false']));
    const fileOf = (index: number): string => basename(packed[index]?.filename.replace(/^@(.*?)\//, '$1-') ?? '');
    return Promise.all(specs.map(([name, version], index) => readTarball(join(dir, fileOf(index)), name, version)));
  });
}

async function runNpm(args: string[], cwd: string, signal?: AbortSignal): Promise<unknown> {
  const flags = ['--json', '--ignore-scripts', '--no-update-notifier', '--loglevel=error'];
  const result = await runProgram('npm', [...args, ...flags], { cwd, signal, timeoutMs: TIMEOUT_MS });
  const output = parseOutput(decodeText(result.stdout));
  if (result.exitCode === 0) return output;
  const failure = Failure.safeParse(output).data?.error;
  const why = failure?.summary ?? (result.exitCode === null ? 'no answer in 5 minutes' : result.stderr.trim());
  const message = `npm ${args[0]} failed: ${clip(why.split('\n')[0] ?? '', 300).replace(/\.$/, '')}.`;
  if (/^(E404|ETARGET)$/.test(failure?.code ?? '')) {
    throw new PermitError('NOT_FOUND', `${message} Check the name and version.`);
  }
  throw new PermitError('NETWORK', `${message} Check your npm registry settings.`);
}

function parseOutput(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
