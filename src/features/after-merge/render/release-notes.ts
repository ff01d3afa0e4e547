import { claimLabel } from '../../../core/model/verification.ts';
import { clip, count, listOf, shortSha } from '../../../core/model/words.ts';
import { code, text } from '../../../core/render/markdown.ts';
import { plain } from '../../../core/render/plain.ts';
import type { MergeStory } from '../model/production.ts';
import type { ReleaseContents, ReleaseNotes } from '../model/release.ts';
import { authority, mergeTitle } from './merge-story.ts';

/** Three full sections stay under GitLab's limit of a million characters for a release. */
const SECTION_LENGTH = 250_000;

export function renderReleaseNotes(from: string | undefined, to: string, { merges, others }: ReleaseContents): string {
  const kept = merges.filter(({ revert }) => !revert);
  const handsOff = kept.filter(({ merge: { body } }) => body.by === 'executor' && body.approvals.length === 0);
  const range = from === undefined ? `Up to ${code(to)}` : `From ${code(from)} to ${code(to)}`;
  const totals = [
    ...(kept.length > 0 ? [`${count(kept.length, 'merge request')} in the ledger (${handsOff.length} hands-off)`] : []),
    ...(kept.length < merges.length ? [`${merges.length - kept.length} reverted`] : []),
    ...(others.length > 0 ? [`${count(others.length, 'change')} outside the ledger`] : []),
  ];
  return [
    `${range}: ${totals.join(', ') || 'no changes'}.`,
    ...section('Merged', kept.map(mergeItem)),
    ...section(
      'Merged and reverted',
      merges.flatMap((story) =>
        story.revert ? [`- ${mergeTitle(story)}, undone by ${code(shortSha(story.revert.body.commit))}`] : [],
      ),
    ),
    ...section(
      'Not checked by Permit Gate',
      others.map(({ commit, subject }) => `- ${code(shortSha(commit))} ${text(clip(subject, 200))}`),
    ),
  ].join('\n\n');
}

function section(title: string, items: readonly string[]): string[] {
  let length = 0;
  const shown = items.filter((item) => {
    length += item.length + 1;
    return length <= SECTION_LENGTH;
  });
  const rest = shown.length < items.length ? [`- and ${items.length - shown.length} more`] : [];
  return items.length > 0 ? [`## ${title}`, [...shown, ...rest].join('\n')] : [];
}

function mergeItem(story: MergeStory): string {
  const { claims = [], guards = [] } = story.verification?.body ?? {};
  const labels = (verdict: string): string[] =>
    claims.filter((claim) => claim.verdict === verdict).map((claim) => clip(claimLabel(claim), 100));
  const groups = Object.entries({
    Verified: labels('verified'),
    Contradicted: labels('contradicted'),
    'Claimed without evidence': [...labels('unverifiable'), ...labels('stale')],
    Guards: [...new Set(guards.map(({ guard }) => guard))],
  });
  return [
    `- ${mergeTitle(story)}`,
    `  - ${authority(story)}`,
    ...groups.flatMap(([name, items]) => (items.length > 0 ? [`  - ${name}: ${listOf(items.map(code), 20)}`] : [])),
  ].join('\n');
}

export function renderPublished({ to, release }: ReleaseNotes): string {
  const tag = plain(to);
  if (release === 'exists') return `${tag} has a release already, which is left as it is.`;
  return `${release === 'created' ? 'Created' : 'Would create'} the release ${tag}.`;
}
