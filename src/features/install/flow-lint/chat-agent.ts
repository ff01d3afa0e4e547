import * as z from 'zod';

/** A custom chat agent: the fields of the catalog's form, with tools by name. */
export const ChatAgent = z.strictObject({
  name: z.string().min(3).max(255),
  description: z.string().trim().min(1).max(1024),
  system_prompt: z.string().min(1),
  user_prompt: z.string().optional(),
  tools: z.array(z.string()),
});
export type ChatAgent = z.infer<typeof ChatAgent>;

export function isChatAgent(data: unknown): boolean {
  return typeof data === 'object' && data !== null && 'system_prompt' in data;
}
