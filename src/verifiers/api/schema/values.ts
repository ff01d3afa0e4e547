import { without } from '../../../core/model/without.ts';
import { type Change, change, narrowed, shown, widened } from '../change.ts';
import { canonical, keyword, type Variant } from '../openapi/variants.ts';
import { matchesAllOf } from './patterns.ts';
import type { SchemaScope } from './step.ts';

/** Each format's values are all values of those listed for it. The empty name is no format. */
const WIDER_FORMATS: Record<string, string[]> = {
  int8: ['int16', 'int32', 'int64', 'float', 'double'],
  int16: ['int32', 'int64', 'float', 'double'],
  int32: ['int64', 'double'],
  uint8: ['int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'],
  uint16: ['int32', 'uint32', 'int64', 'uint64'],
  uint32: ['int64', 'uint64'],
  float: ['double'],
  uri: ['uri-reference', 'iri', 'iri-reference'],
  url: ['uri', 'uri-reference', 'iri', 'iri-reference'],
  'uri-reference': ['iri-reference'],
  iri: ['iri-reference'],
  email: ['idn-email'],
  hostname: ['idn-hostname'],
};
/** What a number with no format is taken to be anyway. */
const WIDEST_FORMATS = ['int64', 'double'];

export function compareValues(base: Variant, head: Variant, scope: SchemaScope): Change[] {
  return [compareEnums, compareOpenEnums, compareFormats, comparePatterns].flatMap((rule) => rule(base, head, scope));
}

function compareEnums(base: Variant, head: Variant, { direction, textual, at }: SchemaScope): Change[] {
  if (!base.values && !head.values) return [];
  const place = [head, base].flatMap(({ parts }) => [...keyword(parts, 'enum'), ...keyword(parts, 'const')])[0] ?? at;
  const spelled = ({ values = new Set() }: Variant): string[] =>
    [...values].map((json) => (textual && base.type !== head.type ? json.replace(/^"(.*)"$/, '$1') : json));
  const [before, after] = [spelled(base), spelled(head)];
  if (!base.values) return [narrowed(direction, `values are now limited to ${shown(after)}`, place)];
  if (!head.values) return [widened(direction, `values are no longer limited to ${shown(before)}`, place)];

  const [lost, gained] = [without(before, after), without(after, before)];
  const isOpen = keyword(base.parts, 'x-ms-enum').some((options) => options.read('modelAsString') === true);
  return [
    ...(lost.length > 0 ? [narrowed(direction, `enum lost ${shown(lost)}`, place)] : []),
    ...(gained.length > 0 ? [widened(isOpen ? 'request' : direction, `enum gained ${shown(gained)}`, place)] : []),
  ];
}

/** Clients were told to expect more values of these. */
function compareOpenEnums(base: Variant, head: Variant, { direction }: SchemaScope): Change[] {
  const [before, after] = [base, head].map(({ parts }) => keyword(parts, 'x-extensible-enum')[0]);
  if (!before || !after) return [];
  const [old = [], now = []] = [before, after].map((list) =>
    list.items().map((item) => canonical(item.read('value') ?? item.value)),
  );
  const [lost, gained] = [without(old, now), without(now, old)];
  return [
    ...(lost.length > 0 ? [narrowed(direction, `extensible enum lost ${shown(lost)}`, after)] : []),
    ...(gained.length > 0 ? [change('additive', `extensible enum gained ${shown(gained)}`, after)] : []),
  ];
}

function formatOf({ parts }: Variant): string {
  const has = (key: string, value: string): boolean => parts.some((part) => part.read(key) === value);
  if (has('type', 'file') || has('contentMediaType', 'application/octet-stream')) return 'binary';
  if (has('contentEncoding', 'base64') || has('format', 'base64')) return 'byte';
  const keys = ['format', 'contentEncoding', 'contentMediaType'];
  const formats = keys.flatMap((key) => keyword(parts, key).map(({ value }) => String(value)));
  // `password` only tells a form to hide the text.
  return without(formats, ['password']).join(' ');
}

function compareFormats(base: Variant, head: Variant, { direction, at }: SchemaScope): Change[] {
  const [before, after] = [formatOf(base), formatOf(head)];
  if (before === after) return [];
  const reason = `format changed from ${before || 'none'} to ${after || 'none'}`;
  const place = keyword([...head.parts, ...base.parts], 'format')[0] ?? at;
  const [sent, read] = direction === 'request' ? [before, after] : [after, before];
  const sender = direction === 'request' ? base : head;
  const fits =
    read === '' ||
    (Object.hasOwn(WIDER_FORMATS, sent) && WIDER_FORMATS[sent]?.includes(read)) ||
    (WIDEST_FORMATS.includes(read) && (sent === '' || (sender.type === 'integer' && read === 'double')));
  return [change(fits ? 'additive' : 'breaking', reason, place)];
}

function comparePatterns(base: Variant, head: Variant, { direction, at }: SchemaScope): Change[] {
  const [before = [], after = []] = [base, head].map(({ parts }) =>
    keyword(parts, 'pattern').map(({ value }) => String(value)),
  );
  if (without(before, after).length + without(after, before).length === 0) return [];
  const reason = `pattern changed from ${shown(before) || 'none'} to ${shown(after) || 'none'}`;
  const place = keyword([...head.parts, ...base.parts], 'pattern')[0] ?? at;
  const [sent, read] = direction === 'request' ? [before, after] : [after, before];
  const sender = direction === 'request' ? base : head;
  const fits = matchesAllOf([...sent, ...lengthPattern(sender)], read, sender.values);
  if (fits === undefined && sent.length === 0) return [change('breaking', reason, place)];
  if (fits === undefined) return [change('unsure', `${reason}, and the two cannot be compared`, place)];
  if (fits !== true) return [change('breaking', `${reason}, and only one allows ${shown([fits.example])}`, place)];
  return [change(matchesAllOf(read, sent) === true ? 'cosmetic' : 'additive', reason, place)];
}

function lengthPattern({ parts }: Variant): string[] {
  const [least = 0, most = ''] = ['minLength', 'maxLength'].map((key) => keyword(parts, key)[0]?.value);
  return least || most ? [`^.{${least},${Number(most) > 300 ? '' : most}}$`] : [];
}
