// A user's program. The test copies it into a project that has only the installed package, compiles it and runs it.
import * as permit from 'permit-gate';

const { repo, ledger } = JSON.parse(process.argv[2] ?? '') as { repo: string; ledger: permit.LedgerOptions };

const verification: permit.Verification = await permit.verify({ repo, claims: '## Claims\n- docs_only' });
const claims: permit.ClaimVerdict[] = verification.claims.map(({ verdict }) => verdict);

const progress: permit.Progress[] = [];
const flaky = { repo, command: 'sh cart.sh', residualRate: 0.2 };
const results = [
  await permit.verifyApi({ repo }),
  await permit.verifyApi({ baseFile: `${repo}/cart.sh`, headFile: `${repo}/openapi.yml` }),
  await permit.verifyI18n({ repo }),
  await permit.verifyUpgrade({ repo }),
  await permit.verifyFlaky(flaky, { onProgress: (step) => progress.push(step) }),
  await permit.verifyPerf({ repo, command: 'cat cost.txt', metric: 'output', runs: 8 }),
];
const outcomes: permit.Outcome[] = results.map(({ verdict }) => verdict.outcome);

const { records } = await permit.readLedger({ ...ledger, limit: 2 });
const merged: number[] = records.flatMap((record) => (record.type === 'merge' ? record.body.mr : []));
const { rows } = await permit.levels(ledger);
const level: permit.Level | undefined = rows.find(({ category }) => category === 'backend')?.level;
const { checked } = await permit.auditLedger(ledger);

const codeOf = (error: unknown): permit.ErrorCode | false => error instanceof permit.PermitError && error.code;
const errors = [
  await permit.verify({ repo, base: 'no-such-branch' }).catch(codeOf),
  await permit.verifyMergeRequest('no address').catch(codeOf),
  await permit.verifyFlaky(flaky, { signal: AbortSignal.abort() }).catch(codeOf),
];

const exported = Object.keys(permit);
console.log(
  JSON.stringify({ exported, claims, outcomes, progressed: progress.length > 0, merged, level, checked, errors }),
);

/** Never called. Each line would compile if a type had decayed to `any`. */
export function mistakes(record: permit.LedgerRecord<'freeze'>): unknown[] {
  return [
    // @ts-expect-error
    verification.decision === 'approved',
    // @ts-expect-error
    results[0]?.verdict.outcome === 'pass',
    // @ts-expect-error
    record.body.mr,
    // @ts-expect-error
    permit.verifyApi({ baseFile: 'one file alone' }),
  ];
}
