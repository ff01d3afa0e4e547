import { isHoldLabel, isHoldTitle } from '../../core/formats/hold-marks.ts';
import { readTitleChange } from '../../core/formats/title-change.ts';
import type { Account } from '../../core/model/record-bodies.ts';
import type { LiftedMark } from '../../core/model/review.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { listLabelEvents, type MergeRequest, type Note } from '../gitlab/merge-requests.ts';
import type { ProjectRef } from '../gitlab/projects.ts';

interface MarkEvent {
  mark: string;
  isSet: boolean;
  by: Account;
  at: string;
}

/** Hold marks and review requests that one account set and another took away. `notes` are newest first. */
export async function findLiftedMarks(
  project: ProjectRef,
  request: MergeRequest,
  notes: readonly Note[],
): Promise<LiftedMark<Account>[]> {
  const labelEvents = request.state === 'opened' ? await ifAllowed(listLabelEvents(project, request.iid)) : [];
  const ofLabels = (labelEvents ?? []).flatMap(({ label, action, user, created_at }): MarkEvent[] =>
    user && label && isHoldLabel(label.name)
      ? [{ mark: `the label ${label.name}`, isSet: action === 'add', by: user, at: created_at }]
      : [],
  );
  const set = new Map<string, Account>();
  const lifted = new Map<string, LiftedMark<Account>>();
  for (const { mark, isSet, by, at } of [...ofLabels, ...notes.toReversed().flatMap(eventsIn)]) {
    const setBy = set.get(mark);
    lifted.delete(mark);
    if (isSet) set.set(mark, by);
    else if (setBy && setBy.id !== by.id) lifted.set(mark, { mark, setBy, by, at });
  }
  return [...lifted.values()];
}

function eventsIn({ system, body, author: by, created_at: at }: Note): MarkEvent[] {
  if (!system) return [];
  const titles = readTitleChange(body);
  if (titles) {
    const isSet = isHoldTitle(titles.to);
    return isSet === isHoldTitle(titles.from) ? [] : [{ mark: 'the hold in the title', isSet, by, at }];
  }
  if (!/^(requested review from|removed review request for) @/.test(body)) return [];
  return body.split('removed review request for').flatMap((part, index) =>
    (part.match(/(?<=@)[\w.-]+/g) ?? []).map((name) => ({
      mark: `the review request for ${name}`,
      isSet: index === 0,
      by,
      at,
    })),
  );
}
