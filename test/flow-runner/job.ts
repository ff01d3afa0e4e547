import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { minimatch } from 'minimatch';

export interface JobOptions {
  /** Stands for the image's `/opt/permit-gate`. Default: an image that has no steps in it. */
  image?: string;
  /** The project's context exclusions. As in `.gitignore`, the last that matches decides. */
  exclusions?: string[];
  /** Called with each step's process, for a test that kills one or lets its time run out at once. */
  onSpawn?: (step: string, child: ChildProcess, expire: () => void) => void;
}

const DEFAULT_TIMEOUT = 120;

function exclusionMessage(path: string, exclusions: string[] = []) {
  const rule = exclusions.findLast((each) => minimatch(path, each.replace(/^!/, ''), { dot: true, matchBase: true }));
  return rule && !rule.startsWith('!') ? `Files excluded due to policy, continue without files:\n${path}` : undefined;
}

/** One CI job of a session: an empty directory, and the tools as GitLab's executor runs them. */
export function startJob(env: Record<string, string>, { image, exclusions, onSpawn }: JobOptions) {
  const cwd = mkdtempSync(join(tmpdir(), 'flow-job-'));
  const scratchDir = `/tmp/permit-gate-${env.DUO_WORKFLOW_WORKFLOW_ID}`;

  function runCommand(step: string, { command, program, args, timeout = DEFAULT_TIMEOUT }: Record<string, any>) {
    const script = command?.replaceAll('/opt/permit-gate', image ?? join(cwd, 'absent'));
    if (/['"\\]/.test(args ?? '')) throw new Error('The runner splits no quoted arguments.');
    const [file, ...words] = program ? [program, ...(args?.match(/\S+/g) ?? [])] : ['/bin/sh', '-c', script];
    return new Promise<string>((done, fail) => {
      // Standard input is a pipe that is never closed.
      const child = spawn(file, words, { cwd, env: { ...env, TMPDIR: join(cwd, 'absent') } });
      const chunks: Buffer[] = [];
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => chunks.push(chunk));
      const expire = () => {
        child.kill('SIGTERM');
        fail(new Error(`Command timed out after ${timeout}s`));
      };
      const timer = setTimeout(expire, Number(timeout) * 1000);
      child.on('error', fail).on('close', (code) => {
        clearTimeout(timer);
        done(`Exit code: ${code}\n${Buffer.concat(chunks)}`);
      });
      onSpawn?.(step, child, expire);
    });
  }

  /** A refusal is the tool's answer, and no failure. Like older executors, it wants a repository. */
  function createFile({ file_path, contents }: Record<string, any>) {
    const path = resolve(cwd, file_path);
    const excluded = exclusionMessage(file_path, exclusions);
    if (excluded) return excluded;
    if (!existsSync(join(cwd, '.git'))) return 'Error: not a git repository';
    if (!path.startsWith(`${cwd}/`) || path.startsWith(`${cwd}/.git/`)) return 'Error: access denied';
    if (existsSync(path)) return 'Error: the file exists';
    writeFileSync(path, contents);
    return 'File written successfully';
  }

  async function getRepositoryFile({ project_id, ref, file_path }: Record<string, any>) {
    const excluded = exclusionMessage(file_path, exclusions);
    if (excluded) throw new Error(excluded);
    const path = `projects/${project_id}/repository/files/${encodeURIComponent(file_path)}?ref=${ref}`;
    const headers = { authorization: `Bearer ${env.GITLAB_TOKEN}` };
    const response = await fetch(`${env.GITLAB_BASE_URL}/api/v4/${path}`, { headers });
    if (!response.ok) throw new Error(`Get repository file: HTTP ${response.status}`);
    const { content } = (await response.json()) as { content: string };
    return Buffer.from(content, 'base64').toString();
  }

  return {
    async tool(step: string, name: string, parameters: Record<string, any>) {
      if (name === 'run_command') return runCommand(step, parameters);
      if (name === 'create_file_with_contents') return createFile(parameters);
      if (name === 'get_repository_file') return getRepositoryFile(parameters);
      throw new Error(`The runner has no tool ${name}.`);
    },
    /** Throws away the job's files. Returns what its steps wrote to standard error. */
    end() {
      const log = existsSync(join(scratchDir, 'log')) ? readFileSync(join(scratchDir, 'log'), 'utf8') : '';
      for (const dir of [cwd, scratchDir]) rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
      return log;
    },
  };
}
