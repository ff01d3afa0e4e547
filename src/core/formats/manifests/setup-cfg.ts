import { malformed } from '../reports/malformed.ts';
import { COMPUTED, type Contents, emptyContents } from './contents.ts';
import { manifestKind } from './names.ts';
import { addRequirement, pythonName, requirementNames } from './python-requirement.ts';

interface Setting {
  section: string;
  key: string;
  values: string[];
}

/** The last two are pbr's. */
const REQUIRES = /^(options\.(install_requires$|tests_require$|extras_require\.)|extras\.|metadata\.requires_dist$)/;

export function readSetupCfg(text: string): Contents {
  const contents = emptyContents();
  const all = settings(text);
  const lists = all.filter(({ section, key }) => REQUIRES.test(`${section}.${key}`));
  for (const { section, key, values } of all) {
    const field = `${section}.${key}`;
    if (field.toLowerCase() === 'metadata.name' && values[0]) contents.self = pythonName(values[0]);
    else if (field === 'options.setup_requires') contents.build = requirementNames(values.flatMap(splitList));
    else if (REQUIRES.test(field)) {
      for (const value of values.flatMap(splitList)) {
        // `%(test)s` stands for another value of the section, which adds nothing if it is itself a list that is read.
        const isRead = (list: Setting): boolean =>
          list.section === section && value.replaceAll('-', '_') === `%(${list.key})s`;
        if (!value.includes('%(')) addValue(contents, value.trim());
        else if (!lists.some(isRead)) contents.opaque.push(COMPUTED);
      }
    }
  }
  return contents;
}

/** A list may be written on one line with semicolons, which also start a requirement's markers. */
function splitList(value: string): string[] {
  return value.split(';').filter((part, at) => part.trim() !== '' && (at === 0 || !/["']/.test(part)));
}

function addValue(contents: Contents, value: string): void {
  if (value.startsWith('file:')) {
    const unknown = value
      .slice(5)
      .split(',')
      .map((file) => file.trim())
      .filter((file) => !manifestKind(file));
    contents.opaque.push(...unknown.map((file) => `the included file ${file}`));
  } else addRequirement(contents, value);
}

function settings(text: string): Setting[] {
  const found: Setting[] = [];
  let section = '';
  let keyIndent = Number.POSITIVE_INFINITY;
  for (const [index, line] of text.split('\n').entries()) {
    const code = line.replace(/(^|\s)#.*/, '').trim();
    if (code === '' || code.startsWith(';')) continue;
    const [, key, value] = /^([^=:]+)[=:](.*)/.exec(code) ?? [];
    const indent = line.search(/\S/);
    // A line goes on with a value only if it is indented further than the key.
    if (indent > keyIndent) found.at(-1)?.values.push(code);
    else if (code.startsWith('[')) [section, keyIndent] = [code.slice(1, code.indexOf(']')), Number.POSITIVE_INFINITY];
    else if (key) {
      found.push({ section, key: key.trim().replaceAll('-', '_'), values: value ? [value.trim()] : [] });
      keyIndent = indent;
    } else throw malformed(`The setup.cfg is malformed at line ${index + 1}`);
  }
  return found;
}
