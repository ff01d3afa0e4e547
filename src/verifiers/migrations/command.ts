import type { Command } from '@commander-js/extra-typings';
import { inSeconds, runningCommand } from '../running/flags.ts';

export default function addCommand(parent: Command): void {
  runningCommand(parent.command('migrations'), 'the shell command that applies the pending migrations to DATABASE_URL')
    .description('run the migrations of base and head on PostgreSQL, and say what they do to existing tables')
    .option('--database-url <url>', 'a server on which to create a scratch database (default: an embedded PostgreSQL)')
    .action(async (options) => {
      const [{ emitVerdict }, { verdictMigrations }] = await Promise.all([
        import('../emit-verdict.ts'),
        import('./run.ts'),
      ]);
      await emitVerdict('migrations', options, (context) => verdictMigrations(inSeconds(options), context));
    });
}
