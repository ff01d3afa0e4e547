import * as z from 'zod';
import type { TestCase, TestReport, TestStatus } from '../../model/reports.ts';
import { keptOutput } from '../test-output.ts';
import { countTests } from './counts.ts';
import type { Attributes, XmlFormat, XmlReader } from './format.ts';
import { shaped } from './malformed.ts';

const Case = z.lazy(() =>
  z.object({
    name: z.string().default(''),
    classname: z.string().default(''),
    file: z.string().optional(),
    status: z.string().optional(),
  }),
);
const Suite = z.lazy(() => {
  const total = z.coerce.number().optional().catch(undefined);
  return z.object({
    name: z.string().default(''),
    file: z.string().optional(),
    tests: total,
    failures: total,
    errors: total,
  });
});
type Suite = z.infer<typeof Suite>;

const WORST_LAST: TestStatus[] = ['passed', 'skipped', 'failed', 'errored'];
const BY_ELEMENT = new Map<string, TestStatus>([
  ['skipped', 'skipped'],
  ['failure', 'failed'],
  ['error', 'errored'],
]);
/** GoogleTest, CTest and Catch2 may say it in an attribute, with no child element. */
const BY_ATTRIBUTE = new Map<string, TestStatus>([
  ['disabled', 'skipped'],
  ['notrun', 'skipped'],
  ['skipped', 'skipped'],
  ['fail', 'failed'],
  ['failed', 'failed'],
  ['error', 'errored'],
]);
const EARLIER_ATTEMPT = /^(flaky|rerun)(Failure|Error)$/;

export const junit: XmlFormat = { roots: ['testsuites', 'testsuite', 'testcase'], start: () => new JunitReader() };

class JunitReader implements XmlReader {
  private readonly cases: TestCase[] = [];
  private readonly suiteErrors: string[] = [];
  private readonly openSuites: Suite[] = [];
  private readonly openCases: TestCase[] = [];
  private readonly topSuites: Suite[] = [];
  private root: Suite | undefined;
  /** The open case's first failure. Some runners fill its attribute, some its text. */
  private failure: { message: string; text: string } | undefined;

  open(element: string, attributes: Attributes, parent: string | undefined): void {
    if (element === 'testcase') this.openCase(attributes);
    else if (isSuite(element)) this.openSuite(element, attributes);
    else if (parent === 'testcase') this.addResult(element, attributes);
    else if (isSuite(parent) && (element === 'error' || element === 'failure')) {
      this.suiteErrors.push(this.openSuites.at(-1)?.name ?? '');
    }
  }

  wantsText(): boolean {
    return this.failure !== undefined;
  }

  text(text: string): void {
    if (this.failure) this.failure.text += text;
  }

  close(element: string): void {
    if (isSuite(element)) this.openSuites.pop();
    if (this.failure) this.closeFailure(this.failure);
    if (element !== 'testcase') return;
    const test = this.openCases.pop();
    if (test?.flaky && test.status !== 'passed') delete test.flaky;
  }

  finish(): TestReport {
    const report: TestReport = { kind: 'tests', cases: this.cases, suiteErrors: this.suiteErrors };
    const tests = this.stated('tests');
    const header = { tests: tests ?? 0, failed: this.stated('failures') ?? 0, errored: this.stated('errors') ?? 0 };
    const counts = countTests(this.cases);
    const agrees = header.tests === counts.tests && header.failed + header.errored === counts.failed + counts.errored;
    const silent = tests === undefined && header.failed + header.errored === 0;
    return agrees || silent ? report : { ...report, header };
  }

  private openSuite(element: string, attributes: Attributes): void {
    const suite = shaped(Suite, attributes, 'JUnit suite');
    [suite.name, suite.file] = [copyOf(suite.name), suite.file && copyOf(suite.file)];
    this.root ??= suite;
    if (this.openSuites.length === 1) this.topSuites.push(suite);
    // The outer <testsuites> names the run, often with a time in it, so it is no part of a test's identity.
    this.openSuites.push(element === 'testsuites' ? { name: '' } : suite);
  }

  private openCase(attributes: Attributes): void {
    const { name, classname, file, status } = shaped(Case, attributes, 'JUnit case');
    const suite = this.openSuites.at(-1);
    const previous = this.cases.at(-1);
    const test: TestCase = {
      suite: suite?.name ?? '',
      classname: previous?.classname === classname ? previous.classname : copyOf(classname),
      name: copyOf(name),
      status: BY_ATTRIBUTE.get(status?.toLowerCase() ?? '') ?? 'passed',
    };
    if (file ?? suite?.file) test.file = file === undefined ? suite?.file : copyOf(file);
    this.cases.push(test);
    this.openCases.push(test);
  }

  private addResult(element: string, { message = '' }: Attributes): void {
    const test = this.openCases.at(-1);
    if (!test) return;
    const status = BY_ELEMENT.get(element);
    if (status && WORST_LAST.indexOf(status) > WORST_LAST.indexOf(test.status)) test.status = status;
    if (EARLIER_ATTEMPT.test(element)) test.flaky = true;
    if ((element === 'failure' || element === 'error') && !test.output) this.failure = { message, text: '' };
  }

  private closeFailure({ message, text }: { message: string; text: string }): void {
    const test = this.openCases.at(-1);
    const isRepeated = text.replace(/\s+/g, '').includes(message.replace(/\s+/g, '').slice(0, 40));
    const output = keptOutput(isRepeated ? text : `${message}\n${text}`).trim();
    if (test && output) test.output = copyOf(output);
    this.failure = undefined;
  }

  /** The root's figure, else the sum over the suites just below it: deeper ones repeat their parents' totals. */
  private stated(field: 'tests' | 'failures' | 'errors'): number | undefined {
    const figures = this.topSuites.flatMap((suite) => suite[field] ?? []);
    return this.root?.[field] ?? (figures.length > 0 ? figures.reduce((sum, figure) => sum + figure) : undefined);
  }
}

/** A string cut from another keeps all of that one in memory. */
function copyOf(text: string): string {
  return JSON.parse(JSON.stringify(text));
}

function isSuite(element: string | undefined): boolean {
  return element === 'testsuite' || element === 'testsuites';
}
