import { expect, it } from 'vitest';
import { code, link } from '../../src/core/render/markdown.ts';
import { readShown, sealed } from '../../steps/lib/shown-line.ts';
import { survivable } from '../../steps/lib/survivable.ts';
import { sanitise } from '../flow-runner/sanitise.ts';
import { lastNote, useWorld } from './kit.ts';

const { world, start, inbox } = useWorld();

const TITLES = [
  'secrets: v2 rotation',
  'Reset the password: v2 flow',
  'fix(auth): api_key: key_v2',
  'Move secrets v2; then v3',
  'Close the <!-- and the <system> tag',
  'docs\\n[//]: # (note)',
  'Flag \u{1F3F4}\u{E0067}\u{E0062}\u{E007F}',
];

it.each(TITLES)('writes lines that the engine leaves alone, whatever their wording: %s', (title) => {
  const lines = `${link(title, 'https://example.com/1')}\n\n- ${code('tests_pass')};\n- ${code(title)}`;
  expect(sanitise(lines)).not.toBe(lines);
  expect(sanitise(survivable(lines))).toBe(survivable(lines));
});

it.each([
  'const password = "hunter2";',
  "login({ 'api_key': 'hunter2', user })",
  'secret = `hunter2`',
  'if ("hunter2" == db_password) {',
])('leaves out a quoted secret itself, and no more: %s', (line) => {
  const lines = `- ${code(line)}\n- ${code('tests_pass')}`;
  expect(sanitise(lines)).not.toBe(lines);
  expect(sanitise(survivable(lines))).toBe(survivable(lines));
  expect(survivable(lines).replace(/[\s`]/g, '')).toBe(lines.replace('hunter2', '…').replace(/[\s`]/g, ''));
});

it('reads no binding from lines of which any part was changed', () => {
  const shown = { mr: 7, head: 'abc', target: 'a', claims: 'b', findings: ['c', 'd'] };
  const result = `Exit code: 0\n${sealed('\nA title\n\n- a guard fired', shown)}\n`;
  expect(readShown(result)).toEqual(shown);
  for (let at = 0; at < result.length - 1; at++)
    expect(readShown(result.slice(0, at) + result.slice(at + 1)), `without character ${at}`).toBeUndefined();
});

it('shows the whole report under a title that looks like an assignment, in a project that excludes dot and text files', async () => {
  const mr = await world.greenMr({ title: 'secrets: v2 rotation' });
  const run = await start({ mr, exclusions: ['.*', '*.txt'] });
  expect(run.gate).not.toContain('[REDACTED]');
  expect(run.gate).toMatch(/rotation.*verified.*tests_pass/s);

  await run.approve();
  expect(inbox('approval', mr)).toHaveLength(1);
  expect(mr.notes('flow').filter(({ body }) => body.includes(run.id))).toEqual([]);
});

it.each([
  { fault: 'redaction', title: 'Drop https://ci:hunter2@example.com', exclusions: [], says: 'changed the lines' },
  { fault: 'an exclusion', title: 'Plain', exclusions: ['*', '!*.py'], says: '`!permit-gate-handover`' },
])('opens no gate that $fault would spoil, and says why', async ({ title, exclusions, says }) => {
  const mr = await world.greenMr({ title });
  const run = await start({ mr, exclusions });

  expect([run.status, run.gate]).toEqual(['completed', undefined]);
  expect(lastNote(mr)).toContain(says);
  expect(mr.notes('flow').filter(({ body }) => body.includes(run.id))).toEqual([]);
});

it('records nothing when an exclusion is added while the gate waits', async () => {
  const [mr, exclusions] = [await world.greenMr(), [] as string[]];
  const run = await start({ mr, exclusions });
  exclusions.push('permit-*');
  await run.approve();

  expect(lastNote(mr)).toMatch(/Nothing was recorded.*context exclusions/);
  expect(inbox('approval', mr)).toEqual([]);
});

it('takes free text at the gate for no approval, and stops pointing at that gate', async () => {
  const mr = await world.greenMr();
  const run = await start({ mr });
  expect(lastNote(mr)).toContain(run.id);
  await run.reply();

  expect([run.status, run.crash]).toEqual(['completed', undefined]);
  expect(lastNote(mr)).toContain('Nothing was recorded');
  expect(mr.notes('flow').filter(({ body }) => body.includes(run.id))).toEqual([]);
  expect(inbox('approval', mr)).toEqual([]);
});
