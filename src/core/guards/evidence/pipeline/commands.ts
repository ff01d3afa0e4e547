/** What a command sets going. Paths are as the command writes them. */
export type Effect =
  | { kind: 'program' | 'sourced' | 'settings'; path: string }
  | { kind: 'shell'; script: string }
  | { kind: 'make'; folder: string; file?: string; goals: string[] }
  | { kind: 'package'; folder: string; file: string; names: string[]; everywhere?: boolean };

const set = (words: string): Set<string> => new Set(words.split(/\s+/));

const KEYWORDS = set('if then elif else do while until ! {');
/** They start the command that follows their own options. */
const WRAPPERS = set(`sudo time timeout env exec command nice nohup xargs xvfb-run retry npx bunx uvx cross-env dotenv
  c8 nyc`);
const RUNNERS = /^(?:(?:uv|poetry|pipenv|pdm|hatch|rye|pixi|conda) run|(?:bundle|npm|pnpm|yarn) exec)$/;
const SHELLS = set('sh bash zsh dash ash ksh');
const INTERPRETERS =
  /^(?:python[\d.]*|pypy3?|py|node|tsx|ts-node|zx|ruby|perl|php|pwsh|powershell|Rscript|groovy|lua|elixir|coverage|deno|bun|go)$/;
const SCRIPT_NAME = /\.(?:sh|bash|[cm]?[jt]s|py|rb|pl|php|ps1|go|R|groovy|lua|exs)$/;
const SETTINGS_OPTION = /^(?:-c|--(?:config(?:-file)?|rcfile|cov-config|rc|settings))$/;
const INSTALL_HOOKS = ['install', 'prepare'];

export function effectsOf(command: readonly string[]): Effect[] {
  const [program = '', ...rest] = withoutWrappers(command);
  const args = rest.flatMap((arg) => /^(--[\w-]+)=(.*)/.exec(arg)?.slice(1) ?? arg);
  const tool = program.slice(program.lastIndexOf('/') + 1);
  const settings = valuesOf(args, SETTINGS_OPTION)
    .filter((path) => /\.(?:[cm]?[jt]s|jsonc?|ya?ml|toml|ini|cfg|xml|neon)$|rc$/.test(path))
    .map((path): Effect => ({ kind: 'settings', path }));
  const own: Effect[] = program.includes('/') ? [{ kind: 'program', path: program }] : [];
  return [...own, ...settings, ...effectsOfTool(tool, args)];
}

function effectsOfTool(tool: string, args: string[]): Effect[] {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (tool === '.' || tool === 'source') return operands.slice(0, 1).map((path) => ({ kind: 'sourced', path }));
  if (tool === 'eval') return [{ kind: 'shell', script: args.join(' ') }];
  if (SHELLS.has(tool)) {
    const [script] = valuesOf(args, /^-\w*c$/);
    const path = operands.find((operand) => !['pipefail', 'errexit', '<'].includes(operand));
    return script ? [{ kind: 'shell', script }] : path ? [{ kind: 'program', path }] : [];
  }
  if (tool === 'make' || tool === 'gmake') return [makeEffect(args)];
  if (tool === 'docker' || tool === 'podman' || tool === 'docker-compose') {
    // The checkout is usually mounted or copied as the container's working folder.
    const start = args.findIndex((arg) => /^(?:\.\/[^:]+|(?:ba)?sh|make|npm|python3?|node)$/.test(arg));
    return start > 0 && args.some((arg) => arg === 'run' || arg === 'exec') ? effectsOf(args.slice(start)) : [];
  }
  const file = TASK_FILES.get(tool);
  if (file) return file.map((path) => ({ kind: 'program', path }));
  return [...packageEffects(tool, args), ...(INTERPRETERS.test(tool) ? interpreted(tool, args) : [])];
}

const TASK_FILES = new Map([
  ['just', ['justfile', 'Justfile', '.justfile']],
  ['task', ['Taskfile.yml', 'Taskfile.yaml']],
  ['tox', ['tox.ini']],
  ['nox', ['noxfile.py']],
  ['invoke', ['tasks.py']],
]);

function withoutWrappers(command: readonly string[]): string[] {
  let [start, isWrapped] = [0, false];
  for (; start < command.length; start++) {
    const word = command[start] ?? '';
    if (RUNNERS.test(`${word} ${command[start + 1]}`)) {
      start++;
      isWrapped = true;
    } else if (WRAPPERS.has(word)) isWrapped = true;
    else if (isWrapped && /^--(?:with|group|extra|python|reporter|package)$/.test(word)) start++;
    else if (!KEYWORDS.has(word) && !/^\w+=/.test(word) && !(isWrapped && /^[-\d]/.test(word))) break;
  }
  const [program = '', ...args] = command.slice(start);
  return [isWrapped && SCRIPT_NAME.test(program) && !program.includes('/') ? `./${program}` : program, ...args];
}

function valuesOf(args: readonly string[], option: RegExp): string[] {
  return args.filter((_, index) => option.test(args[index - 1] ?? ''));
}

/** The script, and what is loaded before it. Whatever follows is the script's own input. */
function interpreted(tool: string, args: readonly string[]): Effect[] {
  const paths: string[] = [];
  if (tool === 'go') {
    const path = args[0] === 'run' ? args.slice(1).find((arg) => !arg.startsWith('-')) : undefined;
    return path ? [{ kind: 'program', path: path.endsWith('.go') ? path : `${path}/*.go` }] : [];
  }
  for (const [index, arg] of args.entries()) {
    const option = args[index - 1] ?? '';
    if (/^(?:--test|--check|-c|-e|-l|test|lint|fmt|check|build)$/.test(arg)) break;
    if (option === '-m' && arg !== 'coverage') {
      const module = arg.replaceAll('.', '/');
      paths.push(`${module}.py`, `${module}/__main__.py`);
      return [
        ...paths.map((path): Effect => ({ kind: 'program', path })),
        ...effectsOfTool(arg, args.slice(index + 1)),
      ];
    }
    if (arg.startsWith('-') || arg === 'run' || arg === 'coverage') continue;
    paths.push(arg, ...(SCRIPT_NAME.test(arg) ? [] : [`${arg}.js`]));
    if (!/^(?:-r|--require|--import|--loader)$/.test(option) && (SCRIPT_NAME.test(arg) || !option.startsWith('-')))
      break;
  }
  return paths.map((path) => ({ kind: 'program', path }));
}

function makeEffect(given: readonly string[]): Effect {
  const args = given.flatMap((arg) => /^(-[Cf])(.+)/.exec(arg)?.slice(1) ?? arg);
  const [folders, [file]] = [valuesOf(args, /^(?:-C|--directory)$/), valuesOf(args, /^(?:-f|--file|--makefile)$/)];
  const goals = args.filter(
    (arg, index) =>
      !/^-|[=<>]|^\d+$/.test(arg) && !/^(?:-[Cfj]|--directory|--(?:make)?file)$/.test(args[index - 1] ?? ''),
  );
  return { kind: 'make', folder: folders.join('/') || '.', file, goals: goals.length > 0 ? goals : [''] };
}

function packageEffects(tool: string, args: readonly string[]): Effect[] {
  const [folder = '.'] = valuesOf(args, /^(?:--prefix|-C|--dir|--cwd|--working-dir)$/);
  const words = args.filter((arg) => !arg.startsWith('-') && arg !== folder);
  const call = (names: string[], everywhere = false): Effect[] => [
    { kind: 'package', folder, file: tool === 'composer' ? 'composer.json' : 'package.json', names, everywhere },
  ];
  if (['run-s', 'run-p', 'npm-run-all'].includes(tool)) return call(words);
  if (['turbo', 'lerna', 'nx'].includes(tool)) return call(words, true);
  if (tool === 'concurrently')
    return words.map((script) => ({ kind: 'shell', script: script.replace(/^(npm|pnpm|yarn):/, '$1 run ') }));
  if (tool === 'node') return call(valuesOf(args, /^--run$/));
  if (!['npm', 'pnpm', 'yarn', 'bun', 'composer'].includes(tool)) return [];
  if (words.length === 0 || ['ci', 'install', 'i'].includes(words[0] ?? '')) return call(INSTALL_HOOKS);
  const everywhere = args.some((arg) => /^(?:-w|-ws|-r|-F|--recursive|--filter|(?:--)?workspaces?)$/.test(arg));
  const [name = '', ...rest] = /^run(?:-script)?$/.test(words[0] ?? '') ? words.slice(1) : words;
  // These three also start any installed program by its name.
  const started = ['pnpm', 'yarn', 'bun'].includes(tool) && name !== tool ? effectsOfTool(name, rest.slice(0, 20)) : [];
  return [...call(everywhere ? words : [name === 't' ? 'test' : name], everywhere), ...started];
}
