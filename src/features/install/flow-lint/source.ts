import { isScalar, LineCounter, parseDocument, type Tags, visit } from 'yaml';
import { offsetOf } from '../../../core/formats/yaml-offset.ts';
import type { FlowFinding } from './model.ts';
import type { Path } from './problem.ts';

const REFUSED_CHARACTER =
  /[^\P{Cc}\t\n\r]|[\u00AD\u200B\u2028-\u202E\u2060\u2062-\u2064\u2066-\u2069\uFEFF\uFFF9-\uFFFC]|[\u{E0000}-\u{E01EF}]/gu;

export interface FlowSource {
  /** Undefined when the text is not YAML that GitLab can load. */
  data?: unknown;
  findings: FlowFinding[];
  lineOf(path: Path): number;
}

/** GitLab reads YAML 1.1, where `on` and `no` are booleans, except that it leaves `y` and `n` as text. */
function rubyTags(tags: Tags): Tags {
  return tags.map((tag) =>
    typeof tag === 'object' && tag.tag.endsWith(':bool') && 'test' in tag && tag.test
      ? { ...tag, test: new RegExp(`(?=..)${tag.test.source}`) }
      : tag,
  );
}

export function readSource(text: string): FlowSource {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { version: '1.1', customTags: rubyTags, lineCounter, prettyErrors: false });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const findings: FlowFinding[] = [];
  const add = (offset: number | undefined, finding: Omit<FlowFinding, 'line'>): void =>
    void findings.push({ line: lineAt(offset), ...finding });

  for (const { 0: character, index } of text.matchAll(REFUSED_CHARACTER)) {
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    add(index, { severity: 'refused', rule: 'character', message: `remove the invisible character U+${code}` });
  }
  for (const { code, pos } of document.errors)
    if (code === 'DUPLICATE_KEY')
      add(pos[0], { severity: 'broken', rule: 'key', message: 'this key is given twice, and only the last counts' });
  const syntax = document.errors.find(({ code }) => code !== 'DUPLICATE_KEY');
  if (syntax) add(syntax.pos[0], { severity: 'refused', rule: 'yaml', message: syntax.message });
  else
    visit(document, {
      Alias: (_, { range, source }) =>
        add(range?.[0], { severity: 'refused', rule: 'alias', message: `write *${source} out: aliases are refused` }),
      Pair(_, { key }) {
        if (!isScalar(key) || typeof key.value === 'string' || key.source === '<<') return;
        const severity = key.value instanceof Date ? 'refused' : 'broken';
        add(key.range?.[0], { severity, rule: 'key', message: `quote ${key.source}: YAML does not read it as text` });
      },
    });

  const loads = !findings.some(({ rule }) => rule === 'yaml' || rule === 'alias');
  return { data: loads ? document.toJS() : undefined, findings, lineOf: (path) => lineAt(offsetOf(document, path)) };
}
