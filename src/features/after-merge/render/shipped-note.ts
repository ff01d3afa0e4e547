import { claimLabel } from '../../../core/model/verification.ts';
import { clip, shortSha } from '../../../core/model/words.ts';
import { code, link, text } from '../../../core/render/markdown.ts';
import { VERDICT_MARKS } from '../../../core/render/terminal.ts';
import type { MergeStory } from '../model/production.ts';
import { authority, mergeTitle, utc } from './merge-story.ts';

export interface Shipment {
  environment: string;
  url: string;
  commit: string;
  at: string;
}

const MAX_CLAIMS = 30;

/** Every line starts with text of ours, so none can be a quick action. */
export function renderShippedNote({ environment, url, commit, at }: Shipment, stories: readonly MergeStory[]): string {
  return [
    `### Permit Gate: live in ${code(environment)}`,
    `At ${utc(at)}, ${link('the running instance', url)} named commit ${code(shortSha(commit))}, which holds this work.`,
    ...stories.flatMap(storyBlocks),
    '<sub>Claims were checked against the evidence of the exact commit, and no model took part. This says nothing about what was not claimed.</sub>',
  ].join('\n\n');
}

function storyBlocks(story: MergeStory): string[] {
  const { merge, verification } = story;
  const { claims = [], guards = [] } = verification?.body ?? {};
  const items = [
    ...claims.slice(0, MAX_CLAIMS).map((claim) => {
      const { verdict, reason, evidence } = claim;
      const url = evidence.find((pointer) => pointer.url)?.url;
      const source = url ? ` (${link('evidence', url)})` : '';
      return `- ${VERDICT_MARKS[verdict]} **${verdict}** ${code(clip(claimLabel(claim), 200))}: ${text(clip(reason, 400))}${source}`;
    }),
    ...(claims.length > MAX_CLAIMS ? [`- and ${claims.length - MAX_CLAIMS} more claims`] : []),
    ...[...new Set(guards.map(({ guard }) => guard))].map((guard) => `- The guard ${code(guard)} fired.`),
  ];
  return [
    `#### ${mergeTitle(story)}`,
    `${authority(story)} It landed at ${utc(merge.body.mergedAt)} (ledger record ${merge.seq}).`,
    items.join('\n') || 'It made no claims.',
  ];
}
