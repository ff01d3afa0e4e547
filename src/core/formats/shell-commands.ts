/** A command's words without their quotes, or the start or end of a subshell. */
export type ShellStep = string[] | '(' | ')';

const TOKEN =
  /(?<comment>#.*)|(?<word>(?:\$\{\{[^}\n]*\}\}|\$\[\[[^\]\n]*\]\]|\$\{[^}\n]*\}|"[^"\n]*"|'[^'\n]*'|\\.|[<>]&|[^\s;&|()`]){1,2000})|[\n;&|()`]/g;
const OWN_FOLDER =
  /\$\(dirname (?:-- )?"?(?:\$\((?:realpath|readlink -f) "?)?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?"?(?:(?<=\$\((?:realpath|readlink -f) [^()]{1,30})\)"?)?\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%\/\*\}/g;
const ABSOLUTE_FOLDER = /\$\(cd (?:-- )?"?([^\s"()]{1,200})"?([\w./]{0,40})[^()\n]{0,30}pwd(?: -P)?\)/g;
const SUBSTITUTION = /\$\(([^()\n]{0,500})\)/g;

/**
 * Enough of a shell script to see what it starts, and where. Conditions are not evaluated.
 * `folder` stands in for the usual ways in which a script finds its own.
 */
export function readShellSteps(script: string, folder: string): ShellStep[] {
  const text = script
    .replace(/\\\r?\n/g, ' ')
    .replace(OWN_FOLDER, () => folder)
    .replace(/\$\(git rev-parse --show-toplevel\)/g, '/')
    .replace(/\$\(pwd\)|\$\{?PWD\b\}?/g, '.')
    .replace(ABSOLUTE_FOLDER, '$1$2');
  const steps: ShellStep[] = [];
  for (const line of text.split('\n')) {
    if (/^\s*#/.test(line)) continue;
    const inner = Array.from(line.matchAll(SUBSTITUTION), ([, command]) => `(${command});`).join('');
    let words: string[] = [];
    for (const { 0: token, groups } of `${inner}${line.replace(SUBSTITUTION, '$$_')}\n`.matchAll(TOKEN)) {
      if (groups?.word) words.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
      else if (!groups?.comment) {
        if (words.length > 0) steps.push(words);
        if (token === '(' || token === ')') steps.push(token);
        words = [];
      }
    }
  }
  return steps;
}
