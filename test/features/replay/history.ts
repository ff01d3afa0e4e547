import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { bareRepo } from '../../kit/ledger.ts';
import { tempDir } from '../../kit/repo.ts';

export interface Staged {
  /** Path to content; null deletes the file. */
  files: Record<string, string | null>;
  message?: string;
  /** `Name <address>`. */
  author?: string;
  /** Days after the first of January. Commits of one day are an hour apart. */
  day?: number;
}

/** A bare repository whose `main` holds these commits, written by one git process. */
export function historyOf(staged: readonly Staged[]) {
  const { gitDir, git } = bareRepo();
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = staged.map(({ files, message = 'Change', author = 'agent <agent@example.com>', day = 0 }, index) => {
    const edits = Object.entries(files).map(([path, text]) =>
      text === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(text)}`,
    );
    const time = Date.UTC(2026, 0, 1 + day, index) / 1000;
    return `commit refs/heads/main\ncommitter ${author} ${time} +0000\n${data(message)}${edits.join('')}`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: gitDir, input: stream.join('') });
  return { repo: gitDir, git, commits: git('rev-list', '--reverse', 'main').split('\n') };
}

export const policyWith = (policy: object) => join(tempDir({ 'p.json': JSON.stringify(policy) }), 'p.json');
