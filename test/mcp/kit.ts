import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI } from '../kit/cli.ts';

interface Launch {
  command?: string;
  args?: string[];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** `auto` takes the newest protocol that both sides speak; `legacy` opens with `initialize`. */
  mode?: 'legacy' | 'auto';
}

/** The SDK's own client on the built server. It holds every result to the tool's output schema. */
export async function connect({ command = process.execPath, args = [CLI, 'mcp'], cwd, env, mode }: Launch = {}) {
  const variables = Object.entries({ ...process.env, ...env });
  const defined = Object.fromEntries(variables.filter(([, value]) => value !== undefined)) as Record<string, string>;
  const transport = new StdioClientTransport({ command, args, cwd, env: defined });
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  const { tools } = await client.listTools();

  async function call(name: string, input: Record<string, unknown> = {}, options?: Parameters<Client['callTool']>[1]) {
    const { structuredContent, content, isError } = await client.callTool({ name, arguments: input }, options);
    return { data: structuredContent as any, text: (content[0] as { text: string }).text, isError };
  }
  return { client, tools, call, pid: transport.pid!, close: () => client.close() };
}

export type Server = Awaited<ReturnType<typeof connect>>;
