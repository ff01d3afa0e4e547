import { compareAnnotations } from './annotations.ts';
import { type ApiFinding, type Change, change, type Direction, locatedIn } from './change.ts';
import type { Media } from './openapi/messages.ts';
import { canonical } from './openapi/variants.ts';
import type { Context } from './parameters.ts';

export function compareContent(base: Media[], head: Media[], { where, direction, schemas }: Context): ApiFinding[] {
  const added = new Set(head);
  const findings = base.flatMap((before) => {
    const after = counterpart(before, head, direction);
    if (!after) return locatedIn(where, [change('breaking', `media type ${before.type} removed`, before.at)]);
    added.delete(after);
    const inMedia = base.length > 1 ? `${where} ${before.type}` : where;
    const changes = [...compareNames(before, after), ...compareEncodings(before, after)];
    const notes = before.at === before.schema ? [] : compareAnnotations([before.at], [after.at]);
    const usage = { direction, textual: /xml$|^text\/|form-urlencoded|^multipart\//.test(essence(before)) };
    // 3.1 describes raw bytes by leaving the schema out.
    const isRaw = [before, after].every(({ schema }) => !schema.exists || schema.read('format') === 'binary');
    const inSchema = isRaw ? [] : schemas.compare(inMedia, [before.schema], [after.schema], usage);
    return [...locatedIn(inMedia, [...changes, ...notes]), ...inSchema];
  });
  return [
    ...findings,
    ...locatedIn(
      where,
      [...added].map(({ type, at }) => change('additive', `media type ${type} added`, at)),
    ),
  ];
}

function essence({ type }: Media): string {
  return type.split(';')[0] ?? type;
}

function counterpart(before: Media, head: Media[], direction: Direction): Media | undefined {
  const fits = (after: Media): boolean =>
    direction === 'request' ? includes(after, before) : includes(before, after, true);
  return (
    head.find(({ type }) => type === before.type) ??
    head.find((after) => essence(after) === essence(before)) ??
    head.filter(fits).sort((a, b) => b.type.length - a.type.length)[0]
  );
}

/** A reader of `application/json` can also read `application/problem+json`. */
function includes(range: Media, media: Media, bySuffix = false): boolean {
  const [[type, subtype = ''], [otherType, otherSubtype = '']] = [essence(range).split('/'), essence(media).split('/')];
  if (type !== '*' && type !== otherType) return false;
  if (subtype.startsWith('*')) return otherSubtype.endsWith(subtype.slice(1));
  return bySuffix && otherSubtype.endsWith(`+${subtype}`);
}

function compareNames(before: Media, after: Media): Change[] {
  if (before.type === after.type) return [];
  const reason = `media type changed from ${before.type} to ${after.type}`;
  return [change(before.type.includes(';') && after.type.includes(';') ? 'unsure' : 'additive', reason, after.at)];
}

function compareEncodings(before: Media, after: Media): Change[] {
  const [old, now] = [before.at.get('encoding'), after.at.get('encoding')];
  if (canonical(old.value ?? {}) === canonical(now.value ?? {})) return [];
  return [change('unsure', 'the encoding of the form fields changed', now.exists ? now : old)];
}
