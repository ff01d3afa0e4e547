import type { Command } from '@commander-js/extra-typings';
import { inSeconds, startingCommand } from '../running/flags.ts';

export default function addCommand(parent: Command): void {
  startingCommand(parent.command('api'), 'request')
    .description('class every change to an API as breaking, additive or cosmetic, by its contract or by replay')
    .argument('[base-file]', 'the OpenAPI or Swagger contract before the change')
    .argument('[head-file]', 'the contract after it')
    .option('--requests <file>', 'with --start: send the requests of this .http or HAR file to base and head')
    .action(async (baseFile, headFile, flags) => {
      const [{ emitVerdict }, { verdictApiOrReplay }] = await Promise.all([
        import('../emit-verdict.ts'),
        import('./run.ts'),
      ]);
      await emitVerdict('api', flags, (context) =>
        verdictApiOrReplay({ ...inSeconds(flags), baseFile, headFile }, context),
      );
    });
}
