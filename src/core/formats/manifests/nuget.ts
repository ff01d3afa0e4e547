import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import * as z from 'zod';
import { malformed, shaped } from '../reports/malformed.ts';
import { addChecksums } from './checksums.ts';
import { addTool, COMPUTED, type Contents, emptyContents, entriesOf, expandReferences, valuesOf } from './contents.ts';
import { manifestKind } from './names.ts';
import { sourceOf } from './source.ts';
import { parseManifestJson } from './syntax.ts';

/** MSBuild's names of items and properties ignore case. */
const INSTALLS = ['packagereference', 'globalpackagereference', 'packagedownload', 'dotnetclitoolreference'];

/** A project file, or a `.props` or `.targets` file that projects import. Conditions are taken to hold. */
export function readMsBuild(text: string, path: string): Contents {
  const root = rootOf(text, 'Project');
  const elements = descendants(root);
  const expand = expander(elements);
  const contents = emptyContents(/([^/]+)\.\w+proj$/.exec(path)?.[1]);

  for (const element of [root, ...elements]) {
    const kind = element.name.toLowerCase();
    const field = (name: string): string => expand(fieldOf(element, name));
    const version = field('VersionOverride') || field('Version') || undefined;
    if (INSTALLS.includes(kind) || kind === 'packageversion') {
      // A central version, like an update, installs nothing until a project refers to the package.
      const indirect = kind === 'packageversion' || !field('Include') || undefined;
      for (const name of listed(field('Include') || field('Update'))) {
        if (/^[\w.-]+$/.test(name)) contents.dependencies.push({ name, version, indirect });
        else if (!indirect) contents.opaque.push(COMPUTED);
      }
    } else if (kind === 'projectreference') {
      for (const target of listed(field('Include'))) contents.local.push(target.replace(/^.*[\\/]|\.\w+proj$/g, ''));
    } else if (kind === 'reference' && field('HintPath') && !/packages[\\/]/i.test(field('HintPath'))) {
      contents.opaque.push(`the assembly ${field('Include').split(',')[0]}`);
    } else if (/^restore(additionalproject)?sources$/.test(kind)) {
      for (const source of listed(expand(element.text)))
        contents.opaque.push(`the package source ${source.includes('://') ? sourceOf(source) : source}`);
    } else if (kind === 'import' && !manifestKind(field('Project')) && !/\.(props|targets)\b/i.test(field('Project'))) {
      contents.opaque.push(`the included file ${field('Project')}`);
    }
    for (const sdk of listed(kind === 'sdk' ? field('Name') : field('Sdk'))) {
      const [name = '', pinned = version] = sdk.split('/');
      // These come with .NET. Any other is a package.
      if (!/^Microsoft\.NET\.Sdk\b/i.test(name)) addTool(contents, name, pinned);
    }
  }
  return contents;
}

export function readPackagesConfig(text: string): Contents {
  const contents = emptyContents();
  for (const { name, attributes } of descendants(rootOf(text, 'packages'))) {
    if (name !== 'package') continue;
    if (!attributes.id) throw malformed('The packages.config has a package with no id');
    contents.dependencies.push({ name: attributes.id, version: attributes.version });
  }
  return contents;
}

const Lock = z.lazy(() => {
  const entry = z.object({ type: z.string(), resolved: z.string().optional(), contentHash: z.string().optional() });
  return z.object({ version: z.number(), dependencies: z.record(z.string(), z.record(z.string(), entry)) });
});

export function readNugetLock(text: string): Contents {
  const contents = emptyContents();
  const frameworks = valuesOf(shaped(Lock, parseManifestJson(text), 'NuGet lockfile').dependencies);
  for (const [name, { type, resolved: version, contentHash }] of entriesOf(...frameworks)) {
    if (type === 'Project') contents.local.push(name);
    else contents.dependencies.push({ name, version });
    addChecksums(contents, { name, version, file: 'package' }, contentHash && `sha512-${contentHash}`);
  }
  return contents;
}

function rootOf(text: string, name: string): XmlElement {
  let root: XmlElement | null;
  try {
    root = parseXml(text.trimStart()).root;
  } catch (error) {
    throw malformed(
      `The XML is cut off or not well formed${error instanceof XmlError ? ` at line ${error.line}` : ''}`,
    );
  }
  if (root?.name !== name) throw malformed(`The XML is not a <${name}> document`);
  return root;
}

function descendants(root: XmlElement): XmlElement[] {
  const found = [root];
  for (const { children } of found) for (const child of children) if (child instanceof XmlElement) found.push(child);
  return found.slice(1);
}

/** An item's metadata is an attribute or a child. */
function fieldOf({ attributes, children }: XmlElement, name: string): string {
  const isIt = (key: string): boolean => key.toLowerCase() === name.toLowerCase();
  const child = children.find((node): node is XmlElement => node instanceof XmlElement && isIt(node.name));
  return (Object.entries(attributes).find(([key]) => isIt(key))?.[1] ?? child?.text ?? '').trim();
}

function listed(text: string): string[] {
  return text
    .split(';')
    .map((part) => part.trim())
    .filter(Boolean);
}

/** Replaces the properties to which this file gives one value. Any other stays as it is written. */
function expander(elements: XmlElement[]): (text: string) => string {
  const values = new Map<string, string | null>();
  for (const { children } of elements.filter(({ name }) => name === 'PropertyGroup')) {
    for (const property of children.filter((child) => child instanceof XmlElement)) {
      const [key, value] = [property.name.toLowerCase(), property.text.trim()];
      values.set(key, value.length > 200 || (values.has(key) && values.get(key) !== value) ? null : value);
    }
  }
  return (text) => expandReferences(text, /\$\(([\w.-]+)\)/g, (key) => values.get(key.toLowerCase()) ?? undefined);
}
