import { LEDGER_REF, segmentPath } from '../../../src/core/ledger/layout.ts';
import type { Entry } from '../../../src/core/model/record.ts';
import { commitFiles, type NewCommit } from '../../../src/io/git/commit-files.ts';
import { type ReadOptions, readLedgerAt } from '../../../src/io/ledger/store.ts';
import { openLedgerWriter, type WriterOptions } from '../../../src/io/ledger/writer.ts';
import { type BuildOptions, bareRepo, buildLedger, PROJECT, testKey } from '../../kit/ledger.ts';

/** A remote that holds these entries, with the means to write to it, read it and damage it. */
export async function scene(list: Iterable<Entry> = [], build: BuildOptions = {}) {
  const remote = bareRepo();
  const { commits, records } = await buildLedger(list, { gitDir: remote.gitDir, ...build });
  const { keys, signer } = testKey();
  const options = (more: Partial<WriterOptions> = {}) => ({
    repo: bareRepo(),
    remote: remote.gitDir,
    keys,
    signer,
    project: PROJECT,
    ...more,
  });
  const moveTo = (commit: string) => remote.git('update-ref', LEDGER_REF, commit);
  return {
    remote,
    commits,
    records,
    options,
    moveTo,
    open: (more?: Partial<WriterOptions>) => openLedgerWriter(options(more)),
    read: (more: Partial<ReadOptions> = {}) => readLedgerAt(remote, remote.tip(), { keys, project: PROJECT, ...more }),
    segment: (seq: number) => `${remote.git('show', `${LEDGER_REF}:${segmentPath(seq)}`)}\n`,
    async commit(files: NewCommit['files'], more: Partial<NewCommit> = {}) {
      const commit = await commitFiles(remote, { parent: remote.tip(), files, message: 'Tidy up', ...more });
      moveTo(commit);
      return commit;
    },
  };
}
