import { readdirSync } from 'node:fs';
import type { Figure } from './measure.ts';

const wanted = process.argv.slice(2);
const files = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.bench.ts'))
  .filter((file) => wanted.length === 0 || wanted.some((word) => file.includes(word)));

for (const file of files) {
  const figures: Figure[] = await (await import(`./${file}`)).default();
  for (const { name, value, unit, atMost, atLeast, detail } of figures) {
    const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
    const target =
      atMost !== undefined ? `at most ${atMost}` : atLeast !== undefined ? `at least ${atLeast}` : undefined;
    const notes = [target, detail].filter(Boolean).join('; ');
    console.log(`${met ? 'ok    ' : 'MISSED'} ${name}: ${Number(value.toPrecision(3))} ${unit} (${notes})`);
    if (!met) process.exitCode = 1;
  }
}
