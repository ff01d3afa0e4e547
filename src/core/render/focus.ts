import type { Risk } from '../model/risk.ts';
import type { Pointer, Verification } from '../model/verification.ts';
import { count } from '../model/words.ts';

/** A line, or a run of lines. */
export interface FocusSpot extends Pick<Pointer, 'file' | 'line'> {
  lastLine?: number;
  /** Code that says what is the matter there. */
  code?: string;
}

/** One kind of thing that deserves a reviewer's eye. */
export interface Focus {
  title: string;
  spots: FocusSpot[];
  /** The spots that did not fit. */
  more: number;
}

const MAX_SPOTS = 3;
const MAX_TITLES_OF_A_KIND = 2;

/** Where a reviewer should look, for the note, the gate and the terminal alike. */
export function focusOf({ risk, tested, survivors = [], reasons, decision }: Verification): Focus[] {
  if (decision === 'blocked') return [];
  const isSaid = (wanted: string): boolean => reasons.some(({ code }) => code === wanted);
  const isSurvivor = (gap: Pointer): boolean =>
    survivors.some(
      ({ file, line, message }) => gap.file === file && gap.line === line && gap.message.includes(message),
    );
  const gaps = tested?.gaps ?? [];
  const isUnshown = tested && !tested.shown && gaps.length === 0 && !isSaid('untested');
  const remarks = [
    risk?.size && !isSaid('over_budget') ? sizeOf(risk) : '',
    isUnshown ? `tests are not shown to exercise it: ${tested.reason}` : '',
  ];
  const unnoticed = survivors.map(({ message, ...place }) => ({ ...place, code: message }));
  return [
    ...remarks.filter(Boolean).map((title) => focus(title, [])),
    ...byMessage(gaps.filter((gap) => !isSurvivor(gap))),
    ...(unnoticed.length > 0 ? [focus(`no test noticed ${count(unnoticed.length, 'planted fault')}`, unnoticed)] : []),
    ...byMessage(risk?.expectations ?? []),
    ...byMessage(risk?.sensitive ?? []),
  ];
}

/** The reasons, less the lists of places that the focus gives. */
export function briefReasons({ reasons, tested }: Verification): string[] {
  const withPlaces = ['sensitive_files', 'changed_expectation', ...(tested?.gaps.length ? ['untested'] : [])];
  return reasons.map(({ code, message }) => (withPlaces.includes(code) ? message.replace(/: .*/s, '') : message));
}

export function placeLabel({ file = '', line, lastLine }: FocusSpot): string {
  return file && line ? `${file}:${line}${lastLine ? `-${lastLine}` : ''}` : file;
}

function sizeOf({ size, rank, compared }: Risk): string {
  const among = rank === undefined ? '' : `, more than ${rank}% of the last ${compared} code changes`;
  return `it adds ${count(size, 'product line')}${among}`;
}

function focus(title: string, spots: readonly FocusSpot[]): Focus {
  return { title, spots: spots.slice(0, MAX_SPOTS), more: Math.max(0, spots.length - MAX_SPOTS) };
}

function byMessage(pointers: readonly Pointer[]): Focus[] {
  const titles = [...new Set(pointers.map(({ message }) => message))];
  const [shown, rest] = [titles.slice(0, MAX_TITLES_OF_A_KIND), titles.slice(MAX_TITLES_OF_A_KIND)];
  const groups = [...shown.map((title) => [title]), ...(rest.length > 0 ? [rest] : [])];
  return groups.map((group) => {
    const spots = inRuns(pointers.filter(({ message }) => group.includes(message)));
    const title = group.join(', or ');
    return focus(spots.length > 1 || spots[0]?.lastLine ? title.replace('this line', 'these lines') : title, spots);
  });
}

function inRuns(pointers: readonly Pointer[]): FocusSpot[] {
  const runs: FocusSpot[] = [];
  for (const { file, line } of pointers) {
    const run = runs.at(-1);
    if (run?.line && run.file === file && line === (run.lastLine ?? run.line) + 1) run.lastLine = line;
    else runs.push({ file, line });
  }
  return runs;
}
