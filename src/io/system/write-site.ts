import { hash, randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, PermitError } from '../../core/model/errors.ts';
import { listOf } from '../../core/model/words.ts';

/** The names of the files in the directory, by what was done to each. */
export interface SiteChanges {
  written: string[];
  /** Pages of an earlier build that this one no longer has. */
  removed: string[];
}

export interface StaticSite {
  /** By file name. A page is rendered only when it is written, so a large site is never held whole. */
  pages: ReadonlyMap<string, () => string>;
  /** The names that any build may give a page. */
  names: RegExp;
  /** One command never replaces another's pages. Default: the dashboard. */
  command?: keyof typeof DIRECTORY_FLAGS;
}

const DIRECTORY_FLAGS = { dashboard: '--out', replay: '--html' };

/** Replaces or removes only pages that it wrote itself and that nobody has changed since. */
export async function writeSite(dir: string, site: StaticSite, dryRun = false): Promise<SiteChanges> {
  const { pages, names, command = 'dashboard' } = site;
  const flag = DIRECTORY_FLAGS[command];
  try {
    const present = (await listNames(dir)).filter((name) => names.test(name.toLowerCase()));
    const own: string[] = [];
    for (const name of present) if (await isOwn(dir, name, command)) own.push(name);
    // Some file systems take Index.html for index.html.
    const inTheWay = present.filter((name) => pages.has(name.toLowerCase()) && !own.includes(name));
    if (inTheWay.length > 0) {
      const cause = `${dir} holds ${listOf(inTheWay)}, which this command did not write or which changed since.`;
      throw new PermitError('USAGE', `${cause} Nothing was written. Pass another ${flag}, or move that away.`);
    }

    const changes = { written: [...pages.keys()], removed: own.filter((name) => !pages.has(name)) };
    if (dryRun) return changes;
    await mkdir(dir, { recursive: true });
    for (const [name, render] of pages) await writePage(dir, name, render(), command);
    for (const name of changes.removed) await rm(join(dir, name));
    return changes;
  } catch (cause) {
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    const why = 'code' in cause && cause.code === 'ENOTDIR' ? 'it is not a directory' : messageOf(cause);
    throw new PermitError('USAGE', `Cannot write to ${dir}: ${why}. Pass another ${flag}.`, { cause });
  }
}

function listNames(dir: string): Promise<string[]> {
  return readdir(dir).catch((error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? [] : Promise.reject(error)));
}

/** Ends a page. It covers the name too, so that a copy under another name is its maker's. */
function stampOf(name: string, html: string, command: string): string {
  return `<!-- permit ${command} ${hash('sha256', `${name}\n${html}`)} -->`;
}

async function isOwn(dir: string, name: string, command: string): Promise<boolean> {
  if (!(await lstat(join(dir, name))).isFile()) return false;
  const text = (await readFile(join(dir, name), 'utf8')).trimEnd();
  return text.endsWith(stampOf(name, text.slice(0, -stampOf('', '', command).length), command));
}

/** Whole or not at all: half a page would have no stamp, and would stand in the way of the next build. */
async function writePage(dir: string, name: string, html: string, command: string): Promise<void> {
  const draft = join(dir, `.${randomUUID()}.tmp`);
  try {
    await writeFile(draft, `${html}${stampOf(name, html, command)}\n`, { flag: 'wx' });
    await rename(draft, join(dir, name));
  } finally {
    await rm(draft, { force: true });
  }
}
