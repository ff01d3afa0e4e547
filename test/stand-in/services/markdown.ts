import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';

// The transform that links more bare addresses after parsing leaves nodes with no position.
const mdastExtensions = gfmFromMarkdown().map(({ transforms: _, ...extension }) => extension);
const parse = (text: string) => fromMarkdown(text, { extensions: [gfm()], mdastExtensions });

function* walk(node: any, skip: string[] = []): Generator<any> {
  if (skip.includes(node.type)) return;
  yield node;
  for (const child of node.children ?? []) yield* walk(child, skip);
}

/** Lines of top-level paragraphs that start with a known `/command`, and the text without them. */
export function extractCommands(content: string, known: (name: string) => boolean) {
  const commands: { name: string; argument: string }[] = [];
  const text = content.replaceAll('\r', '');
  if (!/^\//m.test(text)) return { commands, text: content };
  const lines: (string | null)[] = text.split('\n');
  for (const paragraph of parse(text).children.filter((node) => node.type === 'paragraph')) {
    const spans = [...walk(paragraph)].filter((node) => node.type === 'inlineCode').map((node) => node.position);
    for (let number = paragraph.position!.start.line; number <= paragraph.position!.end.line; number++) {
      const match = /^\/(\w+)(?: ([^\n]*))?\s*$/.exec(lines[number - 1]!);
      const inCode = spans.some(({ start, end }) => start.line < number && number <= end.line);
      if (!match || inCode || !known(match[1]!.toLowerCase())) continue;
      commands.push({ name: match[1]!.toLowerCase(), argument: (match[2] ?? '').trim() });
      lines[number - 1] = null;
    }
  }
  return {
    commands,
    text:
      commands.length === 0
        ? content
        : lines
            .filter((line) => line !== null)
            .join('\n')
            .trimEnd(),
  };
}

/** The names mentioned outside code and links. A backslash before the `@` stops it. */
export function mentionedNames(text: string) {
  if (!text.includes('@')) return [];
  const prose = [...walk(parse(text), ['link', 'linkReference'])]
    .filter((node) => node.type === 'text' || node.type === 'html')
    .map(({ position }) => text.slice(position.start.offset, position.end.offset))
    .map((source) => source.replace(/<!--.*?-->|<(code|pre)\b.*?<\/\1>|<[^>]*>/gs, ' '));
  return [...new Set(prose.join(' ').match(/(?<=(?<![\w\\])@)\w(?:[\w.-]*[\w-])?/g) ?? [])];
}

export function tasksOf(text: string) {
  if (!/\[[ xX]\]/.test(text)) return [];
  return [...walk(parse(text))]
    .filter((node) => node.type === 'listItem' && typeof node.checked === 'boolean')
    .map((item) => ({
      checked: item.checked as boolean,
      text: [...walk(item.children[0])].map((node) => node.value ?? '').join(''),
    }));
}

/** Checklist items that kept their place and text and changed their box (app/models/concerns/taskable.rb). */
export function toggledTasks(before: string, after: string) {
  const old = tasksOf(before);
  return tasksOf(after).filter((task, index) => old[index]?.text === task.text && old[index].checked !== task.checked);
}
