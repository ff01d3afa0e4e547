import type { VNode } from 'preact';
import type { LedgerRecord } from '../../../core/model/record.ts';
import { type ClaimResult, type ClaimVerdict, claimLabel, type Pointer } from '../../../core/model/verification.ts';
import { clip, count, listOf, shortSha } from '../../../core/model/words.ts';
import { Badge, LeftOut, Time, type Tone, WebLink } from '../../../core/render/page/parts.tsx';
import { duration, levelName } from '../../../core/render/page/words.ts';
import { diffAddress } from '../../../core/render/spot-link.ts';
import { describeRecord } from '../../ledger/index.ts';
import type { RequestView } from '../view/requests.ts';
import type { RequestState } from '../view/rows.ts';
import { byline, StateTags, Title } from './parts.tsx';

const MAX_FINDINGS = 25;
const MAX_POINTERS = 5;
const MAX_RECORDS = 12;
const MAX_EARLIER = 3;

const VERDICTS: Record<ClaimVerdict, Tone> = {
  verified: 'good',
  contradicted: 'bad',
  stale: 'warn',
  unverifiable: 'quiet',
};

const LEADS: Partial<Record<RequestState, string>> = {
  gone: 'It was closed, or the ledger has no record of its merge. When last verified:',
  pushed: 'Its newest commit is not verified yet. At the one before:',
};

interface Props {
  request: RequestView;
  withdrawn: ReadonlySet<number>;
}

export function RequestCard({ request, withdrawn }: Props): VNode {
  const { mr, url, state, since, verification, merge, contradictions, reasons } = request;
  const { claims = [], guards = [] } = verification?.body ?? {};
  // A claim that was edited away still demoted the agent, so its evidence stays on show.
  const earlier = contradictions.filter((record) => record !== verification && record.body.demotes);
  const findings = [
    ...claims.map((claim) => <Claim key={claimLabel(claim)} claim={claim} url={url} />),
    ...guards.map(({ guard, reason, file, line }) => (
      <Finding
        key={guard}
        tone="warn"
        word="guard"
        name={guard}
        reason={reason}
        evidence={file ? [inDiff({ message: '', file, line }, url)] : []}
      />
    )),
  ];
  return (
    <article class="card request" id={`mr-${mr}`}>
      <header>
        <div>
          <h2>
            <WebLink url={url}>
              <Title request={request} />
            </WebLink>
          </h2>
          <p class="meta">
            {byline(request)} · <Time at={since} />
            {verification && ` · head ${shortSha(verification.body.head)}`} ·{' '}
            <WebLink url={`${url}/diffs`}>Changes</WebLink>
          </p>
        </div>
        <StateTags request={request} />
      </header>
      <p class="outcome">{merge ? mergeStory(request, merge) : leadOf(request)}</p>
      {(!merge || state === 'past_gate') && (
        <ul class="reasons">
          {reasons.map((reason) => (
            <li key={reason}>{clip(reason, 400)}</li>
          ))}
        </ul>
      )}
      {verification && withdrawn.has(verification.seq) && <p class="outcome">This result was since withdrawn.</p>}
      {findings.length > 0 && <ul class="findings">{findings.slice(0, MAX_FINDINGS)}</ul>}
      <LeftOut total={findings.length} shown={MAX_FINDINGS}>
        For all, run <code>permit ledger log --mr {mr} --json</code>.
      </LeftOut>
      {earlier.slice(-MAX_EARLIER).map(({ seq, body }) => (
        <div key={seq}>
          <h3>Earlier, at {shortSha(body.head)}</h3>
          <ul class="findings">
            {body.claims
              .filter(({ verdict }) => verdict === 'contradicted')
              .slice(0, MAX_FINDINGS)
              .map((claim) => (
                <Claim key={claimLabel(claim)} claim={claim} url={url} />
              ))}
          </ul>
        </div>
      ))}
      <Records request={request} withdrawn={withdrawn} />
    </article>
  );
}

function leadOf({ state, unverifiedMerge }: RequestView): string {
  if (!unverifiedMerge) return LEADS[state] ?? 'Why:';
  const { mergedBy, head, unseen } = unverifiedMerge.body;
  const merged = `Merged by ${mergedBy?.username ?? 'a person'} at ${shortSha(head)}`;
  return unseen
    ? `${merged}, between two sweeps:`
    : `${merged}, which was not verified as it merged. When last verified:`;
}

function mergeStory({ records, state, tookMs = 0 }: RequestView, merge: LedgerRecord<'merge'>): string {
  const { level, approvals, by, mergedBy, commit } = merge.body;
  const approvers = records.flatMap(({ type, seq, body }) =>
    type === 'approval' && approvals.includes(seq) ? [body.approver.username] : [],
  );
  const merger = by === 'executor' ? 'the executor' : (mergedBy?.username ?? 'a person');
  const approved = approvers.length > 0 ? `, approved by ${listOf([...new Set(approvers)])}` : '';
  const took = duration(tookMs);
  const past = state === 'past_gate' ? ' The gate had not let it through:' : '';
  return `Merged by ${merger} as ${shortSha(commit)}, ${took} after it was opened${approved}. Its level was ${levelName(level).toLowerCase()}.${past}`;
}

function inDiff(pointer: Pointer, requestUrl: string): Pointer {
  const { url, file } = pointer;
  return url || !file ? pointer : { ...pointer, url: diffAddress(requestUrl, file) };
}

function Claim({ claim, url }: { claim: ClaimResult; url: string }): VNode {
  const { verdict, reason, excuse, evidence } = claim;
  const said = excuse ? `${clip(reason, 400)} (no demotion: ${clip(excuse, 200)})` : reason;
  return (
    <Finding
      tone={VERDICTS[verdict] ?? 'quiet'}
      word={verdict}
      name={claimLabel(claim)}
      reason={said}
      evidence={evidence.map((pointer) => inDiff(pointer, url))}
    />
  );
}

interface FindingProps {
  tone: Tone;
  word: string;
  name: string;
  reason: string;
  evidence: readonly Pointer[];
}

function Finding({ tone, word, name, reason, evidence }: FindingProps): VNode {
  return (
    <li>
      <Badge tone={tone}>{word}</Badge>
      <span>
        <code>{clip(name, 200)}</code>
      </span>
      <div>
        {clip(reason, 620)}
        {evidence.slice(0, MAX_POINTERS).map((pointer) => (
          <p class="meta" key={pointerText(pointer)}>
            <WebLink url={pointer.url}>{pointerText(pointer)}</WebLink>
          </p>
        ))}
        {evidence.length > MAX_POINTERS && <p class="meta">and {evidence.length - MAX_POINTERS} more</p>}
      </div>
    </li>
  );
}

function pointerText({ message, file, line }: Pointer): string {
  const place = file && [clip(file, 200), line].filter(Boolean).join(':');
  return [place, clip(message, 300)].filter(Boolean).join(' – ') || 'evidence';
}

function Records({ request: { mr, records }, withdrawn }: Props): VNode {
  return (
    <details class="more">
      <summary>
        {count(records.length, 'signed record')}
        <span class="unseen"> of !{mr}</span>
      </summary>
      <ul class="records">
        {records.slice(-MAX_RECORDS).map((record) => (
          <li key={record.seq}>
            #{record.seq} · <Time at={record.time} /> · <b>{record.type}</b> {clip(describeRecord(record), 200)}
            {withdrawn.has(record.seq) && ' (withdrawn)'}
          </li>
        ))}
      </ul>
      <LeftOut total={records.length} shown={MAX_RECORDS}>
        For all, run <code>permit ledger log --mr {mr}</code>.
      </LeftOut>
    </details>
  );
}
