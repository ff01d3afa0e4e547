import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ROOT } from '../kit/cli.ts';
import { BASE_TESTS, failing, startWorld, testJob, type World } from '../kit/scenario.ts';

const SAMPLES = join(ROOT, '../shared/platform/api-samples');
const readSample = (path: string) => JSON.parse(readFileSync(join(SAMPLES, path), 'utf8'));
const schemaId = (path: string) => pathToFileURL(join(SAMPLES, 'schemas', path)).href;

// GitLab's schemas are written for a lenient validator, and refer to each other by relative path.
const ajv = new Ajv({ strict: false, validateSchema: false, allErrors: true, logger: false });
addFormats.default(ajv);
for (const path of readdirSync(join(SAMPLES, 'schemas'), { recursive: true }) as string[]) {
  if (!path.endsWith('.json')) continue;
  const schema = readSample(join('schemas', path));
  // Stricter than GitLab itself, which stores a job's log with no format (lib/gitlab/ci/trace/archive.rb).
  if (path.endsWith('/artifact.json')) schema.properties.file_format.type = ['string', 'null'];
  ajv.addSchema(schema, schemaId(path));
}

let world: World;
let ids: Record<string, unknown>;

/** MR 1 is open, discussed and approved, with a failed pipeline; MR 2 is merged. */
beforeAll(async () => {
  world = await startWorld();
  const issue = world.openIssue('Totals are wrong');
  const mr = await world.openMr({ files: { 'src/cart.js': 'export {};\n' }, description: `Closes #${issue.iid}` });
  const jobs = [
    testJob([...BASE_TESTS, failing('pays')], { coverage: 76.28 }),
    { name: 'more', child: [{ name: 'lint' }] },
  ];
  const pipeline = await mr.runPipeline({ jobs });
  await mr.approve();
  await mr.comment('Looks right.');
  await (await world.openMr({ files: { 'docs/a.md': 'A\n' } })).mergeByHand();
  const post = async (path: string, body: object) => (await world.api('maintainer', 'POST', path, body)).body;
  await post(`statuses/${mr.sha}`, {
    state: 'success',
    name: 'audit',
    target_url: world.projectUrl,
    description: 'Fine',
  });
  await post('releases', { tag_name: 'v1', ref: 'main', description: 'First' });
  const schedule = await post('pipeline_schedules', { description: 'Hourly', ref: 'main', cron: '0 * * * *' });
  ids = { pipeline: pipeline.id, job: pipeline.job('test').id, sha: mr.sha, schedule: schedule.id };
});
afterAll(() => world.close());

async function get(path: string) {
  const { status, body } = await world.api(
    'maintainer',
    'GET',
    path.replace(/:(\w+)/, (_, name) => String(ids[name])),
  );
  expect(status).toBe(200);
  expect(body).not.toEqual([]);
  return body;
}

const V4 = 'public_api/v4';
const each = (schema: string) => ({ type: 'array', minItems: 1, items: { $ref: schemaId(`${schema}.json`) } });
const one = (schema: string) => ({ $ref: schemaId(`${schema}.json`) });
const inside = (name: string, schema: object) => ({ required: [name], properties: { [name]: schema } });

it.each([
  ['/user', one(`${V4}/user/public`)],
  ['/users?username=agent', each(`${V4}/user/basic`)],
  ['/metadata', one(`${V4}/metadata`)],
  ['members/all', one(`${V4}/members`)],
  ['/groups/acme/merge_requests', one(`${V4}/merge_requests`)],
  ['merge_requests', one(`${V4}/merge_requests`)],
  ['merge_requests/1', one(`${V4}/merge_request`)],
  ['merge_requests/1', inside('head_pipeline', one(`${V4}/pipeline/detail`))],
  ['merge_requests/2', one(`${V4}/merge_request`)],
  ['merge_requests/1/notes', one(`${V4}/notes`)],
  ['merge_requests/1/discussions', { items: inside('notes', one(`${V4}/notes`)) }],
  ['merge_requests/1/commits', one(`${V4}/commits`)],
  ['merge_requests/1/pipelines', one(`${V4}/pipelines`)],
  ['merge_requests/1/closes_issues', each(`${V4}/issue`)],
  ['pipelines', one(`${V4}/pipelines`)],
  ['pipelines/:pipeline', one(`${V4}/pipeline/detail`)],
  [
    'pipelines/:pipeline/test_report',
    inside('test_suites', { minItems: 1, items: inside('test_cases', each('entities/test_case')) }),
  ],
  ['pipelines?source=parent_pipeline', one(`${V4}/pipelines`)],
  ['jobs?scope=success', each(`${V4}/job`)],
  ['jobs/:job', inside('artifacts', each(`${V4}/artifact`))],
  ['repository/commits', one(`${V4}/commits`)],
  ['repository/commits/:sha', one(`${V4}/commit/detail`)],
  ['repository/commits/:sha/merge_requests', one(`${V4}/merge_requests`)],
  ['repository/branches', each(`${V4}/branch`)],
  ['issues/1', one(`${V4}/issue`)],
  ['releases/v1', one(`${V4}/release`)],
  ['pipeline_schedules/:schedule', one('pipeline_schedule')],
])("GET %s passes GitLab's schema", async (path, schema) => {
  ajv.validate(schema, await get(path));
  expect(ajv.errorsText()).toBe('No errors');
});

const kindOf = (value: unknown) => (Array.isArray(value) ? 'array' : typeof value);

/** Where `ours` lacks a field of the sample, or gives it another type. Null stands for any type. */
function differences(sample: any, ours: any, at = ''): string[] {
  if (ours === undefined) return [at];
  if (sample === null || ours === null) return [];
  if (kindOf(sample) !== kindOf(ours)) return [`${at} is not ${kindOf(sample)}`];
  if (Array.isArray(sample)) return sample.length > 0 && ours.length > 0 ? differences(sample[0], ours[0], at) : [];
  if (typeof sample !== 'object') return [];
  return Object.keys(sample).flatMap((key) => differences(sample[key], ours[key], at ? `${at}.${key}` : key));
}

const recorded = (name: string) => readSample(`recorded/${name}.json`)[0].response;
const fixture = (name: string) => readSample(`client-fixtures/${name}.json`);

// The last column names what the sample has and the stand-in leaves out: retired, paid or of no use here.
it.each([
  ['merge_requests/1', recorded('getMergeRequestInfo'), []],
  ['merge_requests/1', fixture('mergeableMr'), []],
  ['merge_requests/2', fixture('mergedMr'), []],
  [
    'merge_requests',
    fixture('mrList'),
    ['author.created_at', 'label_details', 'allow_collaboration', 'allow_maintainer_to_push'],
  ],
  ['merge_requests/1/approvals', recorded('getMergeRequestApprovals'), []],
  ['merge_requests/1/diffs', recorded('getMergeRequestDiffs'), []],
  ['merge_requests/1/notes', recorded('getMergeRequestNotes'), ['attachment']],
  ['merge_requests/1/discussions', recorded('getMergeRequestDiscussions'), ['notes.attachment']],
  ['merge_requests/1/versions', fixture('merge-request-versions'), []],
  [
    'merge_requests/1/closes_issues',
    fixture('closesIssuesList'),
    ['merge_requests_count', 'weight', 'blocking_issues_count'],
  ],
  ['repository/files/README.md?ref=main', recorded('getFileContents'), []],
  ['repository/commits/:sha/statuses?name=audit', [fixture('commit-status')], []],
  ['pipelines', fixture('ciList'), []],
  ['pipelines/:pipeline', fixture('ci_get-0'), []],
  ['pipelines/:pipeline/bridges', [fixture('bridge')], ['user.skype']],
  ['pipelines/:pipeline/test_report_summary', fixture('pipeline-test-report-summary'), []],
  // This sample's `project` is its client's own: GitLab sends one setting there.
  ['jobs/:job', { ...fixture('job'), project: null }, ['user.skype']],
  ['events?action=commented', fixture('project-events'), []],
  ['events?action=pushed', fixture('project-events').filter((event: any) => event.push_data), []],
  ['protected_branches/main', fixture('protected-branch'), []],
])('GET %s has the fields and types of a real answer', async (path, sample, leftOut) => {
  expect(differences(sample, await get(path))).toEqual(leftOut);
});
