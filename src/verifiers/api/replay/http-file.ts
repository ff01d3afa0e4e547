import { PermitError } from '../../../core/model/errors.ts';
import type { ListedRequest, RequestList } from './request.ts';

const COMMENT = /^\s*(#|\/\/)/;
const NAME = /^\s*(?:#|\/\/)\s*@name[\s=]+(\S+)/;
const VARIABLE = /^\s*@([^\s=]+)\s*=(.*)$/;
const VERSION = /\sHTTP\/[\d.]+( \(Prior Knowledge\))?$/i;
const REQUEST_LINE = /^(?:(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|TRACE|QUERY)\s+(\S.*)|((?:https?:\/\/|\{\{|\/).*))$/i;
const MORE_URL = /^\s*[?&]|^\s+\//;
const HEADER = /^\s*([\w!$%&'*+.^`|~-]+)\s*:(.*)$/;
const SCRIPT_START = /^[<>]\s*\{%/;
/** A script's file, or where the editor saves or once saved the response. */
const EDITOR_LINE = /^(>>!?|<>)\s|^>\s+\S+\.js\s*$/;
const BODY_FILE = /^<\s+(\S.*)$/;

interface Line {
  text: string;
  number: number;
}

/** The format that VS Code's REST Client, Visual Studio and the JetBrains editors share. Scripts are not run. */
export function readHttpFile(text: string, file: string): RequestList {
  const variables = new Map<string, string>();
  const requests = blocksOf(text).flatMap((lines) => {
    const first = lines.findIndex(isOfRequest);
    let name: string | undefined;
    // A variable for the next request is often written under this one.
    const end = lines.findLastIndex(isOfRequest) + 1;
    for (const [at, { text }] of lines.entries()) {
      if (at >= first && at < end) continue;
      const [, key, value = ''] = VARIABLE.exec(text) ?? [];
      if (key) variables.set(key, value.trim());
      if (at < first) name = NAME.exec(text)?.[1] ?? name;
    }
    return first < 0 ? [] : [{ ...requestOf(lines.slice(first, end), file), name }];
  });
  return { requests, variables };
}

function isOfRequest({ text }: Line): boolean {
  return text.trim() !== '' && !COMMENT.test(text) && !VARIABLE.test(text);
}

function blocksOf(file: string): Line[][] {
  const blocks: Line[][] = [[]];
  let inScript = false;
  for (const [index, text] of file.split(/\r\n?|\n/).entries()) {
    const isSeparator = /^\s*###/.test(text);
    if (isSeparator) blocks.push([]);
    else if (!inScript && !SCRIPT_START.test(text) && !EDITOR_LINE.test(text))
      blocks.at(-1)?.push({ text, number: index + 1 });
    inScript = !isSeparator && (inScript || SCRIPT_START.test(text)) && !text.includes('%}');
  }
  return blocks;
}

function requestOf(lines: readonly Line[], file: string): ListedRequest {
  const blank = lines.findIndex(({ text }) => text.trim() === '');
  const [top, below] = blank < 0 ? [lines, []] : [lines.slice(0, blank), lines.slice(blank + 1)];
  const [first, ...rest] = top.filter(({ text }) => !COMMENT.test(text)) as [Line, ...Line[]];
  const unreadable = ({ number }: Line, expected: string): PermitError =>
    new PermitError('UNREADABLE', `${file}:${number}: expected ${expected}.`);

  const [, method = 'GET', target, bare] = REQUEST_LINE.exec(first.text.trim()) ?? [];
  let url = target ?? bare;
  if (url === undefined) throw unreadable(first, 'a request, such as GET {{baseUrl}}/orders');
  const headers: [string, string][] = [];
  for (const line of rest) {
    const [, name, value = ''] = HEADER.exec(line.text) ?? [];
    if (headers.length === 0 && MORE_URL.test(line.text)) url = url.replace(VERSION, '') + line.text.trim();
    else if (name) headers.push([name.toLowerCase(), value.trim()]);
    else throw unreadable(line, 'a header. Put an empty line before a body, and ### between requests');
  }
  const next = below.find(({ text }) => text.trim() !== '' && !COMMENT.test(text));
  if (next && /^[A-Z]+ +(https?:|\{\{|\/)/.test(next.text)) throw unreadable(next, '### between two requests');

  const filledFile = below.find(({ text }) => /^<@\w*\s/.test(text));
  if (filledFile) throw unreadable(filledFile, "< FILE, since variables in a body's file are not filled in");

  const type = headers.find(([name]) => name === 'content-type')?.[1] ?? '';
  const body = bodyOf(below, type);
  return { method: method.toUpperCase(), url: url.replace(VERSION, '').trim(), headers, body, line: first.number };
}

function bodyOf(lines: readonly Line[], type: string): ListedRequest['body'] {
  // In Markdown or a script, what looks like a comment is content.
  const texts = lines.map(({ text }) => text).filter((text) => !(/json|urlencoded/i.test(type) && COMMENT.test(text)));
  const isContent = (text: string): boolean => text.trim() !== '' && !COMMENT.test(text);
  const kept = texts.slice(texts.findIndex(isContent), texts.findLastIndex(isContent) + 1);
  const isForm = /x-www-form-urlencoded/i.test(type);
  const lineBreak = isForm ? '' : /multipart/i.test(type) ? '\r\n' : '\n';
  return kept.flatMap((text, index) => {
    const file = BODY_FILE.exec(text)?.[1]?.trim();
    return [...(index > 0 ? [lineBreak] : []), file ? { file } : isForm ? text.trim() : text];
  });
}
