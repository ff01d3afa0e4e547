import type { Dependency } from '../../model/manifest.ts';
import { addTool, COMPUTED, type Contents, emptyContents } from './contents.ts';
import { GradleVariables } from './gradle-variables.ts';
import { allTokens, isToken, scriptTokens, splitTokens, statementsOf, type Token } from './script.ts';
import { sourceOf } from './source.ts';

interface Script {
  contents: Contents;
  variables: GradleVariables;
}

const COORDINATES = /^([\w.-]+:[\w.-]+)(?::([^:@\s]*(?:, [^:@\s]*)?)(?::[^:@\s]+)?)?(?:@\w+)?$/;
const CATALOG_ENTRY = /^(\w+\.)?(libs|\w+Libs)\.\w/;
const WRAPPERS = ['platform', 'enforcedPlatform', 'testFixtures', 'variantOf', 'create'];
const PART_OF_GRADLE = ['gradleApi', 'gradleTestKit', 'gradleKotlinDsl', 'localGroovy'];
const ONLY_PINS = ['constraints', 'dependencyManagement'];
const CONTROL = ['if', 'else', 'for', 'when', 'try', 'catch', 'finally'];

/** A Gradle script, in Groovy or Kotlin, is a program. What it declares in so many words is read, and the rest is computed. */
export function readGradleBuild(text: string): Contents {
  const tokens = scriptTokens(text, 'gradle');
  const script = { contents: emptyContents(), variables: new GradleVariables(tokens) };
  readBlock(script, tokens, []);
  addLooseCoordinates(script, tokens);
  return script.contents;
}

function readBlock(script: Script, tokens: Token[], within: string[]): void {
  for (const statement of statementsOf(tokens)) {
    const [head, ...rest] = statement;
    const name = head?.text.split('.').at(-1) ?? '';
    const declares = within.includes('dependencies') && !isToken(head, ...CONTROL, 'constraints');
    if (declares)
      readDeclaration(
        script,
        statement,
        within.some((block) => ONLY_PINS.includes(block)),
      );
    else if (within.at(-1) === 'plugins' && isToken(head, 'id', 'kotlin', 'alias')) readPlugin(script, statement);
    else {
      if (name === 'apply') readApply(script, rest);
      else if (within.includes('versionCatalogs')) readCatalogEntry(script, statement);
      else if (statement.some(reachesDependencies)) script.contents.opaque.push(COMPUTED);
      // `if (x) implementation 'a:b'` has no block to look into.
      if (within.includes('dependencies') && !rest.some((token) => isToken(token, '{')))
        script.contents.opaque.push(COMPUTED);
      if ((name === 'repositories' || within.includes('repositories')) && !within.includes('publishing'))
        readRepository(script, statement);
      readBlocksIn(script, statement, within, name);
    }
  }
}

function readBlocksIn(script: Script, tokens: Token[], within: string[], name: string): void {
  for (const [at, token] of tokens.entries()) {
    const before = tokens[at - 1];
    const own = before?.kind === 'word' ? before.text.replace(/.*\./, '') : name;
    if (isToken(token, '{')) readBlock(script, token.inner, [...within, own]);
    else readBlocksIn(script, token.inner, within, own);
  }
}

function reachesDependencies({ kind, text }: Token): boolean {
  return kind === 'word' && /(^|\.)(dependencies\.\w|(default|with)Dependencies$)/.test(text);
}

/** `implementation 'a:b:1'`, `api(group = "a", name = "b") { … }` or `add("api", "a:b:1")`. */
function readDeclaration(script: Script, [head, ...rest]: Token[], isConstraint: boolean): void {
  const { contents } = script;
  if (isToken(head, 'def', 'val', 'var', 'String') && rest.at(-1)?.kind === 'string') return;
  const closure = isToken(rest.at(-1), '{') ? rest.pop() : undefined;
  const listed = splitTokens(rest.length === 1 && isToken(rest[0], '(') ? (rest[0]?.inner ?? []) : rest, ',');
  const notations = isToken(head, 'add') ? listed.slice(1) : listed;
  if (notations.length === 0 || head?.text.includes('.')) {
    contents.opaque.push(COMPUTED);
    return;
  }
  for (const dependency of dependenciesOf(script, notations)) {
    dependency.version ??= closure && richVersion(script, closure);
    if (isToken(head, 'classpath')) addTool(contents, dependency.name, dependency.version);
    else contents.dependencies.push(isConstraint ? { ...dependency, indirect: true } : dependency);
  }
}

function dependenciesOf(script: Script, notations: Token[][]): Dependency[] {
  const { contents, variables } = script;
  if (isToken(notations[0]?.[1], ':', '=')) {
    const part = (key: string): string | undefined =>
      stringOf(script, notations.find(([name]) => name?.text === key)?.slice(2) ?? []);
    return fromCoordinates(script, `${part('group') ?? ''}:${part('name') ?? ''}`, part('version'));
  }
  return notations.flatMap((notation) => {
    const [first, call] = notation;
    const inner = splitTokens(call?.inner ?? [], ',');
    const word = first?.kind === 'word' ? first.text : '';
    if (isToken(first, '[', '(') && !call) return dependenciesOf(script, splitTokens(first?.inner ?? [], ','));
    if (WRAPPERS.includes(word) && inner.length > 0) return dependenciesOf(script, inner);
    if (word === 'kotlin' || word === 'embeddedKotlin') {
      const [module, version] = inner.map((argument) => stringOf(script, argument));
      return fromCoordinates(script, `org.jetbrains.kotlin:kotlin-${module ?? '$'}`, version);
    }
    // The catalog declares it, and is read in its own right.
    if (CATALOG_ENTRY.test(word) && !variables.get(word)) return [{ name: word, indirect: true }];
    if (word === 'project' || /^(projects|sourceSets)\./.test(word))
      contents.local.push(call?.inner.find(({ kind }) => kind === 'string')?.text ?? word);
    else if (word === 'files' || word === 'fileTree') {
      const paths = allTokens(call?.inner ?? []).filter(({ kind }) => kind === 'string');
      contents.opaque.push(`the local files ${paths.map(({ text }) => text).join(' ')}`.trim());
    } else if (!PART_OF_GRADLE.includes(word)) return fromCoordinates(script, stringOf(script, notation) ?? '');
    return [];
  });
}

/** A string, a variable, or a sum of them. A variable from elsewhere is written `$name`. */
function stringOf({ variables }: Script, tokens: Token[]): string | undefined {
  const terms = splitTokens(tokens, '+').map(([term, more]) => {
    if (!term || more || term.kind === 'group') return '$?';
    return term.kind === 'word' ? `\${${term.text}}` : term.text;
  });
  return terms.length > 0 ? variables.expand(terms.join('')) : undefined;
}

function fromCoordinates({ contents }: Script, text: string, version?: string): Dependency[] {
  const [, name, written] = COORDINATES.exec(text) ?? [];
  if (name) return [{ name, version: version ?? written }];
  contents.opaque.push(COMPUTED);
  return [];
}

/** `{ version { strictly '1' } }` */
function richVersion(script: Script, closure: Token): string | undefined {
  const tokens = allTokens(closure.inner).filter(({ kind }) => kind !== 'group');
  const at = tokens.findIndex((token) => isToken(token, 'strictly', 'require', 'prefer'));
  return at === -1 ? undefined : stringOf(script, tokens.slice(at + 1, at + 2));
}

function readPlugin(script: Script, statement: Token[]): void {
  const [call, id, ...rest] = allTokens(statement).filter(({ kind }) => kind === 'word' || kind === 'string');
  if (!id) return;
  const at = rest.findIndex((token) => isToken(token, 'version'));
  const version = at === -1 ? undefined : stringOf(script, rest.slice(at + 1, at + 2));
  const name = isToken(call, 'alias') ? id.text : (stringOf(script, [id]) ?? '');
  addPlugin(script, isToken(call, 'kotlin') ? `org.jetbrains.kotlin.${name}` : name, version);
}

/** Gradle's own plugins have no dot in their names. */
function addPlugin({ contents }: Script, id: string, version?: string): void {
  if (id.includes('$')) contents.opaque.push(COMPUTED);
  else if (id.includes('.') || version) addTool(contents, id, version);
}

function readApply(script: Script, rest: Token[]): void {
  const [key, ...others] = allTokens(rest).filter(({ kind }) => kind === 'word' || kind === 'string');
  const value = others.find(({ kind }) => kind === 'string')?.text ?? '$';
  if (isToken(key, 'plugin')) addPlugin(script, value);
  else if (!isToken(key, 'from')) return;
  else if (value.includes('://')) script.contents.opaque.push(`the included file ${sourceOf(value)}`);
  // Another script is read in its own right when it changes.
  else if (!/\.gradle(\.kts)?$/.test(value)) script.contents.opaque.push(COMPUTED);
}

/** `library('alias', 'group', 'name').version('1')` in a settings script. */
function readCatalogEntry(script: Script, [head, call, ...rest]: Token[]): void {
  const [, ...parts] = splitTokens(call?.inner ?? [], ',').map((argument) => stringOf(script, argument));
  const version = isToken(rest[1], 'version') ? stringOf(script, rest[2]?.inner ?? []) : undefined;
  if (isToken(head, 'plugin')) addPlugin(script, parts[0] ?? '$', version);
  else if (isToken(head, 'library'))
    script.contents.dependencies.push(...fromCoordinates(script, parts.join(':'), version));
}

function readRepository({ contents, variables }: Script, statement: Token[]): void {
  for (const { kind, text } of allTokens(statement)) {
    const address = kind === 'string' ? variables.expand(text) : kind === 'word' ? variables.get(text) : undefined;
    const part = address?.includes('://') && `the repository ${sourceOf(address)}`;
    if (part) contents.opaque.push(part);
  }
}

/** A table of coordinates, a forced version or a tool's setting may be installed by this script or by another. */
function addLooseCoordinates({ contents, variables }: Script, tokens: Token[]): void {
  const declared = new Set([...contents.dependencies.map(({ name }) => name), ...contents.build]);
  const listed = new Set(
    [...contents.dependencies, ...(contents.tools ?? [])].map(({ name, version }) => `${name}:${version}`),
  );
  contents.overrides = [];
  for (const { kind, text } of allTokens(tokens)) {
    const [, name, version] = (kind === 'string' && COORDINATES.exec(variables.expand(text))) || [];
    if (!name || !/^[a-z]/i.test(name) || !(version || /\..*:\D/.test(name))) continue;
    if (!listed.has(`${name}:${version}`)) contents.overrides.push({ name, version });
    if (!declared.has(name)) contents.opaque.push(`${name} outside a dependencies block`);
  }
}
