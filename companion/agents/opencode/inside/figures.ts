// How full a conversation's context is, reckoned as OpenCode's own terminal does.
export interface Tokens {
  input: number;
  output: number;
  reasoning: number;
  cache: { read: number; write: number };
}

export interface Limited {
  limit?: { context?: number };
}

export function percentOf({ input, output, reasoning, cache }: Tokens, model?: Limited): number | undefined {
  const used = input + output + reasoning + cache.read + cache.write;
  const limit = model?.limit?.context;
  return used && limit ? (100 * used) / limit : undefined;
}
