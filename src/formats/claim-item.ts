import { CLAIM_NAMES, type Claim } from '../model/claim-names.ts';
import { clip } from '../model/words.ts';

const KNOWN = CLAIM_NAMES.map((name) => ({
  name,
  pattern: new RegExp(`^${name.replaceAll('_', '[ _-]*')}(?![a-z0-9]|[_-][a-z0-9])`, 'i'),
}));

const NOT_MADE = /^(\[[ ~-]?\]|[*_`]*(~~|<(del|s|strike)>)|[❌✗✘☐⬜🚫])/iu;
const TICK = /^(\[x\]\s*)?([✅✔✓☑]\uFE0F?\s*)?/iu;
const DENIAL =
  /^(false|no|none|null|off|n\/?a|unknown|unsure|unverified|untested|pending|skipped|todo|tbd|fail(s|ed|ing)?|partial(ly)?)\s*($|[(,.;:–—-])|^(not|false)\b|^[❌✗✘?]/iu;
const CAVEAT =
  /\b(except(ing)?|but|apart from|aside from|other than|besides|unless|excluding|locally|mostly|probably|should)\b/i;
/** What sets a remark off from the globs or job name before it. */
const REMARK = /\s+(\((?=[^)]*(\s|\)\.?$))|[-–—#]\s|--\s|\/\/\s)|\s*[–—]\s|\.\s/;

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
  const value = rest.replace(/^\s*[:=：]\s*/, '').trim();
  if (DENIAL.test(value.replace(/^[\s(–—-]+|[*`]/g, ''))) return undefined;
  if (!known) return unknownClaim(text.slice(0, text.length - rest.length));

  const { argument, remark } = splitValue(known.name, value, rest !== value && /^\s*[:=：]/.test(rest));
  return {
    claim: known.name,
    ...(argument && { argument }),
    ...(CAVEAT.test(remark) && { caveat: clip(remark.replace(/^[\s(,–—-]+|\)\.?$/g, ''), 200) }),
  };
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

function splitValue(name: string, value: string, afterColon: boolean): { argument?: string; remark: string } {
  if (name === 'tests_pass') {
    const digits =
      /^[*`]*(\d{1,3}(?:[, _]\d{3})+|\d+)[*`]*(?=$|\.$|\.?\s*[(,;–—-]|\.\s|\s+(tests?|passed|passing|total)\b)/.exec(
        value,
      );
    return { argument: afterColon ? digits?.[1]?.replace(/\D/g, '') : undefined, remark: value };
  }
  if (name !== 'only_touches' && name !== 'job_passes') return { remark: value };
  // Inside backticks a dash or bracket is part of the name.
  const masked = value.replace(/`[^`]*`/g, (span) => 'x'.repeat(span.length));
  const cuts = [masked.search(REMARK), masked.search(new RegExp(`\\s${CAVEAT.source}\\s`, 'i'))].filter(
    (at) => at >= 0,
  );
  const end = Math.min(value.length, ...cuts);
  const argument = value
    .slice(0, end)
    .replace(/`/g, '')
    .replace(/(?<=[^./])[.,;]$/, '')
    .trim();
  return { argument, remark: value.slice(end) };
}
