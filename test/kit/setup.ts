import { devNull } from 'node:os';

// Tests must not depend on the developer's git settings, token or CI job, nor reach out through a proxy.
for (const name of Object.keys(process.env)) {
  if (/^(GIT_|GITLAB_|CI_|PERMIT_|DUO_)|^(FORCE_COLOR|NO_COLOR)$/.test(name)) delete process.env[name];
}
// Nothing here has to survive a power cut.
process.env.GIT_TEST_FSYNC = '0';
Object.assign(process.env, { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1', NO_PROXY: '127.0.0.1,localhost' });
