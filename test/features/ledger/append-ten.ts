// One of the competing writers of writer.test.ts.
import { openLedgerWriter } from '../../../src/io/ledger/writer.ts';
import { bareRepo, entries, PROJECT, testKey } from '../../kit/ledger.ts';

const [remote, first] = process.argv.slice(2);
const writer = await openLedgerWriter({ repo: bareRepo(), remote: remote!, project: PROJECT, ...testKey() });
for (let index = 0; index < 10; index++) await writer.append(entries.verification(Number(first) + index));
