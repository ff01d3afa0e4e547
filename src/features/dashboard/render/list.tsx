import type { VNode } from 'preact';
import { clip } from '../../../core/model/words.ts';
import { Time, WebLink } from '../../../core/render/page/parts.tsx';
import { numeral } from '../../../core/render/page/words.ts';
import type { RequestRow, RowFilter } from '../view/rows.ts';
import { byline, MARK_LABELS, STATE_LABELS, StateTags, Title } from './parts.tsx';

export interface ListProps<T extends RequestRow> {
  rows: readonly T[];
  /** Where its claims and evidence are, if on this site. */
  hrefOf(row: T): string | undefined;
}

/** Each row lists its `name=value` pairs, and is shown when it has every pair of the address's query. */
export const FILTER_SCRIPT = `
const form = document.querySelector('.filters');
const selects = [...form.elements];
const rows = [...document.querySelectorAll('.listed > li')];
function show() {
  const chosen = selects.filter((select) => select.value).map(({ name, value }) => [name, value]);
  const pairs = chosen.map((pair) => String(new URLSearchParams([pair])));
  for (const row of rows) row.hidden = !pairs.every((pair) => row.dataset.is.split('&').includes(pair));
  document.querySelector('#shown').textContent = rows.filter((row) => !row.hidden).length.toLocaleString('en');
  return pairs.join('&');
}
for (const select of selects) {
  const value = new URLSearchParams(location.search).get(select.name) ?? '';
  if (![...select.options].some((option) => option.value === value)) select.add(new Option(value, value));
  select.value = value;
}
form.addEventListener('change', () => history.replaceState(null, '', '?' + show()));
form.hidden = false;
show();
`;

export function FilteredList<T extends RequestRow>(props: ListProps<T>): VNode {
  const { rows } = props;
  const named = (names: (string | undefined)[]): [string, string][] =>
    [...new Set(names)]
      .flatMap((name) => name ?? [])
      .sort()
      .map((name) => [name, clip(name, 80)]);
  const labelled = (labels: Record<string, [unknown, string]>): [string, string][] =>
    Object.entries(labels).map(([value, [, label]]) => [value, label]);
  const projects = named(rows.map(({ project }) => project));
  return (
    <>
      <div class="heading">
        <h1>Merge requests</h1>
        <p role="status">
          <span id="shown">{numeral(rows.length)}</span> of {numeral(rows.length)}, the most recently active first.
        </p>
      </div>
      <noscript>
        <p class="notice warn">Filters need JavaScript, so this list shows every merge request.</p>
      </noscript>
      <div class="card">
        <form class="filters" aria-label="Filters" hidden>
          <Choice name="agent" label="Agent" options={named(rows.map(({ agent }) => agent))} />
          <Choice name="category" label="Category" options={named(rows.flatMap(({ categories }) => categories))} />
          {projects.length > 0 && <Choice name="project" label="Project" options={projects} />}
          <Choice name="outcome" label="Outcome" options={labelled(STATE_LABELS)} />
          <Choice name="mark" label="And" options={labelled(MARK_LABELS)} />
        </form>
        <Rows {...props} />
      </div>
    </>
  );
}

function Choice({
  name,
  label,
  options,
}: {
  name: keyof RowFilter;
  label: string;
  options: [string, string][];
}): VNode {
  return (
    <label>
      {label}
      <select name={name}>
        <option value="">Any</option>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Past this many rows, the browser lays out only those in view. */
const LONG_LIST = 500;

export function Rows<T extends RequestRow>({ rows, hrefOf }: ListProps<T>): VNode {
  return (
    <ul class={rows.length > LONG_LIST ? 'rows listed long' : 'rows listed'}>
      {rows.map((row) => {
        const [href, title] = [hrefOf(row), <Title key="title" request={row} />];
        return (
          <li key={`${row.project}!${row.mr}`} data-is={pairsOf(row)}>
            <div>
              <p class="title">{href ? <a href={href}>{title}</a> : <WebLink url={row.url}>{title}</WebLink>}</p>
              <p class="meta">
                {row.project && `${row.project} · `}
                {byline(row)} · <Time at={row.since} />
              </p>
            </div>
            <StateTags request={row} />
          </li>
        );
      })}
    </ul>
  );
}

function pairsOf({ agent, categories, project, state, marks }: RequestRow): string {
  const pairs = new URLSearchParams({ outcome: state });
  if (agent) pairs.append('agent', agent);
  if (project) pairs.append('project', project);
  for (const category of categories) pairs.append('category', category);
  for (const mark of marks) pairs.append('mark', mark);
  return String(pairs);
}
