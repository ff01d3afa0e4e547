import { expect, it, onTestFinished } from 'vitest';
import { connect } from '../../../src/io/gitlab/client.ts';
import { configuredConnection, resolveAddress } from '../../../src/io/gitlab/connection.ts';
import { listen } from '../../stand-in/server/dispatch.ts';

type Answer = [status: number, headers?: Record<string, string>, body?: string] | 'drop' | 'hang';

/** A server that gives these answers in turn, and then `{}`. */
async function serving(...answers: Answer[]) {
  const { server, url, close } = await listen();
  onTestFinished(close);
  const seen: { at: number; headers: object }[] = [];
  server.on('request', ({ headers, socket }, response) => {
    const answer = answers[seen.push({ at: Date.now(), headers }) - 1] ?? [200];
    if (answer === 'drop') socket.destroy();
    else if (answer !== 'hang') response.writeHead(answer[0], answer[1]).end(answer[2] ?? '{}');
  });
  const client = (timeoutMs = 60_000) => connect({ host: url, token: 'the-token', timeoutMs });
  return { url, seen, close, client, api: client().api };
}

it('waits as long as Retry-After asks', async () => {
  const { api, seen } = await serving([429, { 'retry-after': '1' }, 'Retry later']);
  await api.Projects.show(1);
  expect(seen[1]!.at - seen[0]!.at).toBeGreaterThanOrEqual(990);
});

it('gives up at once when the wait would be long', async () => {
  const { api, seen } = await serving([429, { 'retry-after': '3600' }]);
  await expect(api.Projects.show(1)).rejects.toThrow(/429.*Try again later/);
  expect(seen).toHaveLength(1);
});

it.each<Answer[]>([[[502]], ['drop']])('retries a read after %j', async (answer) => {
  const { api, seen } = await serving(answer);
  expect(await api.Projects.show(1)).toEqual({});
  expect(seen).toHaveLength(2);
});

it.each<Answer[]>([[[502]], [[429]], ['drop'], [[307, { location: '/again' }]]])(
  'never repeats a write after %j',
  async (answer) => {
    const { api, seen } = await serving(answer);
    await expect(api.MergeRequestNotes.create(1, 1, 'Hello')).rejects.toMatchObject({ name: 'PermitError' });
    expect(seen).toHaveLength(1);
  },
);

it('follows a redirect without the token', async () => {
  const storage = await serving([200, {}, 'the report']);
  const { client, seen } = await serving([302, { location: `${storage.url}/signed` }]);
  expect(String(await client().download('projects/1/jobs/2/artifacts'))).toBe('the report');
  expect(JSON.stringify(seen)).toContain('the-token');
  expect(JSON.stringify(storage.seen)).not.toContain('the-token');
});

it('names a sign-in page, a silent server and no network, and never the token', async () => {
  const { api, client, close } = await serving([200, {}, '<html>Sign in</html>'], 'hang', 'hang');
  await expect(api.Projects.show(1)).rejects.toThrow(/sign-in page/);
  await expect(client(50).api.Projects.show(1)).rejects.toThrow(/no answer in 0.05 s/);
  await close();
  await expect(api.Projects.show(1)).rejects.toThrow(/^Could not reach 127.0.0.1:\d+ \(\w+\)\. Check the address/);
});

it.each([
  [{}, 'https://gitlab.com'],
  [{ GITLAB_HOST: ' git.example.com/ ', CI_SERVER_URL: 'https://ci.example.com' }, 'https://git.example.com'],
  [{ CI_SERVER_URL: 'https://example.com/gitlab/api/v4' }, 'https://example.com/gitlab'],
])('%j configures %s', (env, host) => {
  expect(configuredConnection(env).host).toBe(host);
});

it.each([
  ['https://git.example.com/a/b/c/-/merge_requests/7/diffs?x=1#note_2', 'a/b/c', 7, 't'],
  ['https://GIT.example.com:443/a/b/merge_requests/7', 'a/b', 7, 't'],
  ['https://git.example.com/a/b.git', 'a/b', undefined, 't'],
  ['http://git.example.com/a/b/-/merge_requests/7', 'a/b', 7, undefined],
  ['https://git.example.com.example.net/a/b/-/merge_requests/7', 'a/b', 7, undefined],
  ['https://git.example.com@example.net/a/b/-/merge_requests/7', 'a/b', 7, undefined],
])('%s is %s !%s, with the token %s', (url, project, iid, token) => {
  const found = resolveAddress(url, { GITLAB_HOST: 'git.example.com', GITLAB_TOKEN: 't' });
  expect([found.project, found.iid, found.connection.token]).toEqual([project, iid, token]);
});
