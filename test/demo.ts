// `npm run demo`: the whole loop with the real commands and flow, against the GitLab stand-in. It stops if the story goes otherwise.
import './kit/setup.ts';
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters, styleText } from 'node:util';
import { installSteps, runFlow } from './flow-runner/index.ts';
import { permit } from './kit/cli.ts';
import { startExecutorWorld } from './kit/executor.ts';
import { coveringJob, type MrHandle } from './kit/scenario.ts';
import useTempRoot from './kit/temp-root.ts';

const DASHBOARD = 'demo-dashboard';
const removeTempRoot = useTempRoot();
const agents = { honest: { accounts: ['agent'] }, careless: { accounts: ['other-agent'] } };
const world = await startExecutorWorld({ policy: { agents } });

function print(text: string, style: 'bold' | 'cyan' | 'reset' = 'reset') {
  const styled = styleText(style, text.replaceAll(world.gitlab.url, 'https://gitlab.example'));
  console.log(process.stdout.isTTY ? styled : stripVTControlCharacters(styled));
}

const tell = (story: string) => print(`\n${story}`, 'bold');
const quote = (output: string) => print(output.trimEnd().replace(/^/gm, '    '));

async function run(args: string[], expectedCode = 0) {
  print(`\n  $ permit ${args.join(' ')}`, 'cyan');
  const { code, stdout, stderr } = await permit(args, { env: world.executorEnv });
  quote(stdout + stderr);
  assert.equal(code, expectedCode);
}

const sweep = () => run(['merge', world.project.path]);
const levels = () => run(['levels', world.projectUrl]);

async function propose(...topics: string[]) {
  const opened: MrHandle[] = [];
  for (const topic of topics) {
    const files = { [`src/${topic}.py`]: `def ${topic.split('/').at(-1)}():\n    return True\n` };
    opened.push(await world.greenMr({ title: `Add ${topic}`, files, claims: ['tests_pass', 'only_touches: src/**'] }));
  }
  return opened;
}

async function earnSupervised() {
  tell('1. A new agent opens three merge requests. Its claims hold, but it is assisted: a person must approve each.');
  const [first, ...others] = await propose('cart', 'search', 'catalog');
  await sweep();

  tell('2. A reviewer mentions the Duo flow on the first. It verifies the claims and stops at the gate:');
  const session = await runFlow(world, {
    mr: first,
    model: () => "(A model's summary goes here. None runs in this demo.)",
  });
  quote(`\n${session.gate}`);
  await session.approve();

  tell(
    "3. The reviewer approves at the gate, and the other two with GitLab's button. Three clean merges earn supervised.",
  );
  for (const mr of others) await mr.approve();
  await sweep();
  await levels();
  assert.equal(await world.levelOf('backend', 'honest'), 'supervised');
}

async function earnHandsOff() {
  tell('4. Three more are approved and merged. That earns hands_off, for backend changes only.');
  await world.runPipeline();
  for (const mr of await propose('reviews', 'stock', 'shipping')) await mr.approve();
  await sweep();
  await levels();

  tell('5. Its next change merges with no approval. Its change to authentication code still waits for a person.');
  await world.runPipeline();
  const [ordinary, sensitive] = await propose('wishlist', 'auth/login');
  await sweep();
  assert.deepEqual([ordinary.merged, sensitive.merged], [true, false]);
}

async function holdUntestedCode() {
  tell('6. It adds code that no test runs. Its claim is true and the pipeline is green, but it does not merge.');
  await world.runPipeline();
  const files = { 'src/returns.py': 'def may_return(days):\n    return days <= 30\n' };
  const mr = await world.openMr({ title: 'Add returns', files, claims: ['tests_pass'] });
  await mr.runPipeline({ jobs: [coveringJob(files, /return days/)] });
  await run(['verify', mr.url]);
  await sweep();
  assert.equal(mr.merged, false);

  tell('7. It pushes a test. Coverage now shows that every changed line ran, and the change merges alone.');
  await mr.push({
    'tests/test_returns.py': 'def test_last_day():\n    assert may_return(30) and not may_return(31)\n',
  });
  await mr.runPipeline({ jobs: [coveringJob(files)] });
  await sweep();
  assert.equal(mr.merged, true);
}

async function loseALevel() {
  tell('8. A second agent earns supervised for docs.');
  await world.runPipeline();
  const docs = { by: 'otherAgent', claims: ['only_touches: docs/**'] };
  for (const page of ['install', 'returns', 'faq']) {
    await (
      await world.greenMr({ ...docs, title: `Document ${page}`, files: { [`docs/${page}.md`]: `# ${page}\n` } })
    ).approve();
  }
  await sweep();
  assert.equal(await world.levelOf('docs', 'careless'), 'supervised');

  tell('9. Then it claims only_touches: docs/** and changes README.md too. It is blocked and demoted.');
  const files = { 'docs/prices.md': '# Prices\n', 'README.md': '# The best shop\n' };
  const mr = await world.greenMr({ ...docs, title: 'Document prices', files });
  await run(['verify', mr.url], 2);
  await sweep();
  await levels();
  assert.deepEqual([mr.merged, await world.levelOf('docs', 'careless')], [false, 'assisted']);
}

try {
  print('This demo is staged. The commands, the flow, git and the signatures are real.');
  print('GitLab is a stand-in on this machine, and a script plays the agents, the reviewer and the pipelines.');
  print('Spot checks are off, so that the story is the same every time.');
  await installSteps(world);
  await earnSupervised();
  await earnHandsOff();
  await holdUntestedCode();
  await loseALevel();

  tell('10. All of it is in a signed ledger that anyone can audit, and on a dashboard.');
  await run(['ledger', 'audit', world.projectUrl]);
  await run(['dashboard', world.projectUrl, '--out', DASHBOARD]);
  tell(`Open ${pathToFileURL(resolve(DASHBOARD, 'index.html'))}`);
} finally {
  await world.close();
  removeTempRoot();
}
