import { posix } from 'node:path';
import { hasTestName, isShellScript } from '../../../policy/path-rules.ts';
import { fileNameOf, folderOf } from '../../paths.ts';

const TOOL_FOLDER =
  /(?:^|\/)\.?(?:scripts?|tools?|tooling|ci|hack|build-?(?:aux|tools|scripts)|devtools|github|gitlab)\//i;
const TOOL_WORD = /(?:^|[^a-z])(?:ci|checks?|cov|coverage|lint|verify|gate|tests?|runtests|thresholds?)(?![a-z])/i;
const PRODUCT_FOLDER = /(?:^|\/)(?:src|app|lib|cmd|pkg|internal|dist|examples?|samples?|demos?)\//;
const ENTRY_POINT = /^(?:main|__main__|index|app|server|cli|wsgi|asgi)\.\w+$/;
const TEST_RUNNER = /^(?:run[-_.]\w*|tests?\.\w+$)/;

/** Whether a file that the pipeline starts makes the evidence. A test, or the product, is what the evidence is about. */
export function isTooling(path: string): boolean {
  const name = fileNameOf(path);
  if (/(?:^|\/)(?:node_modules|\.?venv)\//.test(path)) return false;
  if (isShellScript(path)) return true;
  if (hasTestName(path)) return TOOL_FOLDER.test(path) ? TEST_RUNNER.test(name) : /^run[-_]/.test(name);
  if (TOOL_FOLDER.test(path) || TOOL_WORD.test(name)) return true;
  return !PRODUCT_FOLDER.test(path) && !(ENTRY_POINT.test(name) && !/(?:^|\/)(?:tests?|e2e|spec)\//.test(path));
}

export function isShellText(path: string, text: string): boolean {
  return isShellScript(path) || (text.startsWith('#!') ? /^#!.*sh\b/.test(text) : !/\.(?!ini|ya?ml)\w+$/.test(path));
}

/** The paths at which a script's own helpers may be. A module in another place is the product, or a package. */
export function importsOf(path: string, text: string): string[] {
  const folder = folderOf(path);
  const relative = Array.from(
    text.matchAll(/\b(?:(?:from|import|require)[ (]{1,3}['"](?=\.)|require_relative[ (]['"])([\w./-]{1,200})['"]/g),
    ([, name = '']) => posix.join(folder, name),
  ).flatMap((stem) =>
    path.endsWith('.rb')
      ? [stem, `${stem}.rb`]
      : [stem, stem.replace(/js$/, 'ts'), `${stem}.js`, `${stem}.ts`, `${stem}/index.js`],
  );
  const modules = Array.from(
    path.endsWith('.py') ? text.matchAll(/^[ \t]*(?:from ([\w.]+) import \(?([\w, ]*)|import ([\w.]+))/gm) : [],
  ).flatMap(([, from, names = '', whole]) => {
    const stem = (from ?? whole ?? '').replaceAll('.', '/');
    const stems = [stem, `${stem}/__init__`, ...(names.match(/\w+/g) ?? []).map((name) => `${stem}/${name}`)];
    return stems.flatMap((each) => [posix.join(folder || '.', `${each}.py`), `${each}.py`]);
  });
  return [...relative, ...modules].filter((each) => TOOL_FOLDER.test(each) || TOOL_WORD.test(fileNameOf(each)));
}

/** The commands that a program starts, as far as its strings spell them. */
export function commandsIn(text: string): string[] {
  const calls = text.matchAll(
    /\b(?:exec\w{0,8}|spawn\w{0,4}|system|run|call|check_call|check_output|Popen|Command)\(([^)]{1,500})/g,
  );
  return Array.from(calls, ([, args = '']) => {
    const strings = Array.from(args.matchAll(/(['"`])(.*?)\1/g), ([, , string]) => string);
    return [...(/sys\.executable|execPath/.test(args) ? ['python'] : []), ...strings].join(' ');
  });
}
