import { posix } from 'node:path';
import { type Makefile, readMakefile, rulesFor } from '../../../formats/makefile.ts';
import { readShellSteps } from '../../../formats/shell-commands.ts';
import type { PipelineUse } from '../../../model/pipeline-files.ts';
import { isFixturePath } from '../../../policy/path-rules.ts';
import { foldersOf } from '../../paths.ts';
import { scriptsCalled, scriptsOf } from '../package-scripts.ts';
import { type Effect, effectsOf } from './commands.ts';
import { expand, fits, type PipelinePlace, resolve } from './place.ts';
import { commandsIn, importsOf, isShellText, isTooling } from './tooling.ts';
import { Uses } from './uses.ts';

export interface TracedFile {
  id: string;
  /** Unset until it is loaded, and null for a file too large for that. */
  text?: string | null;
}
export type TracedTree = ReadonlyMap<string, TracedFile>;

const MAX_SCRIPTS = 20_000;
const MAX_INLINE_DEPTH = 4;
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** Follows commands through scripts, make targets and package scripts, and notes each file on the way. */
export class Follower {
  readonly uses = new Uses();
  readonly unread = new Set<TracedFile>();
  readonly tree: TracedTree;
  readonly #scripts = new Map<string, { script: string; place: PipelinePlace }>();
  readonly #packages = new Map<string, Record<string, unknown>>();
  readonly #matches = new Map<string, string[]>();

  constructor(tree: TracedTree) {
    this.tree = tree;
  }

  /** Queues a script. One that calls itself is read once. */
  shell(script: string, place: PipelinePlace): void {
    const named = new Set(script.match(/[\w.]+/g));
    const key = JSON.stringify([
      script,
      place.by,
      place.folders,
      [...place.variables].filter(([name]) => named.has(name)),
    ]);
    if (this.#scripts.size >= MAX_SCRIPTS) this.uses.gap = 'the pipeline runs too many scripts to follow';
    else if (script && !this.#scripts.has(key)) this.#scripts.set(key, { script, place });
  }

  finish(): void {
    for (const { script, place } of this.#scripts.values()) this.#run(script, { ...place }, 0);
  }

  /** Notes the use of a path or pattern, and gives the files that it names. */
  reach(absolute: string, use: PipelineUse, counts: (path: string) => boolean = () => true): string[] {
    const pattern = absolute.slice(1);
    this.uses.add(pattern, use, counts);
    if (!pattern.includes('*')) return this.tree.has(pattern) && counts(pattern) ? [pattern] : [];
    const found = this.#matches.get(pattern) ?? [...this.tree.keys()].filter((path) => fits(pattern, path));
    this.#matches.set(pattern, found);
    return found.filter(counts);
  }

  textOf(path: string): string | undefined {
    const file = this.tree.get(path);
    if (file && file.text === undefined) this.unread.add(file);
    if (file?.text === null && /\.(?:ya?ml|sh|mk|json)$|akefile$/.test(path))
      this.uses.gap = `${path} is too large to read`;
    return file?.text ?? undefined;
  }

  /** It changes `place`, as a sourced file changes its caller's shell. */
  #run(script: string, place: PipelinePlace, depth: number): void {
    const variables = new Map(place.variables);
    place.variables = variables;
    const outer: string[][] = [];
    let previous = place.folders;
    for (const step of readShellSteps(script, `/${posix.dirname(place.by)}`)) {
      if (step === '(') outer.push(place.folders);
      else if (step === ')') place.folders = outer.pop() ?? place.folders;
      else {
        const [first = '', ...rest] = step.slice(
          Math.max(
            0,
            step.findIndex((word) => !/^(?:then|else|do|if|\{)$/.test(word)),
          ),
        );
        if (first === 'cd' || first === 'pushd' || first === 'popd') {
          if (first === 'pushd') outer.push(place.folders);
          const target = rest.find((word) => !/^-./.test(word)) ?? '-';
          const next = first === 'popd' ? outer.pop() : target === '-' ? previous : resolve(target, place);
          // Where a variable hides the folder, it may well be this one.
          const stays = next?.some((folder) => folder.includes('*')) ? place.folders : [];
          [previous, place.folders] = [place.folders, [...new Set([...(next ?? place.folders), ...stays])]];
        } else if (first === 'for')
          variables.set(
            rest[0] ?? '',
            rest.slice(2).flatMap((word) => expand(word, variables)),
          );
        else {
          for (const [, name = '', value = ''] of step.map((word) => /^(\w+)=(.*)/.exec(word) ?? []))
            if (name) variables.set(name, [...new Set([...expand(value, variables), ...(variables.get(name) ?? [])])]);
          for (const command of spellings(step, variables))
            for (const effect of effectsOf(command)) this.#apply(effect, place, depth);
          for (const [name, values] of place.variables) variables.set(name, values);
          place.variables = variables;
        }
      }
    }
  }

  #apply(effect: Effect, place: PipelinePlace, depth: number): void {
    if (effect.kind === 'shell') this.shell(effect.script, { ...place });
    else if (effect.kind === 'make') this.#make(effect, place);
    else if (effect.kind === 'package') this.#package(effect, place);
    else {
      // A name that is all variable could be any file.
      const patterns = resolve(effect.path, place).filter((path) => !/^[/*]*$/.test(path));
      for (const pattern of patterns) {
        const isVague = pattern.endsWith('*');
        const counts = (path: string): boolean =>
          effect.kind !== 'program'
            ? !isVague
            : isTooling(path) && (!isVague || /(?:^|\/)[^./]+$|\.(?:sh|py|[cm]?js|rb)$/.test(path));
        for (const path of this.reach(pattern, { kind: 'whole', by: place.by, parts: [] }, counts))
          if (effect.kind !== 'settings') this.#script(path, place, effect.kind === 'sourced' ? depth + 1 : undefined);
      }
    }
  }

  #script(path: string, place: PipelinePlace, sourcedDepth?: number): void {
    const paths = new Set([path]);
    for (const by of paths) {
      const text = this.textOf(by) ?? '';
      if (sourcedDepth !== undefined && sourcedDepth < MAX_INLINE_DEPTH) {
        const inner = { ...place, by };
        this.#run(text, inner, sourcedDepth);
        Object.assign(place, { folders: inner.folders, variables: inner.variables });
      } else if (isShellText(by, text)) {
        // Task files put a key or a dash before each command.
        this.shell(text.replace(/^[ \t]*(?:commands\w* *=|- (?:cmd:)?|@)/gm, ''), { ...place, by });
      } else {
        this.shell(commandsIn(text).join('\n'), { ...place, by });
        for (const name of importsOf(by, text))
          for (const found of this.reach(posix.join('/', name), { kind: 'whole', by, parts: [] }, isTooling))
            paths.add(found);
      }
    }
  }

  #make({ folder, file, goals: written }: Extract<Effect, { kind: 'make' }>, place: PipelinePlace): void {
    const goals = written.flatMap((goal) => expand(goal, place.variables));
    const use: PipelineUse = { kind: 'make', by: place.by, parts: goals };
    const start = { ...place, folders: resolve(folder, place) };
    const patterns = (file ? [file] : MAKEFILES).flatMap((name) => resolve(name, start));
    for (const path of patterns.flatMap((pattern) => this.reach(pattern, use, isOwnFile))) {
      const folders = file ? start.folders : [posix.dirname(`/${path}`)];
      const variables = new Map([...place.variables, ['MAKE', ['make']], ['CURDIR', folders]]);
      const inside = { by: path, folders, variables };
      const [paths, files, included] = [new Set([path]), [] as Makefile[], [`/${path}`]];
      for (const each of paths) {
        const read = readMakefile((this.textOf(each) ?? '').split('\n').map((text, at) => ({ line: at + 1, text })));
        files.push(read);
        for (const [name, values] of read.variables) variables.set(name, values.map(asShell));
        for (const word of read.includes.flatMap((line) => asShell(line).match(/\S+/g) ?? []))
          for (const pattern of resolve(word, inside).filter((one) => !one.endsWith('*'))) {
            included.push(pattern);
            for (const found of this.reach(pattern, use)) paths.add(found);
          }
      }
      const { rules, names } = rulesFor(files, goals);
      for (const pattern of included) this.reach(pattern, { ...use, parts: names });
      for (const line of rules.flatMap(({ recipe }) => recipe)) this.shell(asShell(line), inside);
    }
  }

  #package(
    { folder, file, names: written, everywhere }: Extract<Effect, { kind: 'package' }>,
    place: PipelinePlace,
  ): void {
    const names = written.flatMap((name) => expand(name, place.variables));
    if (names.length === 0) return;
    const patterns = resolve(folder, place).flatMap((start) => {
      const own = posix.join(start, file);
      // A package manager looks upward for the nearest manifest.
      const nearest = foldersOf(own).find((above) => this.tree.has(`${above}${file}`.slice(1)));
      return [own, ...(nearest ? [nearest + file] : []), ...(everywhere ? [`/*/${file}`] : [])];
    });
    const use: PipelineUse = { kind: 'package', by: place.by, parts: names };
    for (const by of new Set(patterns.flatMap((pattern) => this.reach(pattern, use, isOwnFile))))
      for (const script of scriptsCalled(this.#scriptsOf(by), names))
        this.shell(script, { by, folders: [posix.dirname(`/${by}`)], variables: place.variables });
  }

  #scriptsOf(path: string): Record<string, unknown> {
    const scripts = this.#packages.get(path) ?? scriptsOf(this.textOf(path));
    this.#packages.set(path, scripts);
    return scripts;
  }
}

function isOwnFile(path: string): boolean {
  return !isFixturePath(path) && !/(?:^|\/)(?:node_modules|vendor)\//.test(path);
}

/** A line of a makefile, with its variables as a shell writes them. */
function asShell(line: string): string {
  return line.replace(/\$\$|\$\((?:call )?([\w.-]+)(?:,[^()]*)?\)|\$\(shell /g, (all, name) =>
    name ? `\${${name}}` : all === '$$' ? '$' : '$(',
  );
}

/** A variable may hold the program and its first arguments, as `$(PYTHON)` or `$RUN_TESTS` does. */
function spellings(words: readonly string[], variables: PipelinePlace['variables']): string[][] {
  const at = words.findIndex((word) => !/^\w+=|^(?:then|else|do|if|exec|time)$/.test(word));
  const [program = '', ...rest] = words.slice(Math.max(at, 0));
  if (!program.includes('$')) return [[...words]];
  return expand(program, variables).map((text) => {
    const spelt = [...(text.match(/\S+/g) ?? []), ...rest];
    // An unknown program that is given a script is most likely an interpreter.
    return spelt[0] === '*' ? ['python', ...spelt.slice(1)] : spelt;
  });
}
