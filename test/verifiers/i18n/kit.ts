import type { VerifierResult } from '../../../src/core/model/verdict.ts';
import { readCatalog } from '../../../src/verifiers/i18n/formats/index.ts';
import { judgeI18nPair } from '../../../src/verifiers/i18n/index.ts';
import { I18nSettings } from '../../../src/verifiers/i18n/settings.ts';

export const defaults = I18nSettings.parse({});

export const read = (file: string, content: string | object) =>
  readCatalog(file, Buffer.from(typeof content === 'string' ? content : JSON.stringify(content, null, 2)));

/** Each finding as "severity kind key". */
export const summary = (result?: VerifierResult) =>
  result?.verdict.evidence.map(({ severity, kind, key }) => `${severity} ${kind} ${key}`.trim());

export async function judge(targetFile: string, source: string | object, target: string | object) {
  const sourceFile = targetFile.replace(/^[^.]+/, 'source');
  return judgeI18nPair(await read(sourceFile, source), await read(targetFile, target), defaults);
}

export const android = (body: string) => `<resources>\n${body}\n</resources>`;
export const xliff = (units: string) => `<xliff version="1.2"><file><body>\n${units}\n</body></file></xliff>`;
export const po = (body: string, forms = 2) =>
  `msgid ""\nmsgstr "Plural-Forms: nplurals=${forms}; plural=n!=1;\\n"\n\n${body}\n`;
