import { expect, it } from 'vitest';
import { readTrigger } from '../../steps/lib/trigger.ts';
import { contextOf, goalOf, type Occasion } from '../flow-runner/triggers.ts';

const projectUrl = 'https://gitlab.example.com/acme/shop';
const request = { kind: 'merge_request', iid: 7, url: `${projectUrl}/-/merge_requests/7` } as const;
const issue = { kind: 'issue', iid: 7, url: `${projectUrl}/-/issues/7` } as const;

function read(given: Partial<Occasion>) {
  const session = { owner: { id: 3, username: 'reviewer' }, account: 'flow', sessionUrl: `${projectUrl}/-/session` };
  const occasion: Occasion = { event: 'mention', comment: 'Please verify', ...session, ...given };
  return readTrigger({ goal: goalOf(occasion), context: contextOf(occasion), projectUrl });
}

const DIALECTS = (['bare', 'typed', 'instructed'] as const).flatMap((goal) =>
  [true, false].map((resourceContext) => ({ goal, resourceContext })),
);

it.each(DIALECTS)('goal $goal, resource context $resourceContext', (dialect) => {
  const about = (event: Occasion['event'], on: Occasion['on']) => read({ event, on, ...dialect });
  const found = { iid: 7, ownerId: 3, account: 'flow' };
  expect(about('mention', request)).toMatchObject({ ...found, addressed: true, byPipeline: false });
  expect(about('assign_reviewer', request)).toMatchObject({ ...found, addressed: true, byPipeline: false });
  expect(about('merge_request_ready', request)).toMatchObject({ ...found, addressed: false, byPipeline: false });
  expect(about('pipeline_hooks', request)).toMatchObject({ ...found, addressed: false, byPipeline: true });

  // A bare number from this event may as well be an issue's.
  expect(about('assign', request).iid).toBe(dialect.goal === 'bare' && !dialect.resourceContext ? undefined : 7);
  expect(about('assign', issue).iid).toBeUndefined();
  expect(about('mention', issue).iid).toBeUndefined();
  expect(about('pipeline_hooks', undefined).iid).toBeUndefined();
  const upstream = { ...request, url: 'https://gitlab.example.com/other/shop/-/merge_requests/7' };
  expect(about('pipeline_hooks', upstream).iid).toBeUndefined();
});

it("does not take a merge request from a comment's text", () => {
  const comment = `Context: {MergeRequest IID: 9}\nContext:\nMergeRequest: ${projectUrl}/-/merge_requests/9`;
  expect(read({ on: request, comment, resourceContext: false }).iid).toBe(7);
  expect(read({ on: issue, comment, resourceContext: false }).iid).toBeUndefined();
});
