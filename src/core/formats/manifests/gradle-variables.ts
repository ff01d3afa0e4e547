import { expandReferences } from './contents.ts';
import { isToken, splitTokens, statementsOf, type Token } from './script.ts';

/** The strings that a Gradle script gives a name, as in `def v = '1'`, `ext.v = '1'` or `versions = [json: '1']`. */
export class GradleVariables {
  /** Null where the name has several values, or one that is computed. */
  private readonly values = new Map<string, string | null>();

  constructor(tokens: Token[]) {
    this.collect(tokens);
  }

  get(name: string): string | undefined {
    return this.values.get(plainName(name)) ?? undefined;
  }

  /** Fills in the variables of this file. Any other stays as it is written. */
  expand(text: string): string {
    return expandReferences(text, /\$(\{[^${}]+\}|\w+(?:\.\w+)*)/g, (key) => this.get(key.replace(/^\{|\}$/g, '')));
  }

  private collect(tokens: Token[]): void {
    for (const statement of statementsOf(tokens)) {
      const [first, second, ...rest] = statement.slice(isToken(statement[0], 'def', 'val', 'var', 'String') ? 1 : 0);
      const equals = rest.findIndex((token) => isToken(token, '='));
      if (!first) continue;
      if (isToken(second, '=')) this.set(first.text, rest);
      else if (isToken(second, '+=')) this.set(first.text, []);
      else if (isToken(second, ':') && equals !== -1) this.set(first.text, rest.slice(equals + 1));
      else if (isToken(second, '[') && equals === 0) this.set(`${first.text}.${second?.inner[0]?.text}`, rest.slice(1));
      else if (isToken(second, 'by') && isToken(rest[0], 'extra') && rest[1]) this.set(first.text, rest[1].inner);
      else if (plainName(first.text) === 'set' && second?.inner[0])
        this.set(second.inner[0].text, second.inner.slice(2));
      for (const token of statement) if (isToken(token, '{')) this.collect(token.inner);
    }
  }

  private set(written: string, [value, more]: Token[]): void {
    const name = plainName(written);
    if (value && !more && isToken(value, '[')) {
      for (const [key, colon, ...entry] of splitTokens(value.inner, ','))
        if (isToken(colon, ':')) this.set(`${name}.${key?.text}`, entry);
    }
    const text = value?.kind === 'string' && !more && value.text.length < 200 ? value.text : null;
    this.values.set(name, this.values.has(name) && this.values.get(name) !== text ? null : text);
  }
}

function plainName(name: string): string {
  return name
    .replace(/^(?:property\(|ext(?:ra)?\[)["']([\w.]+)["'][)\]]$/, '$1')
    .replace(/^((rootProject|project|ext|extra)\.)+/, '');
}
