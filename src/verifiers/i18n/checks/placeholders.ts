import { without } from '../../../core/model/without.ts';
import { describeDifference, errorIf, type Fault } from '../finding.ts';
import { PLAIN } from '../formats/catalog.ts';
import { wholeNumbersByCategory } from '../plural-rules.ts';
import type { MessagePair } from './comparison.ts';

const POSITIONAL = /^%\d+\$/;
/** Passed to every plural message, printed or not. */
const COUNTER = /^(\{\{count\}\}|%\{count\}|%count%|\{(count|n)\})$/;

export function checkPlaceholders(comparison: MessagePair): Fault | undefined {
  const { source, target, dialect } = comparison;
  if (source.args.error || target.args.error || source.args.needed.size + target.args.needed.size === 0)
    return undefined;
  // Some projects write a key as the original, and a key says nothing about placeholders.
  if (source.unit.original && source.texts.every((text) => /^\w+([._]\w+)+$/.test(text))) return undefined;
  const isPlural = [source, target].some(
    ({ unit, texts }) => !(PLAIN in unit.forms) || texts.some((text) => text.includes('|')),
  );
  const lost = without(source.args.printed, target.args.printed);
  const added = without(target.args.needed, source.args.needed).filter(
    (name) =>
      !(isPlural && COUNTER.test(name)) &&
      // A text that takes no arguments is never formatted, so "%d" in its translation does no harm but show.
      !(source.args.needed.size === 0 && target.args.doubtful.has(name)),
  );
  if (lost.length === 0 && added.length === 0) return checkEachForm(comparison);

  // Java prints any value with %s.
  const widened = (name: string): boolean =>
    ['android', 'properties'].includes(dialect.format) &&
    [lost, added].every((names) => names.some((other) => POSITIONAL.exec(other)?.[0] === POSITIONAL.exec(name)?.[0])) &&
    added.includes(`${POSITIONAL.exec(name)?.[0]}s`);
  const mayBePassed = (name: string): boolean =>
    POSITIONAL.test(name)
      ? isPlural && source.args.needed.size === 0
      : lost.length === 0 && comparison.isPassedNearby(name);
  const certain =
    lost.some((name) => !source.args.doubtful.has(name) && !widened(name)) ||
    added.some((name) => !target.args.doubtful.has(name) && !widened(name) && !mayBePassed(name));
  const quoted = dialect.icu && lost.some((name) => target.texts.some((text) => text.includes(`'${name}`)));
  const reason = describeDifference(lost, added) + (quoted ? " (an apostrophe quotes the brace: write '')" : '');
  return { kind: 'placeholders', severity: errorIf(certain), reason, lost, added };
}

/** A form for one number may spell it out. A form for many numbers has to print it. */
function checkEachForm({ source, target, locale }: MessagePair): Fault | undefined {
  const general = source.args.byForm.get('other') ?? source.args.byForm.get('plural') ?? source.args.byForm.get('1');
  if (!general) return undefined;
  const numbers = locale ? wholeNumbersByCategory(locale, false) : undefined;
  const formCount = Object.keys(target.unit.forms).length;
  for (const [form, printed] of target.args.byForm) {
    const isGeneral = form === 'plural' || (form === '1' && formCount === 2) || (form === 'other' && !numbers);
    if (!isGeneral && (numbers?.get(form)?.length ?? 0) < 5) continue;
    const lost = without(general, printed);
    if (lost.length === 0) continue;
    const certain = form !== 'one' && form !== 'zero' && lost.some((name) => !source.args.doubtful.has(name));
    const reason = `loses ${lost.join(' ')} in the form "${form}"`;
    return { kind: 'placeholders', severity: errorIf(certain), reason, lost, added: [] };
  }
  return undefined;
}
