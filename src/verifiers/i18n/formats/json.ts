import { type Entries, plainMessage } from './catalog.ts';
import { type JsonLeaf, jsonLeaves } from './json-leaves.ts';

/** Browser extensions and FormatJS wrap each text in an object, beside notes for the translator. */
const TEXT_FIELDS = ['message', 'defaultMessage', 'string'];
const NOTE_FIELDS = ['description', 'placeholders', 'context', 'developer_comment', 'id'];

/** Flat or nested JSON. Plural suffixes stay in the keys: only the source catalog can tell them from names. */
export function readJson(text: string): Entries {
  const all = jsonLeaves(text);
  const leaves = all.filter(({ path }) => !path[0]?.startsWith('@') && path[0] !== '$schema');
  return {
    messages: unwrap(leaves).map(({ path, value, line }) =>
      plainMessage(path.length === 1 ? (path[0] ?? '') : path.join('.'), value ?? '', line),
    ),
  };
}

function unwrap(leaves: JsonLeaf[]): JsonLeaf[] {
  if (leaves[0]?.path[0] === '0') return fromList(leaves) ?? leaves;
  const isText = ({ path }: JsonLeaf): boolean => path.length === 2 && TEXT_FIELDS.includes(path[1] ?? '');
  if (!leaves.every((leaf) => isText(leaf) || NOTE_FIELDS.includes(leaf.path[1] ?? ''))) return leaves;
  const texts = leaves.filter(isText);
  return texts.length > 0 ? texts.map((leaf) => ({ ...leaf, path: leaf.path.slice(0, 1) })) : leaves;
}

/** A list of `{id, translation}`, as go-i18n writes it. Positions differ between locales; ids do not. */
function fromList(leaves: JsonLeaf[]): JsonLeaf[] | undefined {
  const ids = new Map(leaves.filter(({ path }) => path[1] === 'id').map(({ path, value }) => [path[0], value]));
  if (ids.size === 0) return undefined;
  return leaves
    .filter(({ path }) => ['translation', ...TEXT_FIELDS].includes(path[1] ?? ''))
    .map((leaf) => ({ ...leaf, path: [ids.get(leaf.path[0]) ?? '', ...leaf.path.slice(2)] }));
}
