import { decodeText } from '../../../core/formats/text.ts';
import { PermitError } from '../../../core/model/errors.ts';
import { type Catalog, type CatalogFormat, type CatalogReader, MalformedCatalog } from './catalog.ts';

export const MAX_CATALOG_BYTES = 32 * 1024 * 1024;

const FORMATS: Record<CatalogFormat, { name: RegExp; load: () => Promise<CatalogReader> }> = {
  json: { name: /\.json$/i, load: async () => (await import('./json.ts')).readJson },
  arb: { name: /\.arb$/i, load: async () => (await import('./arb.ts')).readArb },
  yaml: { name: /\.ya?ml$/i, load: async () => (await import('./yaml.ts')).readYaml },
  po: { name: /\.pot?$/i, load: async () => (await import('./po.ts')).readPo },
  xliff: { name: /\.(xlf|xliff)$/i, load: async () => (await import('./xliff.ts')).readXliff },
  properties: { name: /\.properties$/i, load: async () => (await import('./properties.ts')).readProperties },
  android: { name: /\.xml$/i, load: async () => (await import('./android.ts')).readAndroid },
  strings: { name: /\.strings$/i, load: async () => (await import('./strings.ts')).readStrings },
};
const NAMES = Object.keys(FORMATS) as CatalogFormat[];

export function formatOf(file: string): CatalogFormat | undefined {
  return NAMES.find((format) => FORMATS[format].name.test(file));
}

export async function readCatalog(file: string, bytes: Uint8Array): Promise<Catalog> {
  const format = formatOf(file);
  if (!format) {
    const known = '.json, .arb, .yml, .po, .pot, .xlf, .properties, Android .xml or .strings';
    throw new PermitError('UNREADABLE', `${file} is not in a supported catalog format. Pass a ${known} file.`);
  }
  const read = await FORMATS[format].load();
  try {
    return { file, format, ...read(decodeText(bytes).replaceAll('\r\n', '\n'), bytes) };
  } catch (cause) {
    if (!(cause instanceof MalformedCatalog)) throw cause;
    const reason = cause.message.replace(/\.$/, '');
    throw new PermitError('UNREADABLE', `${file}:${cause.line}: ${reason}. Fix the file.`, { cause });
  }
}
