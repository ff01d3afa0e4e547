import { readJsonAs } from '../../core/formats/json.ts';
import { INBOX_FILE, INBOX_PREFIX, type InboxEntry, InboxFile } from '../../core/model/inbox.ts';
import type { Project } from '../gather/project.ts';
import { listFiles, readBlobs } from '../git/objects.ts';
import { branchSpec, fetchRefs } from '../git/remote.ts';
import { git } from '../git/repository.ts';

export interface InboxBranch {
  branch: string;
  commit: string;
  /** What its committer wrote, in milliseconds. Anyone can write any time. */
  committedAt: number;
}

const MAX_ENTRY_BYTES = 8 * 1024 * 1024;

export async function fetchInbox({ repo }: Project): Promise<InboxBranch[]> {
  await fetchRefs(repo, [branchSpec(INBOX_PREFIX)]);
  const format = '--format=%(refname:lstrip=3) %(objectname) %(committerdate:unix)';
  const lines = (await git(repo, ['for-each-ref', format, `refs/remotes/origin/${INBOX_PREFIX}`]))
    .split('\n')
    .filter(Boolean);
  return lines.map((line) => {
    const [branch = '', commit = '', seconds] = line.split(' ');
    return { branch, commit, committedAt: Number(seconds) * 1000 };
  });
}

/** Undefined for a commit that holds no entry for this project. */
export async function readInboxEntry({ repo, id }: Project, commit: string): Promise<InboxEntry | undefined> {
  const ids = (await listFiles(repo, commit, [INBOX_FILE]))
    .filter(({ path }) => path === INBOX_FILE)
    .map((file) => file.id);
  const [bytes] = (await readBlobs(repo, ids, () => MAX_ENTRY_BYTES)).values();
  const file = readJsonAs(InboxFile, bytes?.toString());
  return file?.project === id ? file.entry : undefined;
}

/** What waits for the executor. Any Developer can push here, so none of it is to be believed yet. */
export async function listInbox(project: Project): Promise<(InboxBranch & { entry?: InboxEntry })[]> {
  const listed = [];
  for (const found of await fetchInbox(project))
    listed.push({ ...found, entry: await readInboxEntry(project, found.commit) });
  return listed;
}
