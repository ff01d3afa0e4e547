import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Path to content; null deletes the file. */
export type Files = Record<string, string | Uint8Array | null>;

let root: string | undefined;

/** A directory that is removed when the process ends. */
export function tempDir(files: Files = {}) {
  if (!root) {
    const made = realpathSync(mkdtempSync(join(process.env.TEST_TEMP_ROOT ?? tmpdir(), 'permit-test-')));
    process.once('exit', () => rmSync(made, { recursive: true, force: true }));
    root = made;
  }
  const dir = mkdtempSync(join(root, 'd-'));
  writeFiles(dir, files);
  return dir;
}

export function writeFiles(dir: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(dir, path);
    if (content === null) rmSync(file, { recursive: true });
    else {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
  }
}

/** A real repository whose `main` holds one commit with these files. */
export function makeRepo(files: Files = { 'README.md': '# Shop\n' }) {
  const dir = tempDir();
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgSign=false'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim();
  const write = (changes: Files) => writeFiles(dir, changes);
  const commit = (changes: Files, message = 'Change') => {
    write(changes);
    git('add', '--all');
    git('commit', '--allow-empty', '--cleanup=verbatim', '--message', message);
    return git('rev-parse', 'HEAD');
  };
  git('init', '--initial-branch=main', '--template=');
  const base = commit(files, 'Start');
  return { dir, base, git, write, commit, branch: (name = 'work') => git('switch', '--create', name) };
}
