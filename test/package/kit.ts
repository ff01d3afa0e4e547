import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../kit/cli.ts';
import { makeRepo, tempDir } from '../kit/repo.ts';

export function run(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 26 };
    const child = execFile(program, args, options, (_, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
  });
}

/** With the developer's own registry and cache, which `npm ci` has filled. */
export async function npm(args: string[], cwd: string, env: NodeJS.ProcessEnv = {}) {
  const quick = { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' };
  const { code, stdout, stderr } = await run('npm', args, cwd, { ...quick, ...env });
  if (code !== 0) throw new Error(`npm ${args.join(' ')} failed:\n${stdout}${stderr}`);
  return stdout;
}

/** The working tree as a fresh clone of it would be. Packing rebuilds dist, so it cannot happen in place. */
export function freshClone() {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  const paths = String(listed)
    .split('\0')
    .filter((path) => path && existsSync(join(ROOT, path)));
  return makeRepo(Object.fromEntries(paths.map((path) => [path, readFileSync(join(ROOT, path))]))).dir;
}

export async function emptyProjectWith(spec: string) {
  const project = tempDir({ 'package.json': '{ "private": true, "type": "module" }' });
  await npm(['install', spec], project);
  return project;
}
