// `npm run test:edits -- CHECKOUT...`, with SEED for other edits and EDITS for more in each file.
import { testFilesIn, tryEdits } from './trial.ts';

const options = { seed: Number(process.env.SEED ?? 1), edits: Number(process.env.EDITS ?? 5) };
const projects = process.argv.slice(2);
if (projects.length === 0) throw new Error('Name the checkouts whose tests to edit');

for (const project of projects) {
  const { wrong, ...tally } = tryEdits(project, testFilesIn(project), options);
  console.log([`${project}: ${JSON.stringify(tally)}, ${wrong.length} wrong`, ...wrong].join('\n  '));
  if (wrong.length > 0 || tally.files === 0) process.exitCode = 1;
}
