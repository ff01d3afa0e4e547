import type { VNode } from 'preact';
import { LEVELS, type Level } from '../../../core/model/level.ts';
import { count, listOf } from '../../../core/model/words.ts';
import { Card } from '../../../core/render/page/parts.tsx';
import { boundPercent, levelName, numeral } from '../../../core/render/page/words.ts';
import type { AgentView, TrackView } from '../view/agents.ts';
import { agentPage, listAddress } from './paging.ts';
import { LevelTag } from './parts.tsx';

const MAX_ROWS = 150;
const MAX_DOTS = 6;

const MEANINGS: Record<Level, string> = {
  assisted: 'A person approves each exact commit.',
  supervised: 'A person approves the outcome once.',
  hands_off: 'Small, tested changes merge alone.',
};

/** As many as keep the first page light, and all that may merge alone. They come first. */
export function shownAgents(agents: readonly AgentView[]): AgentView[] {
  let rows = 0;
  return agents.filter(({ tracks }, index) => {
    rows += tracks.length + 2;
    return index === 0 || rows <= MAX_ROWS || tracks.some(({ level }) => level === 'hands_off');
  });
}

interface AgentsProps {
  title: string;
  agents: readonly AgentView[];
  /** Those that are only named. */
  others?: readonly AgentView[];
}

export function Agents({ title, agents, others = [] }: AgentsProps): VNode {
  const hasRecord = agents.some(({ tracks }) => tracks.length > 0);
  return (
    <Card id="agents" title={title}>
      {agents.length === 0 ? (
        <p class="empty">
          The policy lists no agents, so every merge request with claims needs a person. Add them under{' '}
          <code>agents</code> in <code>.permit/policy.yml</code>.
        </p>
      ) : (
        <table class="levels" aria-labelledby="agents-title">
          <thead class={hasRecord ? undefined : 'unseen'}>
            <tr>
              <th scope="col">Category</th>
              <th scope="col">Level</th>
              <th scope="col">Failure rate, 95% bound</th>
              <th scope="col">Progress</th>
              <th scope="col">Ceiling</th>
            </tr>
          </thead>
          {agents.map((agent) => (
            <Agent key={agent.name} agent={agent} showsCeilings={!hasRecord && agent === agents[0]} />
          ))}
        </table>
      )}
      {others.length > 0 && (
        <p class="note">
          Also, and hands-off nowhere:
          {others.map(({ name }, index) => [
            index > 0 ? ', ' : ' ',
            <a key={name} href={agentPage(name)}>
              {name}
            </a>,
          ])}
        </p>
      )}
      <dl class="legend">
        {LEVELS.map((level) => (
          <div key={level}>
            <dt>
              <LevelTag level={level} />
            </dt>
            <dd>{MEANINGS[level]}</dd>
          </div>
        ))}
      </dl>
      {hasRecord && (
        <p class="note">
          A failure is a false claim, a revert, a broken branch or a rejected spot check. The 95% bound is the highest
          failure rate that the agent's whole record in a category leaves plausible: three clean merges show only that
          it is below 63.2%.
        </p>
      )}
    </Card>
  );
}

function Agent({ agent, showsCeilings }: { agent: AgentView; showsCeilings: boolean }): VNode {
  const { name, listed, merges, tracks, untried } = agent;
  const other = tracks.length > 0 ? 'other ' : '';
  return (
    <tbody>
      <tr class="agent">
        <th scope="rowgroup" colSpan={5}>
          <a href={agentPage(name)}>{name}</a>{' '}
          <small>
            <a href={listAddress({ agent: name, mark: 'merged' })}>{count(merges, 'merge')}</a>
            {!listed && ' · no longer in the policy'}
          </small>
        </th>
      </tr>
      {tracks.map((track) => (
        <Track key={track.category} track={track} />
      ))}
      {untried.length > 0 && (
        <tr class="untried">
          <td colSpan={5}>
            <details open={showsCeilings}>
              <summary>
                Assisted in {count(untried.length, `${other}category`, `${other}categories`)}, with no record yet
              </summary>
              {LEVELS.toReversed().map((level) => {
                const names = untried.filter(({ ceiling }) => ceiling === level).map(({ category }) => category);
                return names.length === 0 ? null : (
                  <p key={level}>
                    <b>Ceiling {levelName(level).toLowerCase()}:</b> {listOf(names, 30)}
                  </p>
                );
              })}
            </details>
          </td>
        </tr>
      )}
    </tbody>
  );
}

function Track({ track }: { track: TrackView }): VNode {
  return (
    <tr class="track">
      <th scope="row">{track.category}</th>
      <td>
        <LevelTag level={track.level} />
      </td>
      <td data-label="Failure rate, 95% bound">
        <Bound {...track} />
      </td>
      <td data-label="Progress">
        <Progress {...track} />
      </td>
      <td data-label="Ceiling" class="muted">
        {levelName(track.ceiling)}
      </td>
    </tr>
  );
}

function Progress({ progress, level, earned }: TrackView): VNode {
  if (!progress)
    return <span class="muted">{earned === level ? 'At ceiling' : `Earned ${levelName(earned).toLowerCase()}`}</span>;
  const { cleanMerges, needed } = progress;
  return (
    <span>
      {needed <= MAX_DOTS && (
        <span class="dots">
          {[...Array(needed).keys()].map((merge) => (
            <i key={merge} class={merge < cleanMerges ? 'on' : undefined} />
          ))}
        </span>
      )}
      {cleanMerges} of {needed}
      <span class="unseen"> clean merges to the next level</span>
    </span>
  );
}

function Bound({ agent, category, bound, runs, failures }: TrackView): VNode {
  if (bound === undefined) return <span class="muted">Unknown: no clean merge yet</span>;
  return (
    <span class="bound">
      <b>{failures === runs ? 'up to 100%' : `below ${boundPercent(bound)}`}</b>{' '}
      <small>
        <a href={listAddress({ agent, category, mark: 'failed' })}>{numeral(failures)}</a> of{' '}
        <a href={listAddress({ agent, category, mark: 'counted' })}>{numeral(runs)}</a> failed
      </small>
    </span>
  );
}
