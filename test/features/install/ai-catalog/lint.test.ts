import { expect, it } from 'vitest';
import { lintFlow } from '../../../../src/features/install/flow-lint/lint.ts';
import { lintFlows } from '../../../../src/features/install/flow-lint/run.ts';
import { readTemplate } from '../../../../src/features/install/flow-lint/template.ts';
import { permit } from '../../../kit/cli.ts';
import { tempDir } from '../../../kit/repo.ts';
import { FLOW } from './flow.ts';

const found = (text: string) => lintFlow(text).map(({ line, severity, rule }) => `${line} ${severity} ${rule}`);

it('finds nothing in the shipped flows', async () => {
  expect((await lintFlows([])).files).toEqual(
    ['permit', 'verdict', 'reporter', 'repair'].map((name) => ({ file: `flows/${name}.yml`, findings: [] })),
  );
});

it.each<[string, string, ...string[]]>([
  ['', ''],
  ['"v1"', '"v2"', '1 refused schema'],
  ['environment: ambient', 'environment: ambient\nname: Mine', '3 refused schema'],
  ['from: "600"', 'from: 600', '10 refused schema'],
  ['name: Brief', 'name: No', '35 refused schema'],
  ['name: Brief', 'name: N'],
  ['    name: Brief', '    name: Brief\n    model: large', '36 refused schema'],
  ['{ from: post, to: end }', '{ from: post }', '51 refused schema'],
  ['toolset: []', 'toolset: [', '17 refused yaml'],
  ['Be brief.', 'Be\u200B brief.', '38 refused character'],
  ['Be brief.', 'Sei kurz, bitte \u{1F642}.'],
  ['name: Brief', 'name: &same Brief\n    model: *same', '36 refused alias'],
  ['    name: Brief', '    name: Brief\n    name: Short', '36 broken key'],
  ['approve: post', 'approve: post, yes: end', '50 broken key', '50 broken route-key'],
  ['Be brief.', 'x'.repeat(41_000), '1 refused size'],
  ['Be brief.', '\\"'.repeat(16_000), '1 refused size'],
  ['name: post', 'name: end', '27 refused name', '50 refused target', '51 refused target'],
  ['tool_name: run_command', 'tool_name: run_comand', '7 refused tool'],
  ['[get_merge_request,', '[order_a_pizza,', '31 warning tool'],
  ['as: timeout', 'as: args', '8 refused parameter'],
  ['as: command', 'as: program'],
  ['ui_role_as: tool', 'ui_role_as: agent', '12 refused component'],
  ['    toolset: []\n', '', '13 refused component'],
  ['on_user_input_prompt, ', '', '26 refused component'],
  ['node check.js', 'node check.js {{ goal }}', '9 warning template'],
  ['as: command, literal: true', 'as: command', '9 refused path'],
  ['prompt_id: brief', 'prompt_id: breif', '15 broken prompt'],
  ['as: report', 'as: result', '17 refused prompt', '18 refused prompt'],
  [' of {{ source_branch }}', '', '19 refused prompt'],
  ['Be brief.', '<!-- hidden -->', '38 refused prompt-text'],
  ['Be brief.', '[//]: # (hidden)', '38 refused prompt-text'],
  ['</report>', '</ Goal >', '39 refused prompt-text'],
  ['"{{ text }}"', '"<!-- shown --> {{ text }}"'],
  ['{{ text }}', '{{ txt }}', '23 broken template'],
  ['{{ text }}', '{{ text }', '23 broken template'],
  ['{{ text }}', '{{ text.strip() }}', '23 broken template'],
  ['from: post, to: end', 'from: post, to: finish', '51 refused target'],
  ['entry_point: check', 'entry_point: start', '53 refused target'],
  ['  entry_point: check\n', '', '52 refused target'],
  ['  - { from: post, to: end }\n', '', '27 broken router'],
  ['  - { from: post, to: end }\n', '  - { from: post, to: end }\n'.repeat(2), '52 refused router'],
  [', default_route: end', '', '50 broken default-route'],
  ['approve: post', 'approved: post', '50 broken route-key'],
  ['"Exit code: 0\\nask\\n"', 'ask', '46 broken route-key'],
  ['"Exit code: 0\\nask\\n"', "'Exit code: 0\\nask\\n'", '46 broken route-key'],
  ['writer.final_answer', 'writer.final_anwser', '25 broken path'],
  ['writer.final_answer', 'writer.final_answer.text', '25 broken path'],
  ['writer.final_answer', 'post.tool_calls', '25 broken path'],
  ['writer.final_answer"', 'post.tool_calls", optional: true'],
  ['writer.final_answer', 'goal'],
  ['category: pipeline', 'category: merge_request', '19 broken path'],
  ['context:gate.approval', 'context:gate.answer', '50 broken path'],
  ['sends_response_to: writer', 'sends_response_to: check', '22 broken gate'],
  ['default_route: abort', 'default_route: gate', '22 broken gate', '25 broken path'],
  ['approve: post', 'approve: end', '27 warning unreachable'],
])('with %j changed (%#)', (from, to, ...findings) => {
  expect(FLOW).toContain(from);
  expect(found(FLOW.replace(from, to))).toEqual(findings);
});

it.each(['', '- a\n', 'text'])('refuses %j, which is no flow', (text) => {
  expect(found(text)).toEqual(['1 refused schema']);
});

it('checks a chat agent', () => {
  const agent = 'name: Helper\ndescription: Helps\ntools: [get_job_log]\nsystem_prompt: <system>Help</system>\n';
  expect(found(agent)).toEqual(['3 refused tool', '4 refused prompt-text']);
  expect(found(agent.replace('Helper', 'Al'))).toEqual(['1 refused schema']);
});

it.each([
  ['{{ a.b | default("c d") | truncate(length=e) }}', ['a', 'e']],
  ['{% for k, v in (a | parse_json) if v %}{{ k }}{{ loop.index }}{% endfor %}', ['a']],
  ['{%- if a is not defined or b == 1 -%}{% set c = d %}{{ c }}{% endif %}', ['a', 'b', 'd']],
  ['{# {{ a }} #}{% raw %}{{ b }}{% endraw %} {"json": {"c": 1}}', []],
  ['{% include "other.jinja" %}{{ a }}', undefined],
])('reads the variables of %s', (text, variables) => {
  expect(readTemplate(text)).toEqual({ variables: variables && new Set(variables) });
});

it('names the file and line, and reads a file as Windows saves it', async () => {
  const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const cwd = tempDir({ 'good.yml': windows(FLOW), 'bad.yml': windows(FLOW.replace('final_answer', 'final_anwser')) });
  expect(await permit(['flow', 'lint', 'good.yml', 'bad.yml'], { cwd })).toMatchObject({
    code: 2,
    stdout:
      'good.yml: ok\nbad.yml:25: broken: nothing writes context:writer.final_anwser (nearest: writer.final_answer) [path]\n',
  });
});

it('passes a flow that has only warnings', async () => {
  const { code, json } = await permit(['flow', 'lint', '-', '--json'], {
    input: FLOW.replace('approve: post', 'approve: end'),
  });
  expect(code).toBe(0);
  expect(json()).toMatchObject({ schema: 'permit-flow-lint/1', ok: true, files: [{ findings: [{ line: 27 }] }] });
});
