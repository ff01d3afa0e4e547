import { SaxesParser } from 'saxes';
import type { Job, Pipeline } from '../state.ts';
import { familyOf, latestJobs } from './pipelines.ts';

interface Suite {
  name: string;
  error: string | null;
  cases: Map<string, any>;
  jobIds: number[];
}

const STATUSES = ['error', 'failed', 'success', 'skipped'];

/** lib/gitlab/ci/parsers/test/junit.rb: counts in attributes and rerun elements are ignored. */
function readCases(xml: string, suite: Suite) {
  const parser = new SaxesParser();
  const open: { name: string; attributes: Record<string, string>; text: string; children: Record<string, string> }[] =
    [];
  const addText = (text: string) => {
    if (open.length > 0) open.at(-1)!.text += text;
  };
  parser.on('opentag', ({ name, attributes }) => open.push({ name, attributes, text: '', children: {} }));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    const { name, attributes, text, children } = open.pop()!;
    const parent = open.at(-1);
    if (parent?.name === 'testcase') parent.children[name] = text.trim() || (attributes.message ?? '');
    if (name !== 'testcase' || !parent || !open.every((each) => /^testsuites?$/.test(each.name))) return;
    const cause = ['failure', 'error', 'skipped'].find((element) => element in children);
    const status = cause === 'failure' ? 'failed' : (cause ?? 'success');
    const out = children['system-out'] && `System Out:\n\n${children['system-out']}`;
    suite.cases.set(`${status} ${parent.attributes.name ?? suite.name}_${attributes.classname}_${attributes.name}`, {
      status,
      name: attributes.name || '(No name)',
      classname: attributes.classname ?? null,
      file: attributes.file ?? null,
      execution_time: Number.parseFloat(attributes.time ?? '') || 0,
      system_output: [cause && children[cause], out].filter(Boolean).join('\n\n') || null,
      stack_trace: null,
      recent_failures: null,
    });
  });
  parser.write(xml).close();
}

/** A suite is a job's group, so shards share one, as do `test [a]` and `test [b]`. Only matrix jobs keep their names. */
function suitesOf(jobs: Job[]) {
  const suites = new Map<string, Suite>();
  for (const job of jobs.filter((each) => each.reports?.junit !== undefined && each.finishedAt)) {
    const name = job.matrix ? job.name : job.name.replace(/(?:[\s:]+(?:\d+[\s:/\\]+\d+|\[.*\])){1,3}\s*$/, '');
    const suite: Suite = suites.get(name) ?? { name, error: null, cases: new Map(), jobIds: [] };
    suites.set(name, suite);
    suite.jobIds.push(job.id);
    for (const file of [job.reports!.junit!].flat()) {
      try {
        if (file.length > 0) readCases(Buffer.from(file).toString(), suite);
      } catch (error) {
        suite.error = `JUnit XML parsing failed: ${(error as Error).message}`;
      }
    }
  }
  return [...suites.values()].map((suite) => {
    const cases = suite.error ? [] : [...suite.cases.values()];
    cases.sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
    return { ...suite, cases };
  });
}

function counts(cases: any[]) {
  const having = (status: string) => cases.filter((each) => each.status === status).length;
  return {
    total_time: cases.reduce((sum, each) => sum + each.execution_time, 0),
    total_count: cases.length,
    success_count: having('success'),
    failed_count: having('failed'),
    skipped_count: having('skipped'),
    error_count: having('error'),
  };
}

const jobsOf = (pipeline: Pipeline) => familyOf(pipeline).flatMap(latestJobs);

/** Parsed from the artifacts, so it is all zeros once they expire. */
export function testReport(pipeline: Pipeline) {
  const suites = suitesOf(jobsOf(pipeline).filter((job) => !job.expired && !job.erased));
  return {
    ...counts(suites.flatMap((suite) => suite.cases)),
    test_suites: suites.map(({ name, cases, error }) => ({
      name,
      ...counts(cases),
      suite_error: error,
      test_cases: cases,
    })),
  };
}

/** Stored after each job, so it outlives the artifacts. */
export function testReportSummary(pipeline: Pipeline) {
  const suites = suitesOf(jobsOf(pipeline));
  const total = counts(suites.flatMap((suite) => suite.cases));
  return {
    total: {
      time: total.total_time,
      count: total.total_count,
      success: total.success_count,
      failed: total.failed_count,
      skipped: total.skipped_count,
      error: total.error_count,
      suite_error: suites.find((suite) => suite.error)?.error ?? null,
    },
    test_suites: suites.map(({ name, cases, error, jobIds }) => ({
      name,
      ...counts(cases),
      build_ids: jobIds,
      suite_error: error,
    })),
  };
}
