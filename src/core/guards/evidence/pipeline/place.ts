import { posix } from 'node:path';

/** Where a command runs. A folder starts with a slash, the repository's root, and `*` in it is any text. */
export interface PipelinePlace {
  by: string;
  folders: string[];
  variables: ReadonlyMap<string, string[]>;
}

const MAX_EXPANSIONS = 32;
const MAX_WORD_LENGTH = 2000;
const VARIABLE =
  /\$\{\{\s*(?:env\.)?([^}]*?)\s*\}\}|\$\[\[([^\]]*)\]\]|\$\{(\w+)(?::?[-=]([^}]*)|[^}]*)\}|\$(\w+|[@*])/;
const ROOTS = ['CI_PROJECT_DIR', 'GITHUB_WORKSPACE', 'github.workspace'];

/** Every value that a word may take. What is not known, such as a variable of the project's settings, becomes `*`. */
export function expand(word: string, variables: PipelinePlace['variables']): string[] {
  const [done, open] = [new Set<string>(), [word]];
  for (let turns = 0; open.length > 0; turns++) {
    const text = open.pop() ?? '';
    const match = text.length > MAX_WORD_LENGTH ? null : VARIABLE.exec(text);
    if (!match) {
      done.add(text);
      continue;
    }
    const name = match[1] ?? match[2] ?? match[3] ?? match[5] ?? '';
    const known = [...(ROOTS.includes(name) ? ['/'] : (variables.get(name) ?? [])), ...(match[4] ? [match[4]] : [])];
    const isListed = known.length > 0 && known.length <= MAX_EXPANSIONS && turns < MAX_EXPANSIONS * 4;
    for (const value of isListed ? known : ['*'])
      open.push(text.slice(0, match.index) + value + text.slice(match.index + match[0].length));
  }
  return [...done];
}

/** The paths from the root, with a leading slash, that a word may name. */
export function resolve(word: string, { folders, variables }: PipelinePlace): string[] {
  const paths = expand(word, variables).flatMap((path) =>
    path.startsWith('/')
      ? posix.normalize(path)
      : // A leading variable is often the root, or the script's own folder.
        [...folders.map((folder) => posix.join(folder, path)), ...(path.startsWith('*/') ? [path.slice(1)] : [])],
  );
  return [...new Set(paths)].slice(0, MAX_EXPANSIONS * 4);
}

/** Whether a path fits a pattern in which `*` is any text. It takes one pass, however many stars there are. */
export function fits(pattern: string, path: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return path === first;
  if (!path.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const index = path.indexOf(piece, at);
    if (index < 0) return false;
    at = index + piece.length;
  }
  return path.endsWith(last) && path.length - last.length >= at;
}
