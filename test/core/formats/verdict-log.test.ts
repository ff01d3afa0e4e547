import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readVerdictLines } from '../../../src/core/formats/verdict-log.ts';
import { makeVerdict } from '../../../src/core/model/verdict.ts';
import { renderVerifierResult, verdictLine } from '../../../src/core/render/verdict.ts';

const verdict = makeVerdict('flaky', { outcome: 'PASS', detail: 'FIXED', evidence: [{ where: 'base', runs: 12 }] });
const line = verdictLine(verdict);
const stamp = (stream: string, text: string) => `2026-10-11T09:30:00.123456Z ${stream}${text}\n`;
const CAP =
  "\n\x1b[33;1mJob's log exceeded limit of 4194304 bytes.\nJob execution will continue but no more output will be collected.\x1b[0;m\n";

describe('readVerdictLines', () => {
  it.each([
    ['no header', `before\n${line}\nafter\n`],
    ['no final line break', line],
    ['CRLF', `before\r\n${line}\r\n`],
    ['a header', stamp('01O ', line)],
    ['colours', stamp('01O ', `\x1b[0K\x1b[32;1m${line}\x1b[0;m`)],
    ['a section before it', `section_start:1760175000:step_script[collapsed=true]\r\x1b[0K${line}\n`],
    ['a section after it', `${line}section_end:1760175000:step_script\r\x1b[0K\n`],
    ['a split section marker', stamp('00O ', 'section_end:1:get_sources\r') + stamp('00O+', `\x1b[0K${line}`)],
    ['a progress line that it overwrites', stamp('01O ', '50%\r') + stamp('01O+', line)],
    ['a split', stamp('01O ', line.slice(0, 4)) + stamp('01E ', 'warning') + stamp('01O+', line.slice(4))],
  ])('reads a verdict with %s', (_name, log) => {
    expect(readVerdictLines(log)).toEqual({ verdicts: [verdict], malformed: 0, truncated: false });
  });

  it.each([
    ['an empty log', ''],
    ['an echoed command', stamp('01O ', `\x1b[32;1m$ echo '${line}'\x1b[0;m`)],
    ['a quotation', `  ${line}\n> ${line}\n`],
    ['the middle of a split line', stamp('01O ', 'the test printed ') + stamp('01O+', line)],
    ['another word', 'VERDICTS are printed last\nVERDICT: none\n'],
    ['a mention of the cap', `$ grep "Job's log exceeded limit of 4194304 bytes." old.log\n`],
  ])('finds nothing in %s', (_name, log) => {
    expect(readVerdictLines(log)).toEqual({ verdicts: [], malformed: 0, truncated: false });
  });

  it.each([
    ['cut off', line.slice(0, -5)],
    ['masked', line.replace('12', '[MASKED]')],
    ['of another schema', line.replace('gate/1', 'gate/2')],
    ['with an unknown outcome', line.replace('PASS', 'OK')],
    ['followed by text', `${line} done`],
    ['overwritten', `${line}\rall good`],
    ['empty', 'VERDICT'],
  ])('counts a verdict that is %s as malformed', (_name, log) => {
    expect(readVerdictLines(log)).toEqual({ verdicts: [], malformed: 1, truncated: false });
  });

  it('keeps both of two verdicts, for the caller to refuse', () => {
    const outcomes = readVerdictLines(`${line}\n${line.replace('PASS', 'FAIL')}\n`).verdicts.map((v) => v.outcome);
    expect(outcomes).toEqual(['PASS', 'FAIL']);
  });

  it('never reads a verdict that the cap cut, wherever it fell', () => {
    const log = stamp('01O ', line).trimEnd();
    for (let kept = 0; kept < log.length; kept++) {
      expect(readVerdictLines(log.slice(0, kept) + CAP)).toMatchObject({ verdicts: [], truncated: true });
    }
  });

  it('reads back exactly what a verifier printed, whatever it quotes and however the runner splits it', () => {
    const pieces = fc.constantFrom(
      line,
      '\n',
      '\r',
      '\x1b[0K',
      'section_end:1:a\r',
      stamp('01O ', line),
      CAP.slice(0, 9),
    );
    const text = fc
      .array(fc.oneof(pieces, fc.string({ unit: 'grapheme', maxLength: 5 })), { maxLength: 3 })
      .map((parts) => parts.join(''));
    fc.assert(
      fc.property(
        fc.array(text),
        text,
        fc.integer({ min: 1, max: 300 }),
        fc.boolean(),
        (report, quoted, width, noisy) => {
          const printed = { ...verdict, evidence: [{ quoted }] };
          const log = renderVerifierResult({ report, verdict: printed })
            .split('\n')
            .flatMap((whole) => whole.match(new RegExp(`.{1,${width}}`, 'gs'))?.map((part, at) => ({ part, at })) ?? [])
            .map(({ part, at }) => stamp(at ? '01O+' : '01O ', part) + (noisy ? stamp('01E ', 'noise') : ''))
            .join('');
          expect(readVerdictLines(log)).toEqual({ verdicts: [printed], malformed: 0, truncated: false });
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });
});
