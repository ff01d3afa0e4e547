import type { BranchHealth } from './branch.ts';
import type { FileChange } from './change.ts';
import type { Absence } from './evidence.ts';
import type { ManifestFile } from './manifest.ts';
import type { Account } from './record-bodies.ts';
import type { Review } from './review.ts';

export interface Pushers {
  /** Everyone known to have pushed a commit of the merge request. A rebase that keeps the patch is no such push. */
  accounts: Account[];
  ofHead?: Account;
  /** Set when the head is such a rebase. `ofHead` then pushed what was rebased. */
  rebased?: { from: string; by: Account };
  /** Why there may be more of them. `pending`: GitLab writes push events a little late. */
  unknown?: Absence;
  /** The Duo flow whose session opened the merge request, when a service account pushed it. */
  duoFlow?: string;
}

export interface Approver extends Account {
  bot: boolean;
  /** 30 is Developer. 0 when they are no member, or we may not ask. */
  accessLevel: number;
}

export interface GivenApproval {
  via: 'gate' | 'gitlab';
  approver: Approver;
  at: string;
  /** The head at that time, and the id of its patch where that can still be had. */
  head: string;
  patchId?: string;
  /** The button has been released since. */
  withdrawn: boolean;
  /** The button was pressed so soon after a push changed the patch that the page may have shown the old one. */
  hasty?: boolean;
  /** It counted when the executor's queue rebased the request to this head: the concerns and guards that it covered. */
  carried?: string[];
  /** What the gate showed. GitLab's button stores none of it, so there the time stands in. */
  shown?: { target: string; claimsHash: string; guards: string[] };
}

/** What GitLab attests of a merge request. Times are the server's, in ISO 8601. */
export interface RequestFacts {
  iid: number;
  title: string;
  url: string;
  open: boolean;
  draft: boolean;
  target: string;
  defaultBranch: string;
  /** The target is another protected branch. */
  toRelease?: boolean;
  /** The open merge request that it is stacked on: it targets that one's branch, or holds its commits. */
  parent?: number;
  /** GitLab has not yet caught up with the newest push. */
  preparing: boolean;
  author: Account;
  createdAt: string;
  /** When the head became the head. */
  pushedAt: string;
  /** The head is the commit that the merge request was opened with. */
  firstHead: boolean;
  retargetedAt?: string;
  /** Unset while the description is the one it was opened with. */
  editedAt?: string;
  /** Who last wrote the description. For a flow's merge request that is not the author. */
  writer: Account;
  pushers: Pushers;
  approvals: GivenApproval[];
  /** Unset for a commit that is replayed as if it had been a merge request. */
  review?: Review;
  /** Claims that the ledger has, for this commit and target, as verified or as failing on the base too. */
  clearedClaims?: string[];
  /** The evidence of recent test failures that went away with no change to the patch. */
  flakes?: string[];
  /** When the ledger last recorded that an inbox entry about it was lost. It may have held a contradiction. */
  entryLostAt?: string;
  patchId?: string;
  /** The executor's queue made this head. */
  byQueue?: boolean;
  /** Its commits up to this one have reached the target under other ids. `own` is the diff of the rest. */
  stacked?: { commit: string; own: { changes: FileChange[]; manifests: ReadonlyMap<string, ManifestFile> } };
  /** The target has commits that the head lacks; and the files that both sides changed. */
  behind: boolean;
  overlap: string[];
  /** Names that one side removed or redefined and the other began to use, each as a phrase. */
  clashes?: string[];
  /** Unset where the default branch's pipelines were not read, as in a flow or a replay. */
  branch?: BranchHealth;
}
