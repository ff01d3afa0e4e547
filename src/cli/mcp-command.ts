import type { Command } from '@commander-js/extra-typings';
import { PermitError } from '../core/model/errors.ts';

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve the checks to an agent as MCP tools, on standard input and output')
    .option('--repo <dir>', 'where the tools work by default (default: the current directory)')
    .action(async ({ repo = '.' }) => {
      // The package has one executable, so it starts the other entry point.
      const { serve } = await import('../mcp/server.ts');
      const { withRunContext } = await import('../io/terminal/run-context.ts');
      try {
        process.chdir(repo);
      } catch (cause) {
        throw new PermitError('USAGE', `There is no directory ${repo}. Check --repo.`, { cause });
      }
      // Other commands exit at once when their reader goes away. The server has commands of its own to end first.
      process.stdout.removeAllListeners('error');
      await withRunContext(({ signal }) => serve(signal));
    });
}
