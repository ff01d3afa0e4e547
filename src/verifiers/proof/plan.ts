import { isInlineTest, isSourceChange, productChanges } from '../../core/coverage/code-changes.ts';
import type { FileChange } from '../../core/model/change.ts';
import { type Hunk, hunksOf } from '../../core/risk/hunks.ts';
import type { Language } from '../../core/syntax/language.ts';
import { Source } from '../../core/syntax/source.ts';
import { parseSource } from '../../io/system/outlines.ts';
import { LOGGING } from './faults/arid.ts';
import type { CodeFault } from './faults/fault.ts';
import { findPlaces } from './faults/find.ts';
import { faultsInOrder, inTurns, shuffled } from './faults/order.ts';

export interface Spot {
  file: string;
  line?: number;
}

export interface PlannedFault extends CodeFault {
  file: string;
  text: string;
  language: Language;
  /** One of the plan's `places`. */
  place: Spot;
}

export interface FaultPlan {
  /** In the order of trying: any first few are spread over the files, hunks, functions and lines. */
  faults: PlannedFault[];
  /** Wherever the change alters behaviour, whether or not a fault can be planted there. */
  places: Spot[];
  changedLines: number;
}

export async function planFaults(
  changes: readonly FileChange[],
  categoryOf: (path: string) => string,
): Promise<FaultPlan> {
  const sources = productChanges(changes, categoryOf).filter(isSourceChange);
  const addedTexts = new Set(sources.flatMap(({ added }) => added.map(({ text }) => text.trim())));
  const files: FaultPlan[] = [];
  for (const change of sources) files.push(await planFile(change, addedTexts));
  const byPlace = files.map(({ faults }) => groupedByPlace(faults));
  return {
    faults: inTurns(inTurns(shuffled(byPlace, 'files'))),
    places: files.flatMap(({ places }) => places),
    changedLines: files.reduce((sum, { changedLines }) => sum + changedLines, 0),
  };
}

function groupedByPlace(faults: readonly PlannedFault[]): PlannedFault[][] {
  const groups = new Map<Spot, PlannedFault[]>(faults.map(({ place }) => [place, []]));
  for (const fault of faults) groups.get(fault.place)?.push(fault);
  return [...groups.values()];
}

async function planFile(change: FileChange, addedTexts: ReadonlySet<string>): Promise<FaultPlan> {
  const { path: file, syntax, after: text } = change;
  const outline = syntax?.readable ? syntax.after : undefined;
  const parsed = outline && text !== undefined && (await parseSource(file, text));
  if (!syntax || !outline || !parsed) return { faults: [], places: [{ file }], changedLines: change.added.length };

  const { language } = parsed.grammar;
  const runs = new Set(syntax.executableLines.filter((line) => !isInlineTest(outline, line)));
  const hunks = hunksOf(change);
  const hunkOfLine = hunks.flatMap(({ added }, hunk) =>
    added.flatMap(({ line }): [number, number][] => (runs.has(line) ? [[line, hunk]] : [])),
  );
  const removedText = change.removed.map((line) => line.text).join('\n');
  const isNew = ({ start, end }: CodeFault): boolean => !removedText.includes(text.slice(start, end));
  const found = shuffled(findPlaces(new Source(parsed.tree, language), new Map(hunkOfLine)), file).map((place) => ({
    spot: { file, line: place.line },
    faults: faultsInOrder(place, file, isNew),
  }));
  const removals = hunks.filter(
    (hunk) => !hunk.added.some(({ line }) => runs.has(line)) && removesCode(hunk, change, addedTexts),
  );
  const places = [...found.map(({ spot }) => spot), ...removals.map(({ line }) => ({ file, line }))];
  return {
    faults: found.flatMap(({ spot, faults }) =>
      faults.map((fault) => ({ ...fault, file, text, language, place: spot })),
    ),
    places: places.length > 0 ? places : [{ file }],
    changedLines: runs.size,
  };
}

/** A line that was only moved is judged where it now stands. */
function removesCode({ removed }: Hunk, { syntax }: FileChange, addedTexts: ReadonlySet<string>): boolean {
  return removed.some(
    ({ line, text }) =>
      syntax?.before &&
      syntax.removedExecutable.has(line) &&
      !isInlineTest(syntax.before, line) &&
      !addedTexts.has(text.trim()) &&
      !LOGGING.test(text.trim()),
  );
}
