import { expect, it } from 'vitest';
import { remedyFor } from '../../../src/features/executor/decide/breakage.ts';
import { approval, BASE, judge, minute } from '../../core/decide/judge.ts';

const red = { red: { commit: BASE, jobs: ['test'], since: minute(30) } };
const untested = (pipeline: string, at = 59) => ({ untested: { mr: 7, mergedAt: minute(at), pipeline } });

it.each([
  ['green', {}, [], 'ready', 'hands_off'],
  ['red', red, [], 'needs_approval', 'branch_red'],
  ['red, approved before', red, [approval({ at: 20 })], 'needs_approval', 'approval_refused'],
  ['red, approved since', red, [approval({ at: 40 })], 'ready', 'approved'],
  ['running', untested('running'), [], 'wait', 'branch_pending'],
  ['about to start', untested('missing'), [], 'wait', 'branch_pending'],
  ['running without end', untested('running', -3000), [], 'needs_approval', 'branch_untested'],
  ['running without end, approved', untested('running', -3000), [approval()], 'ready', 'approved'],
  ['cancelled', untested('stopped'), [], 'needs_approval', 'branch_untested'],
  ['never run, just merged', untested('unlikely', 60), [], 'wait', 'branch_pending'],
  ['never run', untested('unlikely'), [], 'ready', 'hands_off'],
  ['unreadable', { unreadable: true }, [], 'needs_approval', 'branch_untested'],
])('a default branch that is %s', (_name, branch, approvals, decision, code) => {
  const judged = judge({ level: 'hands_off', request: { branch, approvals } });
  expect([judged.decision, judged.codes[0]]).toEqual([decision, code]);
  expect(judged.expiresAt !== undefined).toBe(decision === 'wait');
});

const job = { name: 'test', status: 'failed', attempts: 2, failedAttempts: 1, reports: ['junit'], failsTests: true };
const passed = [
  { name: 'test', status: 'passed', reports: ['junit'] },
  { name: 'build', status: 'passed', reports: [] },
];
const silent = { reports: [], failsTests: false };

it.each([
  ['a first failure', { attempts: 1, failedAttempts: 0 }, {}, { step: 'retry' }],
  ['a test that fails twice', {}, {}, { step: 'revert', demotes: true }],
  ['a test that fails twice beside documentation', {}, { isDocsOnly: true }, { step: 'revert', demotes: false }],
  ['a build that fails twice', { ...silent, name: 'build' }, {}, { step: 'revert', demotes: false }],
  ['a job that died before its tests', silent, {}, { step: 'report' }],
  ["a runner's failure at the retry", { status: 'not_run' }, {}, { step: 'report' }],
  ["a runner's failure at first", { failedAttempts: 0 }, {}, { step: 'report' }],
  ['a deployment', { name: 'ship', stage: 'deploy', attempts: 1 }, {}, { step: 'report' }],
  ['a job that did not run before', { name: 'e2e' }, {}, { step: 'report' }],
  ['a pipeline that has not ended', {}, { isRunning: true }, { step: 'wait' }],
  ['no jobs', {}, { failed: [] }, { step: 'report' }],
  ['an unknown parent', {}, { parent: undefined }, { step: 'report' }],
  ['a red parent', {}, { parent: { result: 'red', jobs: passed } }, { step: 'report' }],
  ['a running parent', {}, { parent: { result: 'running', jobs: [] } }, { step: 'wait' }],
])('the remedy for %s', (_name, ofJob, rest, remedy) => {
  const merge: any = { failed: [{ ...job, ...ofJob }], parent: { result: 'green', jobs: passed }, ...rest };
  expect(remedyFor(merge)).toMatchObject(remedy);
});
