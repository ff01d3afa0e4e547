import { patchId } from '../git/changes.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { listApprovals } from '../gitlab/merge-requests.ts';
import { lookUpMember } from '../gitlab/projects.ts';
import { hasCode } from '../model/errors.ts';
import { type LedgerRecord, ofType } from '../model/record.ts';
import type { Account } from '../model/record-bodies.ts';
import type { Approver, GivenApproval } from '../model/request.ts';
import type { Project } from './project.ts';
import type { Timeline } from './timeline.ts';

type Given = Omit<GivenApproval, 'approver' | 'patchId'> & { approver: Account };

/** Approvals by GitLab's button, and those of the gate that the ledger has admitted. None is judged here. */
export async function gatherApprovals(
  project: Project,
  iid: number,
  timeline: Timeline,
  records: readonly LedgerRecord[],
): Promise<GivenApproval[]> {
  if (!timeline.whole) return [];
  const atGate = ofType(records, 'approval')
    .filter(({ body }) => body.mr === iid && body.via === 'gate')
    .map(
      ({ body: { approver, at, head, target, claimsHash, guards = [] } }): Given => ({
        via: 'gate',
        approver,
        at,
        head,
        withdrawn: false,
        shown: { target, claimsHash, guards },
      }),
    );

  const members = new Map<number, Approver>();
  const patchIds = new Map<string, string | undefined>();
  const approvals: GivenApproval[] = [];
  for (const given of [...(await byButton(project, iid, timeline)), ...atGate]) {
    const approver = members.get(given.approver.id) ?? (await lookUpMember(project, given.approver));
    members.set(approver.id, approver);
    if (!patchIds.has(given.head)) patchIds.set(given.head, await patchIdOf(project, timeline, given.head));
    approvals.push({ ...given, approver, patchId: patchIds.get(given.head) });
  }
  return approvals;
}

async function byButton(project: Project, iid: number, { approvals: notes, versions }: Timeline): Promise<Given[]> {
  const standing = (await ifAllowed(listApprovals(project, iid))) ?? [];
  const press = (approver: Account, at: string, withdrawn: boolean): Given => {
    const head = versions.find((version) => Date.parse(version.created_at) < Date.parse(at))?.head_commit_sha ?? '';
    return { via: 'gitlab', approver, at, head, withdrawn };
  };
  // A standing approval has its own note, the newest of that person's; their older notes are earlier presses.
  const own = new Map(standing.map(({ user }) => [user.id, notes.find((note) => note.author.id === user.id)]));
  return [
    ...standing.flatMap(({ user, approved_at }) => {
      const at = approved_at ?? own.get(user.id)?.created_at;
      return at ? [press(user, at, false)] : [];
    }),
    ...notes
      .filter((note) => own.get(note.author.id) !== note)
      .map((note) => press(note.author, note.created_at, true)),
  ];
}

async function patchIdOf({ repo }: Project, { versions }: Timeline, head: string): Promise<string | undefined> {
  const base = versions.find((version) => version.head_commit_sha === head)?.base_commit_sha;
  if (!base) return undefined;
  // Git fetches an earlier head on demand. If it is gone, the approval does not outlive it.
  return patchId(repo, base, head).catch((error: unknown) => {
    if (!hasCode(error, 'GIT_FAILED')) throw error;
    return undefined;
  });
}
