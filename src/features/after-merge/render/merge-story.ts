import { code, link, text } from '../../../core/render/markdown.ts';
import type { MergeStory } from '../model/production.ts';

/** "2026-03-01 09:30:05 UTC". */
export function utc(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;
}

/** The title stays text, so that it mentions nobody and closes nothing. */
export function mergeTitle({ merge: { body } }: MergeStory): string {
  return `${text(body.title)} (${link(`merge request ${body.mr}`, body.url)})`;
}

/** Who did the work, and who or what let it in. */
export function authority({ merge: { body }, approvals }: MergeStory): string {
  const author = body.agent ? `By ${code(body.agent)} at ${code(body.level)}.` : 'By no listed agent.';
  const approvers = approvals.map(
    ({ body: { approver, via } }) => `${code(approver.username)} ${via === 'gate' ? 'at the gate' : 'in GitLab'}`,
  );
  const approved = approvers.length > 0 ? ` Approved by ${[...new Set(approvers)].join(' and ')}.` : '';
  if (body.by === 'person')
    return `${author}${approved} Merged by ${body.mergedBy ? code(body.mergedBy.username) : 'a person'}.`;
  return body.approvals.length > 0
    ? `${author}${approved}`
    : `${author} Merged hands-off: it had earned that in ${body.categories.map(({ name }) => code(name)).join(', ')}.`;
}
