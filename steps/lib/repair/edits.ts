import * as z from 'zod';
import { readJsonAs } from '../../../src/core/formats/json.ts';

const ProposedEdit = z.object({ path: z.string(), old: z.string().default(''), new: z.string() });
export type ProposedEdit = z.infer<typeof ProposedEdit>;

const Proposal = z.object({ summary: z.string().default(''), edits: z.array(ProposedEdit) });
export type Proposal = z.infer<typeof Proposal>;

/** Why nothing is committed. It ends the sentence "Nothing was committed: …". */
export class RepairRefused extends Error {}

const MAX_ANSWER_BYTES = 64 * 1024;
const REDACTED = '[REDACTED]';
const PLAIN_PATH = /^(?!(.*\/)?(\.\.?|\.git)(\/|$))[^/\\\p{Cc}]+(\/[^/\\\p{Cc}]+)*$/iu;

/** A model may put a fence or a sentence around its JSON. */
export function readAnswer(text: string): Proposal {
  if (Buffer.byteLength(text) > MAX_ANSWER_BYTES)
    throw new RepairRefused(`the model's answer is over ${MAX_ANSWER_BYTES / 1024} KB`);
  const fenced = /^```(?:json)?\r?\n(.*?)\n```/ms.exec(text)?.[1];
  const answer =
    readJsonAs(Proposal, fenced) ?? readJsonAs(Proposal, text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  if (!answer) throw new RepairRefused('the model did not answer with a list of edits');
  const odd = answer.edits.find(({ path }) => !PLAIN_PATH.test(path));
  if (odd) throw new RepairRefused(`the model named ${odd.path}, which is no plain path in the repository`);
  return answer;
}

/** The new text of each edited file. `texts` lacks the files that do not exist. */
export function applyEdits(edits: readonly ProposedEdit[], texts: ReadonlyMap<string, string>): Map<string, string> {
  const edited = new Map<string, string>();
  for (const edit of edits) edited.set(edit.path, applyEdit(edit, edited.get(edit.path) ?? texts.get(edit.path)));
  return edited;
}

function applyEdit(edit: ProposedEdit, text: string | undefined): string {
  const { path } = edit;
  const asInFile = (part: string): string =>
    text?.includes('\r\n') && !/(?<!\r)\n/.test(text) ? part.replace(/\r?\n/g, '\r\n') : part;
  const [old, replacement] = [asInFile(edit.old), asInFile(edit.new)];
  const at = text?.indexOf(old) ?? -1;

  // The model reads files through the engine, which blanks what looks like a secret.
  if (timesIn(replacement, REDACTED) > timesIn(old, REDACTED) || (at < 0 && old.includes(REDACTED)))
    throw new RepairRefused(`the edit of ${path} holds text that GitLab had blanked as a possible secret`);
  if (text === undefined && old === '') return replacement;
  if (text === undefined) throw new RepairRefused(`the model edited ${path}, which does not exist`);
  if (old === '') throw new RepairRefused(`the model would write over the whole of ${path}`);
  if (at < 0) throw new RepairRefused(`the text that the model would replace is not in ${path}`);
  if (at !== text.lastIndexOf(old))
    throw new RepairRefused(`the text that the model would replace is in ${path} more than once`);
  return text.slice(0, at) + replacement + text.slice(at + old.length);
}

function timesIn(text: string, part: string): number {
  return text.split(part).length - 1;
}
