import { type Contents, emptyContents } from './contents.ts';
import { manifestKind } from './names.ts';
import { addRequirement, pythonName, requirementNames } from './python-requirement.ts';

interface Setting {
  section: string;
  key: string;
  values: string[];
}

export function readSetupCfg(text: string): Contents {
  const contents = emptyContents();
  for (const { section, key, values } of settings(text)) {
    const field = `${section}.${key}`;
    if (field === 'metadata.name' && values[0]) contents.self = pythonName(values[0]);
    else if (field === 'options.setup_requires') contents.build = requirementNames(values);
    else if (/^options\.(install_requires$|tests_require$|extras_require\.)/.test(field)) {
      for (const value of values.flatMap(splitList)) addValue(contents, value);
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
  } else if (!/^%\(.+\)s$/.test(value)) addRequirement(contents, value);
}

function settings(text: string): Setting[] {
  const found: Setting[] = [];
  let section = '';
  for (const line of text.split('\n')) {
    const code = line.replace(/(^|\s)#.*/, '').trim();
    if (code === '' || code.startsWith(';')) continue;
    const [, key, value] = /^([^=:]+)[=:](.*)/.exec(code) ?? [];
    if (/^\s/.test(line)) found.at(-1)?.values.push(code);
    else if (code.startsWith('[')) section = code.slice(1, -1);
    else if (key) found.push({ section, key: key.trim().replaceAll('-', '_'), values: value ? [value.trim()] : [] });
  }
  return found;
}
