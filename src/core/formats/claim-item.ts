import { CLAIM_NAMES } from '../claims/index.ts';
import type { Claim } from '../model/claim.ts';
import { clip } from '../model/words.ts';
import { readClaimValue } from './claim-value.ts';

const KNOWN = CLAIM_NAMES.map((name) => ({
  name,
  pattern: new RegExp(`^${name.replaceAll('_', '[ _-]*')}(?![a-z0-9]|[_-][a-z0-9])`, 'i'),
}));

const NOT_MADE = /^(\[[ ~-]?\]|[*_`]*(~~|<(del|s|strike)>)|[❌✗✘☐⬜🚫])/iu;
const TICK = /^(\[x\]\s*)?([✅✔✓☑]\uFE0F?\s*)?/iu;

/** One list item, less its bullet. Undefined when it makes no claim: unticked, struck through or denied. */
export function parseClaim(item: string): Claim | undefined {
  const written = item
    .replace(/<!--.*?-->/g, '')
    .replace(/\\([_*[\]])/g, '$1')
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
  const ticked = written.replace(TICK, '');
  if (NOT_MADE.test(written) || NOT_MADE.test(ticked)) return undefined;
  const text = unwrap(ticked);
  const known = KNOWN.find(({ pattern }) => pattern.test(text));
  const rest = known ? text.replace(known.pattern, '') : text.replace(/^[^:=(]*/, '');
  const value = readClaimValue(known?.name ?? '', rest);
  if (!value) return undefined;
  return known ? { claim: known.name, ...value } : unknownClaim(text.slice(0, text.length - rest.length));
}

/** The known claim that an item is about, even if it is unticked, struck through or denied. */
export function knownNameIn(item: string): string | undefined {
  const text = item.replaceAll('\\', '').replace(/^(?:\[x\]|<\w+>|\P{L})*/iu, '');
  return KNOWN.find(({ pattern }) => pattern.test(text))?.name;
}

/** Drops the emphasis or code marks that open the item and their closing twins, but not the stars of a glob. */
function unwrap(text: string): string {
  const [, marks = '', rest = ''] = /^([*_`]*)(.*)$/.exec(text) ?? [];
  if (!marks) return text;
  const closing = [...marks].reverse().join('').replaceAll('*', '\\*');
  return rest.replace(new RegExp(`${closing}(?=$|[\\s:=]|\\.(\\s|$))`), '');
}

function unknownClaim(name: string): Claim | undefined {
  const claim = name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('_');
  return claim ? { claim: clip(claim, 80) } : undefined;
}
