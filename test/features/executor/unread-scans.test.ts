import { expect, it } from 'vitest';
import { verifyRequest } from '../../../src/features/verify/request.ts';
import { testJob } from '../../kit/scenario.ts';
import { sharedWorld } from './shared-world.ts';

const CLEAN = JSON.stringify({ version: '15.0.7', scan: { type: 'secret_detection' }, vulnerabilities: [] });
const reporting = (text) => ({ reports: { secret_detection: text }, paths: { 'gl.json': text } });
const secrets = (more = {}) => ({ name: 'secret_detection', allowFailure: true, ...more });
const BROKEN = { name: 'container_scanning', allowFailure: true, status: 'failed' };
const world = sharedWorld({ earned: 'hands_off', baseJobs: [testJob(), secrets(reporting(CLEAN)), BROKEN] });

it.each<[string, string, any[]]>([
  ['hands_off', 'is clean, beside one that is as broken as on the base', [secrets(reporting(CLEAN)), BROKEN]],
  ['hands_off', 'is never written, and its job passes', [{ name: 'sast' }]],
  ['scan_unread', 'is cut short', [secrets(reporting(CLEAN.slice(0, -9)))]],
  ['scan_unread', 'is not written, as it is on the base', [secrets({ status: 'failed' })]],
  ['scan_unread', 'is not written by a job that newly fails', [{ ...BROKEN, name: 'sast' }]],
])("says %s when a scanner's report %s", async (code, _, scanners) => {
  const mr = await world.openMr({ files: { 'docs/keys.md': '# Keys\n' }, claims: ['docs_only'] });
  await mr.runPipeline({ jobs: [testJob(), ...scanners] });
  const { reasons } = await verifyRequest(mr.url, { env: world.executorEnv });
  expect(reasons).toMatchObject([{ code }]);
});
