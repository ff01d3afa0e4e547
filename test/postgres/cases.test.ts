import { afterAll, beforeAll } from 'vitest';
import { withScratchDatabase } from '../../src/verifiers/migrations/database/scratch.ts';
import { hold, testCases } from '../verifiers/migrations/bench.ts';
import { startPostgres } from './server.ts';

let server: Awaited<ReturnType<typeof startPostgres>>;
let held: Awaited<ReturnType<typeof hold>>;
beforeAll(async () => {
  server = await startPostgres();
  held = await hold((work) => withScratchDatabase({ url: server.url, timeoutSeconds: 60 }, work));
});
afterAll(async () => {
  await held.close();
  await server.stop();
});

testCases(() => held.database);
