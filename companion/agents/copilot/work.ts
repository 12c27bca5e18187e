import type { AgentEvent } from "../events";
import type { Description } from "../kit/describe";
import { toolFrom } from "../kit/tools";
import { describeDialog, describePermission } from "./describe";
import type { Entry } from "./log";

const TOOLS = { execute: ["bash"], edit: ["create", "edit"], read: ["view"] };

export function toolEventsOf({ type, timestamp: at, data }: Entry): AgentEvent[] {
  const { toolCallId: call, toolName, success, shellExecution } = data;
  if (!call) return [];
  const ok = success !== false && !shellExecution?.exitCode;
  if (type === "tool.execution_complete") return [{ type: "tool-ended", call, ok, at }];
  if (type !== "tool.execution_start") return [];
  return [{ type: "tool-started", call, tool: toolFrom(TOOLS, toolName, data.arguments), at }];
}

/** Something that the log has told the start of, and not yet the end. */
interface Item {
  at: number;
  /** A subagent's id, or undefined for the main agent. */
  owner?: string;
  dialog?: Description;
  /** The MCP server that a tool call goes to. */
  server?: string;
}

export interface Dialog {
  key: string;
  at?: number;
  outlivesTurn: boolean;
  dialog: Description;
}

/** Keeps the tool calls, dialogs and subagents that are under way in one conversation. */
export function trackWork() {
  /** By the id of the call, the request or the subagent. */
  const items = new Map<string, Item>();
  let clearedAt = 0;

  const has = (field: keyof Item) => [...items.values()].some((item) => item[field]);

  function drop(fits: (item: Item) => boolean) {
    for (const [key, item] of items) if (fits(item)) items.delete(key);
  }

  function hear({ type, timestamp: at, agentId: owner, data }: Entry): void {
    const { toolCallId = "", toolName, requestId = "", arguments: input } = data;
    if (at < clearedAt) return;
    switch (type) {
      case "tool.execution_start":
        items.set(toolCallId, { at, owner, dialog: describeDialog(toolName, input), server: data.mcpServerName });
        break;
      case "tool.execution_complete":
        items.delete(toolCallId);
        break;
      case "permission.requested":
        if (requestId && !data.resolvedByHook)
          items.set(requestId, { at, owner, dialog: describePermission(data.permissionRequest, data.promptRequest) });
        break;
      case "permission.completed":
        items.delete(requestId);
        break;
      // A subagent that has finished can be given another message.
      case "subagent.started":
      case "user.message":
        if (owner) items.set(owner, { at, owner });
        break;
      case "abort":
      case "subagent.completed":
      case "subagent.failed":
        return drop((item) => item.owner === owner && (type === "abort" || !!owner));
      // A process that was killed has left its work unfinished.
      case "session.resume":
        return drop((item) => item.at < at);
    }
  }

  return {
    hear,
    /** Nothing was under way at this time. */
    clear(at: number) {
      clearedAt = Math.max(clearedAt, at);
      drop((item) => item.at < at);
    },
    /** The main agent had stopped by this time. Its subagents may go on. */
    clearMain: (at: number) => drop((item) => !item.owner && item.at <= at),
    dialogs: (): Dialog[] =>
      [...items].flatMap(([key, { at, dialog, owner }]) => (dialog ? { key, at, dialog, outlivesTurn: !!owner } : [])),
    hasSubagent: () => has("owner"),
    /** While a dialog is open, the call may still be waiting for its permission. */
    isCallingServer: () => has("server") && !has("dialog"),
    isEmpty: () => !items.size,
  };
}
