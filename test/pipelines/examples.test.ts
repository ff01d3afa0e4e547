import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { sweep } from '../../src/features/executor/run.ts';
import { cloneOf } from '../features/install/kit.ts';
import { permit, ROOT } from '../kit/cli.ts';
import { tempDir, writeFiles } from '../kit/repo.ts';
import { type JobSpec, startWorld } from '../kit/scenario.ts';

const PAGE = readFileSync(join(ROOT, 'docs/examples.md'), 'utf8');
const blocksOf = (language: string) =>
  [...PAGE.matchAll(/^```(\w+)\n(.*?)^```/gms)].flatMap(([, name, code]) => (name === language ? [code] : []));

/** The page's change, for a function of another name. Each block names its file in its first line. */
function changeIn(language: string, name: string): Record<string, string> {
  const blocks = blocksOf(language).map((code) => code.replaceAll('stars', name));
  return Object.fromEntries(blocks.map((code) => [/^\S+ (.*)/.exec(code)![1], code.slice(code.indexOf('\n') + 1)]));
}

/** Runs the page's job on these files, and keeps the artifacts that it declares. */
async function runJob(ci: string, files: Record<string, string>): Promise<JobSpec[]> {
  const { script, artifacts } = parse(ci).test;
  const cwd = tempDir(files);
  // Debian's Python has Debian's pytest.
  const PATH = script.startsWith('python') ? '/usr/bin:/bin' : process.env.PATH;
  await promisify(execFile)('sh', ['-c', script], { cwd, env: { PATH } });
  const read = (path: string) => readFileSync(join(cwd, path));
  const { junit, coverage_report: coverage } = artifacts.reports;
  const paths = Object.fromEntries((artifacts.paths ?? []).map((path) => [path, read(path)]));
  return [
    { name: 'test', paths, reports: { junit: read(junit), ...(coverage && { cobertura: read(coverage.path) }) } },
  ];
}

it.each([
  ['python', blocksOf('yaml')[0], { 'shop/__init__.py': '' }],
  ['js', blocksOf('yaml')[1], { 'package.json': '{ "type": "module" }\n' }],
])('the %s example goes from replay to a hands-off merge', async (language, ci, scaffold) => {
  const tree = { ...scaffold, '.gitlab-ci.yml': ci, ...changeIn(language, 'cart') };
  const world = await startWorld({ files: tree, baseJobs: await runJob(ci, tree) });
  onTestFinished(world.close);
  const clone = await cloneOf(world);
  async function type(block: string) {
    let output = '';
    for (const line of block.trim().split('\n')) {
      const [program, ...args] = line.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ''));
      if (program === 'git') await clone.git(...args);
      else {
        const { code, stdout, stderr } = await permit(args, { cwd: clone.dir, env: world.env('maintainer') });
        expect(code, `${line}\n${stdout}${stderr}`).toBe(0);
        output += stdout;
      }
    }
    return output;
  }
  const variable = (name: string) => world.project.variables.find(({ key }) => key === name)!.value;
  async function runExecutor() {
    const env = { GITLAB_TOKEN: variable('PERMIT_TOKEN'), PERMIT_SIGNING_KEY: variable('PERMIT_SIGNING_KEY') };
    return (await sweep({ project: world.projectUrl, env: { ...world.env('maintainer'), ...env } })).visited;
  }
  async function propose(files: Record<string, string>) {
    const mr = await world.openMr({ files, description: blocksOf('markdown')[0] });
    await mr.runPipeline({ jobs: await runJob(ci, { ...tree, ...files }) });
    return mr;
  }
  const testMain = async () => world.runPipeline({ jobs: await runJob(ci, tree) });

  const [install, look] = blocksOf('sh');
  expect(await type(install)).toContain('0 problems, 0 warnings');
  await testMain();

  const changes = ['a', 'b', 'c', 'd', 'e', 'f'].map((letter) => changeIn(language, `rule_${letter}`));
  const reviewed = [];
  for (const files of changes) reviewed.push(await propose(files));
  await runExecutor();
  for (const mr of reviewed) await mr.mergeByHand();
  Object.assign(tree, ...changes);
  await runExecutor();
  expect(await type(look)).toMatch(/agent +backend +hands_off/);

  await clone.git('pull');
  writeFiles(clone.dir, {
    '.permit/policy.yml': clone.read('.permit/policy.yml').replace('mode: observe', 'mode: enforce'),
  });
  await clone.push();
  await testMain();
  const weaker = Object.entries(changeIn(language, 'weaker')).map(([path, code]) => [
    path,
    code.replace(/.*\(100\).*\n/, ''),
  ]);
  await propose(Object.fromEntries(weaker));
  expect(await runExecutor()).toMatchObject([{ merged: false, reasons: [{ code: 'untested' }] }]);

  let code = 'spot_check';
  for (let tries = 0; code === 'spot_check' && tries < 9; tries++) {
    const mr = await propose(changeIn(language, `stars${tries || ''}`));
    code = (await runExecutor()).find(({ iid }) => iid === mr.iid)!.reasons[0].code;
    expect([code, mr.merged]).toEqual(mr.merged ? ['hands_off', true] : ['spot_check', false]);
  }
  expect(code).toBe('hands_off');
});
