// The part of Copilot CLI's SDK that the extensions use. Copilot CLI supplies the module.
declare module "@github/copilot-sdk/extension" {
  export interface SessionEvent {
    type: string;
    /** Set on a subagent's events. */
    agentId?: string;
    data: Record<string, unknown> & { requestId?: string; toolCallId?: string; messageId?: string };
  }

  /** Has no success if the request had been answered already. */
  type Answer<Body> = (answer: Body & { requestId: string }) => Promise<{ success: boolean }>;

  export interface Session {
    sessionId: string;
    on(listener: (event: SessionEvent) => void): void;
    /** Resolves with the message's id. */
    send(message: { prompt: string; mode?: "immediate" }): Promise<string>;
    abort(): Promise<void>;
    rpc: {
      metadata: { isProcessing(): Promise<{ processing: boolean }> };
      permissions: { handlePendingPermissionRequest: Answer<{ result: unknown }> };
      plan: { readSqlTodos(): Promise<{ rows: { title?: string; status?: string }[] }> };
      queue: { withdrawMessage(message: { messageId: string; expectedPrompt: string }): Promise<unknown> };
      ui: {
        handlePendingElicitation: Answer<{ result: unknown }>;
        handlePendingExitPlanMode: Answer<{ response: unknown }>;
      };
    };
  }

  export function joinSession(options?: { onPermissionRequest(): { kind: "no-result" } }): Promise<Session>;
}
