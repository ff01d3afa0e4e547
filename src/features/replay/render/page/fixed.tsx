import type { VNode } from 'preact';
import { clip, shortSha } from '../../../../core/model/words.ts';
import { Badge, Card, LeftOut, WebLink } from '../../../../core/render/page/parts.tsx';
import { numeral } from '../../../../core/render/page/words.ts';
import type { ReplayedChange, ReplayReport } from '../../model.ts';
import { changeName, wouldMergeAlone } from '../summary.ts';

const FIRST_SHOWN = 8;
const MAX_LISTED = 300;

type ByCommit = ReadonlyMap<string, ReplayedChange>;

export function LaterFixed({ changes, outcomes }: ReplayReport): VNode {
  const byCommit = new Map(changes.map((change) => [change.commit, change]));
  const fixed = changes
    .filter(({ agent, fixedBy, revertedBy }) => agent !== undefined && (fixedBy || revertedBy))
    .reverse();
  const [alone, reviewed] = [fixed.filter(wouldMergeAlone), fixed.filter((change) => !wouldMergeAlone(change))];
  return (
    <Card id="fixed" title={outcomes ? 'Later fixed or reverted' : 'Later reverted'} aside="Newest first">
      <h3>{numeral(alone.length)} would have merged alone</h3>
      <Changes changes={alone} shown={FIRST_SHOWN} byCommit={byCommit} />
      <h3>{numeral(reviewed.length)} would have gone to a person</h3>
      <Changes changes={reviewed} shown={0} byCommit={byCommit} />
    </Card>
  );
}

function Changes({
  changes,
  shown,
  byCommit,
}: {
  changes: ReplayedChange[];
  shown: number;
  byCommit: ByCommit;
}): VNode {
  const rows = (from: number, to: number): VNode => (
    <ul class="rows">
      {changes.slice(from, to).map((change) => (
        <Row key={change.commit} change={change} byCommit={byCommit} />
      ))}
    </ul>
  );
  return (
    <div>
      {rows(0, shown)}
      {changes.length > shown && (
        <details class="more">
          <summary>{shown > 0 ? 'Show the rest' : 'Show them'}</summary>
          {rows(shown, MAX_LISTED)}
          <LeftOut total={changes.length} shown={MAX_LISTED}>
            <code>--json</code> has them all.
          </LeftOut>
        </details>
      )}
    </div>
  );
}

function Row({ change, byCommit }: { change: ReplayedChange; byCommit: ByCommit }): VNode {
  const { title, url, agent, mergedAt, revertedBy, fixedBy } = change;
  const commit = revertedBy ?? fixedBy ?? '';
  const fix = byCommit.get(commit);
  return (
    <li>
      <p class="spread">
        <span class="title">
          <WebLink url={url}>{clip(title, 120)}</WebLink>
        </span>
        {revertedBy && <Badge tone="bad">Reverted</Badge>}
      </p>
      <p class="meta">
        {changeName(change)} · {agent} · {mergedAt.slice(0, 10)}
      </p>
      <p class="meta">
        {revertedBy ? 'Reverted' : 'Fixed'} by{' '}
        <WebLink url={fix?.url}>{fix ? `${changeName(fix)}: ${clip(fix.title, 120)}` : shortSha(commit)}</WebLink>
      </p>
    </li>
  );
}
