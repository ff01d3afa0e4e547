import { expect, it } from 'vitest';
import { remoteEnv } from '../../src/io/git/remote.ts';
import { runProgram } from '../../src/io/system/process.ts';

// Asked of git's configuration, so that it holds with a git too old to act on the setting.
it("overrides the proactive authentication that a flow's job turns on", async () => {
  const host = 'https://gitlab.example.com';
  const job = { GIT_CONFIG_KEY_0: `http.${host}.proactiveAuth`, GIT_CONFIG_VALUE_0: 'basic' };
  process.env.GIT_CONFIG_COUNT = '1';
  const env = { ...job, ...remoteEnv({ host, token: 'token', timeoutMs: 1000 }) };
  delete process.env.GIT_CONFIG_COUNT;

  const { stdout } = await runProgram('git', ['config', '--get-urlmatch', 'http.proactiveAuth', `${host}/a/b.git`], {
    env,
  });
  expect(stdout.toString()).toBe('none\n');
});
