import type { BodyOf } from '../../../core/model/record.ts';
import { count } from '../../../core/model/words.ts';
import { code, link, text } from '../../../core/render/markdown.ts';
import type { Sighting } from '../model/production.ts';
import { utc } from './merge-story.ts';

const MAX_ROWS = 20;

export function renderIncidentIssue(
  { environment, url }: { environment: string; url: string },
  sightings: readonly Sighting[],
): { title: string; body: string } {
  const firsts = sightings.filter(({ seen }, index) => seen !== sightings[index - 1]?.seen);
  const since = utc(sightings[0]?.at ?? '');
  const blocks = [
    `Permit Gate looked at ${link(environment, url)} from ${since} to ${utc(sightings.at(-1)?.at ?? '')} and never found it healthy.`,
    firsts
      .slice(0, MAX_ROWS)
      .map(({ at, seen }) => `- From ${utc(at)}: ${text(seen)}`)
      .join('\n'),
    '**Until it recovers, nothing merges hands-off.** An approved merge request still merges, so a fix can go in.',
    ...(sightings.some(({ symptom }) => symptom === 'wrong_commit') ? [ROLLBACK] : []),
    'The recovery will be noted here. Closing this issue does not lift the freeze.',
  ];
  return { title: `${environment} is unhealthy since ${since}`, body: blocks.join('\n\n') };
}

const ROLLBACK = 'If that commit was deployed on purpose, record it with `permit deployed --expected COMMIT`.';

export function renderChangeNote({ at, seen, symptom }: Sighting): string {
  return `Still unhealthy, in a new way. At ${utc(at)}: ${text(seen)}.${symptom === 'wrong_commit' ? ` ${ROLLBACK}` : ''}`;
}

export function renderRecoveryNote({ environment, since }: BodyOf<'incident'>, sighting?: Sighting): string {
  const lifted = 'This incident no longer holds back hands-off merges.';
  if (!sighting) return `The policy no longer watches ${code(environment)}, so its health is unknown. ${lifted}`;
  const minutes = Math.max(1, Math.round((Date.parse(sighting.at) - Date.parse(since)) / 60_000));
  const after = `${count(minutes, 'minute')} after the first bad look`;
  return `**Recovered.** At ${utc(sighting.at)}, ${after}, ${code(environment)} answered and named ${text(sighting.seen)}. ${lifted}`;
}
