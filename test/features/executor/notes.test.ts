import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { expect, it } from 'vitest';
import { Policy } from '../../../src/core/policy/schema.ts';
import { link, text } from '../../../src/core/render/markdown.ts';
import { renderHowToApprove } from '../../../src/core/render/note.ts';
import { BASE_TESTS, failing, testJob } from '../../kit/scenario.ts';
import { sharedWorld } from './shared-world.ts';

const world = sharedWorld();
const parse = (markdown: string) =>
  fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

it('keeps one note current', async () => {
  const mr = await world.greenMr({ claims: ['tests_pass', 'docs_only'] });
  await world.sweep();
  expect(mr.notes().map(({ body }) => body)).toEqual([expect.stringMatching(/blocked[\s\S]*docs_only/)]);
  expect(mr.notes()[0].body).not.toContain('To approve');
  await mr.edit({ claims: ['tests_pass'] });
  await world.sweep();
  expect(mr.notes().map(({ body }) => body)).toEqual([expect.stringMatching(/needs approval[\s\S]*Approve button/)]);
});

it.each([
  [{}, "press GitLab's Approve button."],
  [{ mode: 'observe' }, "press GitLab's Approve button. The policy is in observe mode, so a person also merges."],
  [
    { trust: { flowAccounts: ['@ai-permit'] } },
    "mention `@ai-permit` and answer at its gate, or press GitLab's Approve button.",
  ],
  [{ trust: { flowAccounts: [7] }, approvals: { via: ['gate'] } }, 'mention the Permit flow and answer at its gate.'],
  [
    { approvals: { via: ['gate'] } },
    'a Maintainer first has to run `permit catalog install`, or add `gitlab` to `approvals.via`.',
  ],
])('names only the ways to approve that work: %j', (policy, how) => {
  expect(renderHowToApprove(Policy.parse({ mode: 'enforce', ...policy }))).toBe(`**To approve:** ${how}`);
});

it("does not take someone else's note with our marker for its own", async () => {
  const mr = await world.greenMr();
  const planted = await mr.comment('<!-- permit-gate:status -->\n\n### Permit Gate: ready to merge', 'agent');
  await world.sweep();
  expect(planted.body).toContain('ready to merge');
  expect(mr.notes('executor')).toHaveLength(1);
});

it("gives a blocked agent its test's message and line, and keeps the message out of the ledger", async () => {
  const mr = await world.openMr({ files: { 'src/pay.js': 'pay();\n' }, claims: ['tests_pass'] });
  const output = 'Error: refused glpat-abcdefghijklmnopqrst\n    at pay (/builds/acme/shop/src/pay.js:1:1)';
  await mr.runPipeline({ jobs: [testJob([...BASE_TESTS, failing('pays', output)])] });
  await world.sweep();
  const [{ body }] = mr.notes('executor');
  expect(body).toContain(`(${world.projectUrl}/-/blob/${mr.sha}/src/pay.js#L1)\n  - \`Error: refused [hidden]\``);
  expect(body).toContain('**Next:** @agent Fix the test');
  expect(JSON.stringify(await world.records())).not.toContain('Error: refused');
});

it('lets no quick action, mention or markup through from a claim, a path or a test name', async () => {
  const hostile = '`\n/close\n\r/approve @reviewer <img src=x> [a](https://a.example)';
  const claims = ['tests_pass', 'only_touches: docs/**', 'job_passes: ``` <b>x</b> ![i](https://a.example)'];
  const mr = await world.openMr({
    files: { [`src/${hostile.replace('//', '')}.py`]: 'a = 1\n' },
    title: 'Hostile',
    claims,
  });
  await mr.runPipeline({ jobs: [testJob([...BASE_TESTS, failing(hostile, hostile)])] });
  await world.sweep();

  const [{ body }] = mr.notes('executor');
  expect(body).toContain('@reviewer');
  const byExecutor = ({ by }) => by === 'executor';
  expect(world.gitlab.quickActions.filter(byExecutor)).toEqual([]);
  expect(new Set(world.gitlab.mentions.filter(byExecutor).map(({ username }) => username))).toEqual(new Set(['agent']));
  const nodes = nodesOf(parse(body));
  const html = nodes.filter(({ type }) => type === 'html').map(({ value }) => value);
  expect(html).toEqual([
    '<!-- permit-gate:status -->',
    expect.stringMatching(/^<details><summary>[\w ,]+<\/summary>$/),
    '</details>',
    '<sub>',
    '</sub>',
  ]);
  expect(nodes.filter(({ url }) => url && !url.startsWith(world.projectUrl))).toEqual([]);
});

it('renders any text as words and code spans on one line', () => {
  const pieces = fc.constantFrom(
    ...'`*_[]()<>!#@%$~&|\\/:\n\r\u2028 a1.-'.split(''),
    'www.a.example',
    'https://a.example',
    '```',
  );
  const property = fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
    const rendered = `- Reason: ${text(parts.join(''))} ${link(parts.join(''), 'javascript:alert(1)')}`;
    const nodes = nodesOf(parse(rendered).children[0].children[0].children[0]).slice(1);
    expect(rendered).not.toMatch(/[\n\r]/);
    for (const { type, value } of nodes) {
      if (type !== 'inlineCode') expect([type, /[@#!$~&<[\\/]/.test(value)]).toEqual(['text', false]);
    }
  });
  fc.assert(property, { seed: 26, numRuns: 500 });
});

it('leaves one note when another executor posts at the same moment', async () => {
  const mr = await world.greenMr();
  const rival = () => mr.comment('<!-- permit-gate:status -->\n\nFrom the other run.', 'executor');
  world.gitlab.before({ method: 'POST', path: /\/notes$/ }, rival);
  await world.sweep();
  expect(mr.notes()).toHaveLength(1);
  await rival();
  await world.sweep();
  expect(mr.notes().map(({ body }) => body)).toEqual([expect.stringContaining('needs approval')]);
});

it.each([
  ['Claim tests_pass.', 'Claim `tests_pass`.'],
  ['See src/a.py. Then go.', 'See `src/a.py`. Then go.'],
  ['Run go test ./...', 'Run go test `./...`'],
])('keeps the full stop out of a code span: %s', (sentence, rendered) => expect(text(sentence)).toBe(rendered));

it('reads a description with a mention beside a bare address', async () => {
  const mr = await world.greenMr();
  await mr.edit({ description: 'Ask @reviewer, see:www.example.com or "www.example.org" and not `@maintainer`.' });
  expect(world.gitlab.mentions.filter(({ on }) => on === mr.state).map(({ username }) => username)).toEqual([
    'reviewer',
  ]);
});
