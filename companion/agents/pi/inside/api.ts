// The part of Pi's extension API that Beckon uses.

export interface Message {
  role: string;
  content: string | { text?: string }[];
  stopReason?: string;
  errorMessage?: string;
  usage?: { cost?: { total?: number } };
}

export interface Context {
  mode: string;
  cwd: string;
  model?: { id: string };
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getEntries(): { message?: Message }[];
  };
  getContextUsage(): { percent: number | null } | undefined;
  isIdle(): boolean;
  hasPendingMessages(): boolean;
  abort(): void;
}

/** The events that carry something that Beckon reads. */
export interface Events {
  session_shutdown: { reason: string };
  before_agent_start: { prompt?: string };
  agent_settled: { aborted: boolean };
  message_end: { message: Message };
  tool_execution_start: { toolCallId: string; toolName: string; args: unknown };
  tool_execution_end: { toolCallId: string; isError: boolean };
  ui_prompt_start: { title?: string };
  [other: string]: object;
}

export interface Pi {
  on<Name extends string>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  getSessionName(): string | undefined;
  sendUserMessage(text: string, options: { deliverAs: "steer" }): void;
}
