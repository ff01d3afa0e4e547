import { PermitError } from '../../model/errors.ts';
import type { Report } from '../../model/reports.ts';
import { cobertura } from './cobertura.ts';
import { readCodeQuality } from './code-quality.ts';
import { readCycloneDx } from './cyclonedx.ts';
import type { JsonFormat, XmlFormat } from './format.ts';
import { readGitLabSecurity } from './gitlab-security.ts';
import { isGoCover, readGoCover } from './go-cover.ts';
import { jacoco } from './jacoco.ts';
import { parseJsonDocuments } from './json.ts';
import { junit } from './junit.ts';
import { isLcov, readLcov } from './lcov.ts';
import { checkSize } from './limits.ts';
import { malformed } from './malformed.ts';
import { readSarif } from './sarif.ts';
import { readXmlDocuments } from './xml.ts';

const XML_FORMATS: XmlFormat[] = [junit, cobertura, jacoco];
const JSON_FORMATS: JsonFormat[] = [readCodeQuality, readSarif, readCycloneDx, readGitLabSecurity];

/** Not a log's `[INFO]`, nor a template's `{{`. */
const JSON_START = /^(\{\s*(["}]|$)|\[\s*([{\]]|$))/;
/** Coverage tools put HTML pages, which need not be well-formed XML, beside their reports. */
const HTML = /<(!doctype html|html)[\s>]/i;
/** A report redirected to a file together with its runner's banner. Ignoring it could hide its failures. */
const AFTER_TEXT = {
  XML: /(^|\?>)<(testsuites?[\s>]|coverage\s|report name=)/m,
  JSON: /^[[{][\s{]*(?=")[\s\S]*?\b(check_name|fingerprint|vulnerabilities|scan|runs|bomFormat|specVersion)"\s*:/m,
  LCOV: /^SF:.*\s+(FN|DA)\w*:/m,
  'Go coverage profile': /^mode: (set|count|atomic)\s+\S.*\.go:\d/m,
};

/** One report, recognised by its content. Undefined for a file that is plainly of another kind. */
export function readReport(text: string): Report | undefined {
  const reports = readReports(text);
  if (reports.length > 1) {
    throw new PermitError('UNREADABLE', `The file holds ${reports.length} reports in a row. Give each its own file.`);
  }
  return reports[0];
}

/** The reports among several documents in a row, as GitLab stores a job's files. One bad document fails them all. */
export function readReports(text: string): Report[] {
  checkSize(text);
  return readDocuments(text).filter((report) => report !== undefined);
}

/** The same for a long file, given as its start and the pieces that follow. XML is not held whole. */
export function readLongReports(start: string, rest: Iterable<string>): Report[] {
  const content = start.trimStart();
  if (!content.startsWith('<') || isHtml(content)) return readReports([start, ...rest].join(''));
  function* pieces(): Generator<string> {
    yield start;
    yield* rest;
  }
  return readXmlDocuments(pieces(), XML_FORMATS).filter((report) => report !== undefined);
}

function readDocuments(text: string): (Report | undefined)[] {
  const content = text.trimStart();
  if (content === '') throw malformed('The file is empty');
  if (content.startsWith('<')) return isHtml(content) ? [] : readXmlDocuments([text], XML_FORMATS);
  if (JSON_START.test(content)) return parseJsonDocuments(text).map(readJson);
  if (isGoCover(content)) return [readGoCover(text)];
  if (isLcov(content)) return [readLcov(text)];
  const [format] = Object.entries(AFTER_TEXT).find(([, start]) => start.test(content.slice(0, 4000))) ?? [];
  if (format) throw malformed(`The file has other text before its ${format}`);
  return [];
}

function isHtml(content: string): boolean {
  const firstTag = content.slice(0, 2000).match(/<(!doctype\s+|)[a-z]+[\s>]/i)?.[0];
  return HTML.test(firstTag ?? '');
}

function readJson(document: unknown): Report | undefined {
  for (const read of JSON_FORMATS) {
    const report = read(document);
    if (report) return report;
  }
  return undefined;
}
