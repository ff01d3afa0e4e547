import { posix } from 'node:path';
import type { FileChange } from '../model/change.ts';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const HASH_COMMENTS = words('py pyi rb rake ex exs sh bash pl pm r jl');
const SLASH_COMMENTS =
  words(`js jsx mjs cjs ts tsx mts cts vue svelte go rs java kt kts scala groovy cs fs swift dart php
  c h cc cpp cxx hpp m mm zig proto`);
/** Here a file sees its neighbours' names with no import. */
const SHARED_FOLDER = /\.(go|java|kt|scala|groovy|cs|swift|rb)$/;
/** So many things have these names that only an import of the very file ties a use to a definition. */
const COMMON =
  words(`add all app args build call close config constructor context create data default delete equals error get
  handle handler hashcode id index info init __init__ item items key list load log logger main map name new next open options
  parse props read remove render request response result router run save set setup start state stop string teardown test
  tostring type update value values write`);
const STATEMENTS = words('if for while switch catch return new else throw await yield do case with elif func function');

const MAX_LINE_LENGTH = 500;
const MAX_HEADER_LINES = 30;

const NAME = /[A-Za-z_$][\w$]*/g;
const IMPORT =
  /^\s*(?:pub\s+)?(?:import|from|use|using|require\w*|#\s*include|mod|source)\b|\b(?:from|import|require|mock)\s*\(?\s*['"]/;
const IMPORT_LISTS = /^[ \t]*(?:from [\w.]+ )?(?:import|use)\b[^\n({]{0,200}[({][^(){}]{0,4000}[)}]/gm;
const DECLARED =
  /^\s*(?:[\w()]+\s+){0,4}?(?:function\*?|def|defp|fn|fun|func|sub|class|interface|trait|struct|enum|type|module|record|message)\s+(?:\([^()]*\)\s*|self\.)?([A-Za-z_$][\w$]*)/;
const METHOD =
  /^\s*((?:[\w<>[\],.?*&:]+\s+){0,6})\*?([A-Za-z_$][\w$]*)\s*(?:<[^()]*>)?\((?:[^()]*\)(?:[^;=(){}]*\{.*)?)?$/;
const VARIABLE =
  /^(?:(?:export\s+|pub\s+)?(?:const|let|var|val|static)\s+|#define\s+|(?:module\.)?exports\.)([A-Za-z_$][\w$]*)|^(?:\s+(?=[A-Z]))?([A-Za-z_]\w*)\s*(?::[^=]+)?=(?!=)|^\s*(?:public|pub|static)\b[^=(]*?([A-Za-z_]\w*)\s*[=;:]/;
const EXPORT_LISTS = /^(?:export\s+(?:type\s+)?|module\.exports\s*=\s*)\{([^{}]*)\}/gm;

/**
 * What two changes from one base may break in each other though they share no file: a name that one removed or
 * redefined and the other began to use, or a file that one took away and the other began to import.
 * It reads text and parses nothing, so it can only ask for an update, never accuse.
 */
export function clashesBetween(ours: readonly FileChange[], theirs: readonly FileChange[]): string[] {
  return [
    ...brokenBy(theirs, ours, 'the target', 'this change'),
    ...brokenBy(ours, theirs, 'this change', 'the target'),
  ];
}

function* brokenBy(
  changes: readonly FileChange[],
  others: readonly FileChange[],
  who: string,
  whom: string,
): Generator<string> {
  const users = others.filter(({ path, added }) => isCode(path) && added.length > 0).map(userOf);
  if (users.length === 0) return;
  for (const change of changes) {
    const { status, oldPath } = change;
    const importer = ['deleted', 'renamed'].includes(status) && users.find((user) => newlyImports(user, change));
    if (importer) yield `${who} ${status} ${oldPath}, which ${whom} imports in ${importer.path}`;
    if (importer || !isCode(oldPath)) continue;
    const [before, after] = [definitionsOf(oldPath, change.before), definitionsOf(change.path, change.after)];
    for (const [name, headers] of before) {
      if (headers.every((header) => after.get(name)?.includes(header))) continue;
      const user = users.find((one) => one.newNames.has(name) && mayMean(one, name, oldPath));
      if (user) yield `${who} ${after.has(name) ? 'redefined' : 'removed'} ${name}, which ${whom} uses in ${user.path}`;
    }
  }
}

function isCode(path: string): boolean {
  const extension = posix.extname(path).slice(1).toLowerCase();
  return HASH_COMMENTS.has(extension) || SLASH_COMMENTS.has(extension);
}

const STRINGS = /"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'/.source;
const HASH_PROSE = new RegExp(`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|(${STRINGS})|#.*`, 'g');
const SLASH_PROSE = new RegExp(`(${STRINGS}|\`[^\`]{0,2000}\`)|/\\*[^]*?(?:\\*/|$)|//.*`, 'g');

/** Line for line, less the comments. */
function codeLines(path: string, text = ''): string[] {
  const prose = HASH_COMMENTS.has(posix.extname(path).slice(1).toLowerCase()) ? HASH_PROSE : SLASH_PROSE;
  return text
    .replace(prose, (found, literal?: string) => literal ?? found.replace(/[^\n]/g, ''))
    .split('\n')
    .map((line) => line.slice(0, MAX_LINE_LENGTH).trimEnd());
}

/** Of a string, only what it interpolates is code. */
function namesIn(line: string): string[] {
  const code = line.replace(new RegExp(STRINGS, 'g'), (literal) => ` ${literal.match(/\{[^{}]*\}/g) ?? ''} `);
  return code.match(NAME) ?? [];
}

/** The names that other files can use, each with its signatures or values. */
function definitionsOf(path: string, text?: string): Map<string, string[]> {
  const lines = codeLines(path, text);
  const code = lines.join('\n');
  const listed = [...code.matchAll(EXPORT_LISTS)].flatMap(([, list = '']) => list.match(NAME) ?? []);
  const hasExports = /^export\s/m.test(code) && /\.[cm]?[jt]sx?$/.test(path);
  const found = new Map(listed.map((name) => [name, ['exported']]));
  for (const [index, line] of lines.entries()) {
    const name = definedBy(line);
    if (!name || /^\s*private\b/.test(line)) continue;
    if (hasExports && /^(?!export|\s)/.test(line) && !listed.includes(name)) continue;
    found.set(name, [...(found.get(name) ?? []), headerAt(lines, index)]);
  }
  return found;
}

function definedBy(line: string): string | undefined {
  if (IMPORT.test(line)) return undefined;
  const declared = DECLARED.exec(line)?.[1] ?? VARIABLE.exec(line)?.slice(1).find(Boolean);
  if (declared) return declared;
  const [, type = '', name = ''] = METHOD.exec(line) ?? [];
  const isStatement = [name, ...type.split(/\s+/)].some((word) => STATEMENTS.has(word));
  // With neither a type before it nor a body after it, it is a call.
  return name && !isStatement && (type || line.includes('{')) ? name : undefined;
}

/** Through the end of the parameters, and the same however it is laid out. */
function headerAt(lines: readonly string[], start: number): string {
  let header = '';
  for (const line of lines.slice(start, start + MAX_HEADER_LINES)) {
    header += line;
    if (header.split('(').length <= header.split(')').length) break;
  }
  return header
    .replace(/\s+|;/g, '')
    .replaceAll(',)', ')')
    .replaceAll("'", '"')
    .replace(/\)\{.*/, ')');
}

/** A changed file, as a user of others. */
interface User {
  path: string;
  newNames: Set<string>;
  newImports: string[];
  /** The words of all its imports, in lower case. */
  imported: Set<string>;
  /** What it defines for itself, locals and parameters too. */
  own: Set<string>;
  /** What it reaches through something else, as in `cart.total`. */
  members: Set<string>;
  mentioned: Set<string>;
}

function userOf({ path, added, after }: FileChange): User {
  const lines = codeLines(path, after);
  const code = lines.join('\n');
  const fresh = added.map(({ line, text }) =>
    after === undefined ? text.slice(0, MAX_LINE_LENGTH) : (lines[line - 1] ?? ''),
  );
  const imports = [...lines.filter((line) => IMPORT.test(line)), ...(code.match(IMPORT_LISTS) ?? [])];
  const lowered = (text: string): Set<string> => new Set(text.toLowerCase().match(NAME));
  return {
    path,
    newNames: new Set(fresh.flatMap(namesIn)),
    newImports: fresh.filter((line) => IMPORT.test(line)).flatMap((line) => modulesIn(line, path)),
    imported: lowered(imports.join('\n')),
    own: new Set(lines.flatMap(boundBy)),
    members: new Set(fresh.flatMap((line) => line.match(/(?<=\.|::|->)[A-Za-z_$][\w$]*/g) ?? [])),
    mentioned: lowered(code),
  };
}

function boundBy(line: string): string[] {
  if (IMPORT.test(line)) return [];
  const defined = definedBy(line);
  const parameters = defined && !VARIABLE.test(line) ? line.match(/(?<=[(,]\s?)[a-z_]\w*(?=\s?[,):=])/g) : [];
  const locals = line.match(/(?<=\b(?:const|let|var|val|for)\s)\w+|(?<![.\w])\w+(?=\s?:?=(?!=))/g);
  return [...(defined ? [defined] : []), ...(parameters ?? []), ...(locals ?? [])];
}

/** Whether this file's `name` may be the one that `definer` defines. */
function mayMean({ path, imported, own, members, mentioned }: User, name: string, definer: string): boolean {
  const lower = name.toLowerCase();
  if (own.has(name) && !members.has(name) && !imported.has(lower)) return false;
  const moduleWords = posix.basename(moduleOf(definer)).toLowerCase().match(NAME) ?? [];
  const importsIt = moduleWords.every((word) => imported.has(word));
  if (COMMON.has(lower) || name.length < 3) return importsIt && (imported.has(lower) || members.has(name));
  if (importsIt || imported.has(lower) || /[a-z\d][A-Z]|[^_]_[^_]/.test(name)) return true;
  const folder = posix.dirname(definer);
  if (SHARED_FOLDER.test(definer) && (folder === posix.dirname(path) || /^[A-Z]/.test(name))) return true;
  return members.has(name) && moduleWords.every((word) => mentioned.has(word));
}

function moduleOf(path: string): string {
  return path.replace(/\.\w+$/, '').replace(/\/(index|__init__|mod)$/, '');
}

/** What an import may name: a path from the root, led by a slash, or else the end of a path. */
function modulesIn(line: string, path: string): string[] {
  const beside = (relative: string): string => `/${posix.join(posix.dirname(path), relative)}`;
  const quoted = [...line.matchAll(/['"<]([^'"<>\s]+)['">]/g)].map(([, module = '']) => module);
  if (quoted.length > 0)
    return quoted.map((module) => (module.startsWith('.') ? beside(module) : module.replace(/^[@~#]\//, '')));
  const [from = '', ...rest] =
    line.replace(/\b(from|import|static|pub|use|using|mod)\s|\bcrate::/g, '').match(/[\w.:]+/g) ?? [];
  const dotted = /^\s*from\b/.test(line) ? [from, ...rest.map((name) => `${from.replace(/\.$/, '')}.${name}`)] : [from];
  return dotted.flatMap((module) => {
    const [, dots = '', tail = ''] = /^(\.*)(.*)$/.exec(module) ?? [];
    const whole = tail.replace(/\.|::/g, '/');
    // The last part may be a name inside the file.
    return dots ? [beside(`${'../'.repeat(dots.length - 1)}${whole}`)] : [whole, posix.dirname(whole)];
  });
}

function newlyImports({ newImports }: User, { status, oldPath, path }: FileChange): boolean {
  const names = (file: string, module: string): boolean =>
    [file, file.replace(/\.\w+$/, ''), ...(isCode(file) ? [moduleOf(file)] : [])].some((form) =>
      [module, module.replace(/\.[cm]?jsx?$/, '')].some((one) =>
        one.startsWith('/') ? `/${form}` === one : (isCode(file) || form === file) && `/${form}`.endsWith(`/${one}`),
      ),
    );
  // From cart.js to cart.ts, or to cart/index.ts, the import still holds.
  const stays = status === 'renamed' && moduleOf(path) === moduleOf(oldPath);
  return !stays && newImports.some((module) => names(oldPath, module));
}
