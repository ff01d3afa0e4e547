import { type LedgerRecord, ofType } from '../../core/model/record.ts';
import type { Account } from '../../core/model/record-bodies.ts';
import type { Approver, GivenApproval } from '../../core/model/request.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { listApprovals } from '../gitlab/merge-requests.ts';
import { lookUpMember } from '../gitlab/projects.ts';
import type { Project } from './project.ts';
import { patchIdOf } from './rebases.ts';
import type { Timeline } from './timeline.ts';

type Given = Omit<GivenApproval, 'approver' | 'patchId'> & { approver: Account };

const UNSEEN_PUSH_MS = 2 * 60_000;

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
  const patchAt = async (head: string): Promise<string | undefined> => {
    if (!patchIds.has(head)) patchIds.set(head, await patchIdOf(project.repo, timeline.versions, head));
    return patchIds.get(head);
  };
  const approvals: GivenApproval[] = [];
  for (const given of [...(await byButton(project, iid, timeline)), ...atGate]) {
    const approver = members.get(given.approver.id) ?? (await lookUpMember(project, given.approver));
    members.set(approver.id, approver);
    const patch = await patchAt(given.head);
    let hasty = false;
    for (const head of given.via === 'gitlab' ? headsJustBefore(timeline, given) : [])
      hasty ||= patch === undefined || (await patchAt(head)) !== patch;
    approvals.push({ ...given, approver, patchId: patch, hasty });
  }
  return approvals;
}

/** The other heads that the request had in the moments before a press. The button does not say which one it was for. */
function headsJustBefore({ versions }: Timeline, { at, head }: Given): string[] {
  const replaced = versions.slice(1).filter((_, index) => {
    const age = Date.parse(at) - Date.parse(versions[index]?.created_at ?? '');
    return age > 0 && age < UNSEEN_PUSH_MS;
  });
  return replaced.map((version) => version.head_commit_sha ?? '').filter((earlier) => earlier !== head);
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
