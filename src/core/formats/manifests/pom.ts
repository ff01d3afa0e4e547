import { XMLParser, XMLValidator } from 'fast-xml-parser';
import * as z from 'zod';
import { malformed, shaped } from '../reports/malformed.ts';
import { addTool, type Contents, emptyContents, entriesOf, expandReferences } from './contents.ts';

const Pom = z.lazy(() => {
  const text = z.string().optional();
  // An empty element is parsed as an empty string.
  const element = <T extends z.ZodType>(schema: T) => z.preprocess((value) => value || undefined, schema.optional());
  const artifact = z.object({ groupId: text, artifactId: z.string(), version: text });
  const dependencies = element(z.object({ dependency: z.array(artifact).default([]) }));
  const plugins = element(z.object({ plugin: z.array(artifact.extend({ dependencies })).default([]) }));
  const extensions = element(z.object({ extension: z.array(artifact).default([]) }));
  const section = z.object({
    properties: element(z.record(z.string(), z.unknown())),
    dependencies,
    dependencyManagement: element(z.object({ dependencies })),
    build: element(z.object({ plugins, extensions, pluginManagement: element(z.object({ plugins })) })),
  });
  const project = section.extend({
    ...artifact.partial().shape,
    parent: element(artifact),
    profiles: element(z.object({ profile: z.array(element(section)).default([]) })),
  });
  return z.object({ project });
});
type Project = z.infer<typeof Pom>['project'];

const REPEATED = ['dependency', 'plugin', 'extension', 'profile'];
const OWN_VERSION = /^\$\{((project|pom)\.(parent\.)?version|revision)\}$/;

export function readPom(text: string): Contents {
  const { project } = shaped(Pom, parseXml(text), 'pom.xml');
  const sections = [project, ...(project.profiles?.profile ?? []).flatMap((profile) => profile ?? [])];
  const expand = expander(project);
  const group = expand(project.groupId ?? project.parent?.groupId ?? '');
  const contents = emptyContents(project.artifactId && expand(`${group}:${project.artifactId}`));

  for (const { dependencies, dependencyManagement, build } of sections) {
    for (const { groupId, artifactId, version } of [dependencies, dependencyManagement?.dependencies].flatMap(
      (list) => list?.dependency ?? [],
    )) {
      const name = expand(`${groupId ?? ''}:${artifactId}`);
      if (name.startsWith(`${group}:`) && OWN_VERSION.test(version ?? '')) contents.local.push(name);
      else if (name.includes('${') || !groupId) contents.opaque.push(`the computed name ${name}`);
      else contents.dependencies.push({ name, version: version && expand(version) });
    }
    const plugins = [build?.plugins, build?.pluginManagement?.plugins].flatMap((list) => list?.plugin ?? []);
    const tools = [
      ...plugins,
      ...plugins.flatMap((plugin) => plugin.dependencies?.dependency ?? []),
      ...(build?.extensions?.extension ?? []),
    ];
    for (const { groupId = 'org.apache.maven.plugins', artifactId, version } of tools)
      addTool(contents, expand(`${groupId}:${artifactId}`), version && expand(version));
  }
  // A parent outside the project's own group brings its plugins and dependencies with it.
  if (project.parent?.groupId && project.parent.groupId !== group)
    addTool(contents, `${project.parent.groupId}:${project.parent.artifactId}`, project.parent.version);
  return contents;
}

/** Replaces the properties that this file defines. Those of a parent stay as they are written. */
function expander({ properties, parent, groupId, artifactId, version }: Project): (text: string) => string {
  const own = {
    groupId: groupId ?? parent?.groupId,
    artifactId,
    version: version ?? parent?.version,
    'parent.groupId': parent?.groupId,
    'parent.artifactId': parent?.artifactId,
    'parent.version': parent?.version,
  };
  const values = new Map(entriesOf(own, properties));
  const lookUp = (key: string): string | undefined => {
    const value = values.get(key) ?? values.get(key.replace(/^(project|pom)\./, ''));
    return typeof value === 'string' && value.length < 200 ? value : undefined;
  };
  return (text) => expandReferences(text, /\$\{([^${}]+)\}/g, lookUp);
}

function parseXml(text: string): unknown {
  const xml = text.trimStart();
  // The parser alone would accept a file that is cut off.
  if (XMLValidator.validate(xml) !== true) throw malformed('The XML is cut off or not well formed');
  const isArray = (name: string): boolean => REPEATED.includes(name);
  try {
    return new XMLParser({ parseTagValue: false, processEntities: false, removeNSPrefix: true, isArray }).parse(xml);
  } catch {
    throw malformed('The XML nests too deeply or declares an external entity');
  }
}
