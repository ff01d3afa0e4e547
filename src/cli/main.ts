#!/usr/bin/env node
import { fail } from '../io/terminal/output.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

await createProgram(process.argv)
  .then((program) => program.parseAsync())
  .catch(fail);
