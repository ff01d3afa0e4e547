import { execFileSync, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { emptyChain, seal } from '../../src/core/ledger/chain.ts';
import { loadSigner, type Signer } from '../../src/core/ledger/keys.ts';
import { LEDGER_REF } from '../../src/core/ledger/layout.ts';
import type { BodyOf, Entry, LedgerRecord } from '../../src/core/model/record.ts';
import { tempDir } from './repo.ts';

export const PROJECT = 42;

/** The same key for the same name, so that a test needs to store none. */
export function testKey(name = 'executor') {
  const privateKey = `permit-signing-key:${hash('sha256', name, 'base64url')}`;
  const signer = loadSigner(privateKey);
  return { privateKey, publicKey: signer.publicKey, signer, keys: [{ publicKey: signer.publicKey }] };
}

export function bareRepo() {
  const gitDir = tempDir();
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: gitDir, encoding: 'utf8', stdio: 'pipe' }).trim();
  git('init', '--bare', '--initial-branch=main', '--template=');
  return { gitDir, git, tip: () => git('rev-parse', LEDGER_REF) };
}

export const fakeSha = (name: string | number) => hash('sha1', String(name));
export const timeOf = (seq: number) => new Date(Date.UTC(2026, 0, 1) + seq * 60_000).toISOString();

const MAINTAINER = { id: 7, username: 'maintainer' };
const subject = (mr: number) => ({ mr, head: fakeSha(mr), target: 'main', claimsHash: hash('sha256', 'tests_pass') });
const request = (mr: number) => ({
  title: `Change ${mr}`,
  url: `https://gitlab.example.com/shop/-/merge_requests/${mr}`,
});
const grade = {
  agent: 'coder',
  level: 'assisted',
  categories: [{ name: 'backend', ceiling: 'hands_off' }],
  clean: true,
  promoteAfter: 3,
};
const claim = (verdict: string) => ({
  claim: 'tests_pass',
  verdict,
  reason: verdict === 'verified' ? '212 tests ran and none failed' : '1 of 212 tests failed',
  evidence: [{ message: 'job test', url: 'https://gitlab.example.com/shop/-/jobs/1' }],
});

function maker<T extends Entry['type']>(type: T, defaults: (mr: number) => object) {
  return (mr = 1, body: Partial<BodyOf<T>> = {}) => ({ type, body: { ...defaults(mr), ...body } }) as Entry<T>;
}
const verified = (mr: number) => ({
  ...subject(mr),
  ...request(mr),
  base: fakeSha('base'),
  agent: 'coder',
  categories: ['backend'],
  level: 'assisted',
  decision: 'ready',
  reasons: [],
  claims: [claim('verified')],
  guards: [],
  clean: true,
});
const order = { by: MAINTAINER, reason: 'Asked for' };
const site = { environment: 'production', url: 'https://shop.example.com' };

/** Valid entries about agent `coder` in `backend`: each takes a merge request number and fields to override. */
export const entries = {
  verification: maker('verification', verified),
  contradiction: maker('verification', (mr) => ({
    ...verified(mr),
    claims: [claim('contradicted')],
    decision: 'blocked',
    clean: false,
    demotes: 'everywhere',
  })),
  approval: maker('approval', (mr) => ({ ...subject(mr), via: 'gitlab', approver: MAINTAINER, at: timeOf(mr) })),
  intent: maker('merge_intent', (mr) => ({ ...subject(mr), ...grade, verification: 0, approvals: [] })),
  abandoned: maker('merge_abandoned', (mr) => ({ mr, intent: 0, reason: 'The head moved' })),
  merge: maker('merge', (mr) => ({
    ...subject(mr),
    ...grade,
    ...request(mr),
    commit: fakeSha(`merge ${mr}`),
    by: 'executor',
    openedAt: timeOf(mr),
    mergedAt: timeOf(mr + 1),
    verification: 0,
    approvals: [],
  })),
  revert: maker('revert', (mr) => ({
    mr,
    merge: 0,
    commit: fakeSha(`revert ${mr}`),
    agent: 'coder',
    categories: ['backend'],
  })),
  revoke: maker('revoke', () => ({ ...order, agent: 'coder' })),
  pardon: maker('pardon', () => ({ ...order, withdraws: [] })),
  freeze: maker('freeze', () => ({ ...order, lifted: false })),
  inboxLost: maker('inbox_lost', (mr) => ({ mr, inbox: fakeSha(`inbox ${mr}`), branch: `permit/inbox/${mr}` })),
  deployment: maker('deployment', (mr) => ({ ...site, commit: fakeSha(`merge ${mr}`), merges: [] })),
  incident: maker('incident', (mr) => ({ ...site, since: timeOf(mr), seen: 'HTTP 502' })),
  recovery: maker('recovery', () => ({ environment: site.environment, incident: 0 })),
};

/** Numbered but not signed, for tests of what reads trusted records. */
export function asRecords(list: readonly Entry[]) {
  const envelope = { v: 1, project: PROJECT, critical: true, prev: null, parents: [], keyId: '', sig: '' };
  return list.map((entry, seq) => ({ ...envelope, seq, time: timeOf(seq), ...entry }) as LedgerRecord);
}

/** A busy project: five agents, four records for each merge, and a false claim now and then. */
export function* busyHistory(length: number): Generator<Entry> {
  for (let seq = 0; seq < length; seq++) {
    const mr = (seq >> 2) + 1;
    const [agent, name] = [`agent-${mr % 5}`, ['backend', 'frontend', 'docs'][mr % 3]!];
    const graded = { agent, categories: [{ name, ceiling: 'hands_off' as const }], verification: seq - (seq % 4) };
    const verify = mr % 97 === 0 ? entries.contradiction : entries.verification;
    if (seq % 4 === 0) yield verify(mr, { agent, categories: [name] });
    else if (seq % 4 === 1) yield entries.approval(mr);
    else yield (seq % 4 === 2 ? entries.intent : entries.merge)(mr, graded);
  }
}

export interface BuildOptions {
  /** A repository with no ledger yet. Default: a new bare one. */
  gitDir?: string;
  project?: number;
  signer?: Signer | ((seq: number) => Signer);
  time?: (seq: number) => string;
}

/** Writes a signed ledger with one git process. Each record signs its parent commit, so commit ids are worked out here. */
export async function buildLedger(list: Iterable<Entry>, options: BuildOptions = {}) {
  const { gitDir = bareRepo().gitDir, project = PROJECT, signer = testKey().signer, time = timeOf } = options;
  const importer = spawn('git', ['fast-import', '--quiet'], { cwd: gitDir, stdio: ['pipe', 'inherit', 'inherit'] });
  const chain = emptyChain();
  const trees = new Map<string, Map<string, Buffer>>();
  const commits: string[] = [];
  for (const entry of list) {
    const seq = commits.length;
    const parents = commits.slice(-1);
    const sealing = { project, parents, time: time(seq), signer: typeof signer === 'function' ? signer(seq) : signer };
    const { record, hash, tail, files, message } = seal(chain, entry, sealing);
    chain.records.push(record);
    Object.assign(chain, { hash, tail });

    const path = Object.keys(files)[0]!;
    const who = `Permit Gate <permit-gate@noreply.invalid> ${Math.floor(Date.parse(record.time) / 1000)} +0000`;
    const header = [`tree ${treeWith(trees, path, tail)}`, ...parents.map((id) => `parent ${id}`)].join('\n');
    commits.push(objectId('commit', Buffer.from(`${header}\nauthor ${who}\ncommitter ${who}\n\n${message}`)));
    importer.stdin.write(`commit ${LEDGER_REF}\ncommitter ${who}\ndata ${message.length}\n${message}`);
    importer.stdin.write(`M 100644 inline ${path}\ndata ${tail.length}\n`);
    if (!importer.stdin.write(tail)) await once(importer.stdin, 'drain');
  }
  importer.stdin.end();
  const [code] = await once(importer, 'exit');
  if (code !== 0) throw new Error('git fast-import failed');
  return { gitDir, commits, tip: commits.at(-1), records: chain.records as LedgerRecord[] };
}

export function objectId(type: string, content: Buffer) {
  return hash('sha1', Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]));
}

/** Segments arrive in the order in which git sorts them. */
function treeWith(trees: Map<string, Map<string, Buffer>>, path: string, content: Buffer) {
  const names = path.split('/');
  let [mode, id] = ['100644', objectId('blob', content)];
  while (names.length > 0) {
    const [name, folder] = [names.pop()!, names.join('/')];
    const tree = trees.get(folder) ?? new Map<string, Buffer>();
    trees.set(folder, tree.set(name, Buffer.concat([Buffer.from(`${mode} ${name}\0`), Buffer.from(id, 'hex')])));
    [mode, id] = ['40000', objectId('tree', Buffer.concat([...tree.values()]))];
  }
  return id;
}

/** A policy file that lists agent `coder` and trusts the default test key. */
export function policyFile(more: object = {}) {
  const policy = { agents: { coder: { accounts: ['coder-bot'] } }, trust: { keys: testKey().keys }, ...more };
  return join(tempDir({ 'policy.json': JSON.stringify(policy) }), 'policy.json');
}
