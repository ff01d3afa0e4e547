import { type Catalog, type Forms, type Message, PLAIN } from './formats/catalog.ts';

export interface Unit extends Message {
  /** How the plural forms were spelled in keys: i18next's `key_one`, or Rails' `key.one`. */
  folded?: '_' | '.';
}

export interface Alignment {
  /** Every source message, with its translation if there is one. */
  pairs: { source: Unit; target?: Unit }[];
  extra: Unit[];
  repeated: Message[];
}

const SUFFIX = /[_.](?:zero|one|two|few|many|other|plural|\d)$/;
const COUNT = /\{\s*-?\s*(?:count|\.Count)\b|%d/;

export function align(source: Catalog, target: Catalog): Alignment {
  const targets = index(target.messages);
  const sources = index(source.messages).byId;
  const repeated = targets.repeated;
  const plurals = source.format === 'json' || source.format === 'yaml' ? pluralKeys(sources) : undefined;
  const wanted = plurals?.size ? fold(sources, (base, mark) => plurals.get(base) === mark) : sources;
  // A language may need plural forms where the source makes do with one text.
  const belongs = (base: string, _mark: string, key: string): boolean => wanted.has(base) && !wanted.has(key);
  const hasForms = plurals && target.messages.some(({ key }) => SUFFIX.test(key));
  const left = hasForms ? fold(targets.byId, belongs) : targets.byId;

  const pairs: Alignment['pairs'] = [...wanted.values()].map((unit) => ({ source: unit }));
  const claim = (pair: Alignment['pairs'][number], unit?: Unit): void => {
    if (unit && !pair.target && left.delete(idOf(unit))) pair.target = unit;
  };
  if (source.format === 'xliff') {
    // Unit ids drift apart between hand-kept files, and frameworks that allow this look texts up by <source>.
    const originalOf = (unit?: Unit): string | undefined => unit?.original?.[PLAIN];
    for (const pair of pairs) {
      const sameId = left.get(idOf(pair.source));
      if (originalOf(sameId) === originalOf(pair.source)) claim(pair, sameId);
    }
    const byOriginal = new Map([...left.values()].map((unit) => [originalOf(unit), unit]));
    for (const pair of pairs) claim(pair, byOriginal.get(originalOf(pair.source)));
  }
  for (const pair of pairs) claim(pair, left.get(idOf(pair.source)));
  return { pairs, extra: [...left.values()], repeated };
}

export function idOf(message: Message): string {
  return message.id ?? message.key;
}

export function joined(forms: Forms): string {
  const texts = Object.values(forms);
  return texts.length === 1 ? (texts[0] ?? '') : texts.join('\n');
}

export function isBlank(forms: Forms): boolean {
  return Object.values(forms).every((text) => text.trim() === '');
}

/** The text in the source language: a template has no texts of its own, only originals. */
export function sourceForms(message: Message): Forms {
  return message.original && (message.fuzzy || isBlank(message.forms)) ? message.original : message.forms;
}

/** The last of a repeated key wins, as it does at run time. */
function index(messages: readonly Message[]): { byId: Map<string, Unit>; repeated: Message[] } {
  const byId = new Map<string, Unit>();
  const repeated: Message[] = [];
  for (const message of messages) {
    const id = idOf(message);
    const earlier = byId.get(id);
    // Hand-kept XLIFF files reuse an id for another text.
    if (earlier && earlier.original?.[PLAIN] !== message.original?.[PLAIN]) {
      const unit = { ...message, id: `${id} ${message.original?.[PLAIN]}` };
      byId.set(unit.id, unit);
    } else byId.set(id, message);
    if (earlier && byId.get(id) === message) repeated.push(message);
  }
  return { byId, repeated };
}

function splitForm(key: string): { base: string; mark: string; form: string } | undefined {
  const at = key.search(SUFFIX);
  return at > 0 ? { base: key.slice(0, at), mark: key.charAt(at), form: key.slice(at + 1) } : undefined;
}

/** The keys that have plural forms, each with its mark. `step_one` and `type.other` look like forms, and are names. */
function pluralKeys(messages: ReadonlyMap<string, Message>): Map<string, string> {
  const plurals = new Map<string, string>();
  for (const [key, { forms }] of messages) {
    const split = splitForm(key);
    if (!split) continue;
    const { base, mark, form } = split;
    const counts = COUNT.test(forms[PLAIN] ?? '');
    const has = (sibling: string): boolean => messages.has(base + mark + sibling);
    const isOther = form === 'other' && (counts || (has('one') && (!has('two') || base.endsWith('_ordinal'))));
    if (isOther || (form === 'plural' && mark === '_' && messages.has(base) && counts)) plurals.set(base, mark);
  }
  // A group with any other child is no plural.
  for (const key of [...plurals.values()].includes('.') ? messages.keys() : []) {
    for (let dot = key.indexOf('.'); dot > 0; dot = key.indexOf('.', dot + 1)) {
      const base = key.slice(0, dot);
      if (plurals.get(base) === '.' && splitForm(key)?.base !== base) plurals.delete(base);
    }
  }
  return plurals;
}

function fold(
  messages: Map<string, Unit>,
  isForm: (base: string, mark: string, key: string) => boolean,
): Map<string, Unit> {
  const units = new Map<string, Unit>();
  for (const [key, message] of messages) {
    const split = splitForm(key);
    const part = split && isForm(split.base, split.mark, key) ? split : undefined;
    const name = part?.base ?? key;
    const earlier = units.get(name);
    if (!part && !earlier) units.set(name, message);
    else {
      const forms = { ...earlier?.forms, [part?.form ?? PLAIN]: message.forms[PLAIN] ?? '' };
      const folded = earlier?.folded ?? (part?.mark === '.' ? '.' : '_');
      units.set(name, { ...(earlier ?? message), key: name, forms, folded });
    }
  }
  return units;
}
