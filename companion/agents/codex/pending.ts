import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { lenient, list, name, text } from "../kit/fields";
import { keyOf } from "./forms";
import type { Listeners, Rpc } from "./rpc";
import { withOpenRequests, type Address } from "./subscription";

/** One dialog of a thread in the daemon. `key` is its request's, which is mostly the id of the call that raised it. */
export interface Dialog extends Address {
  key: string;
}

const approval = z.object({
  itemId: z.string(),
  approvalId: text,
  kind: name,
  command: text,
  reason: text,
  cwd: text,
  grantRoot: text,
  networkApprovalContext: lenient(z.object({ host: z.string(), protocol: z.string() })),
  additionalPermissions: z.unknown().optional(),
  proposedExecpolicyAmendment: lenient(z.array(z.string()).min(1)),
});
export type Approval = z.infer<typeof approval>;

const userInput = z.object({
  itemId: z.string(),
  questions: z.array(z.looseObject({ id: z.string(), isSecret: lenient(z.boolean()) })),
});

/** Codex asks for its own permission to run a server's tool in the way that the server asks for a form. */
const toolApproval = z.object({
  serverName: z.string(),
  _meta: z.object({
    codex_approval_kind: z.literal("mcp_tool_call"),
    tool_name: z.string(),
    tool_params: z.unknown().optional(),
    persist: z.preprocess((value) => [value].flat(), z.array(z.string())).catch([]),
  }),
});

const form = z.object({
  serverName: z.string(),
  message: z.string(),
  mode: name,
  requestedSchema: z.unknown().optional(),
  _meta: z.object({ codex_approval_kind: z.never().optional() }).nullish(),
});

/** A request that the daemon waits on. `id` is the daemon's own, and is the same for every client. */
export type Pending = { id: unknown } & (
  | ({ type: "command" | "input" | "patch"; key: string } & Approval)
  | ({ type: "questions"; key: string } & z.infer<typeof userInput>)
  | ({ type: "form"; key: string } & z.infer<typeof form>)
  | ({ type: "tool"; key?: undefined } & z.infer<typeof toolApproval>)
);

export function toPending(method: string, params: unknown, id: unknown): Pending | undefined {
  switch (method) {
    case "item/commandExecution/requestApproval": {
      const asked = approval.safeParse(params).data;
      // Input to a terminal bears the item of the command that opened the terminal.
      if (asked?.kind === "writeStdin") return { ...asked, id, type: "input", key: asked.approvalId ?? "" };
      return asked && { ...asked, id, type: "command", key: asked.itemId };
    }
    case "item/fileChange/requestApproval": {
      const asked = approval.safeParse(params).data;
      return asked && { ...asked, id, type: "patch", key: asked.itemId };
    }
    case "item/tool/requestUserInput": {
      const asked = userInput.safeParse(params).data;
      return asked && { ...asked, id, type: "questions", key: asked.itemId };
    }
    case "mcpServer/elicitation/request": {
      const tool = toolApproval.safeParse(params).data;
      if (tool) return { ...tool, id, type: "tool" };
      const asked = form.safeParse(params).data;
      return (
        asked && { ...asked, id, type: "form", key: keyOf({ server: asked.serverName, message: asked.message, id }) }
      );
    }
    default:
      return undefined;
  }
}

const change = z.object({ path: z.string(), diff: z.string(), kind: z.object({ type: name, move_path: text }) });
export type Change = z.infer<typeof change>;

const item = z.object({
  id: name,
  status: name,
  server: text,
  tool: text,
  arguments: z.unknown().optional(),
  changes: lenient(list(change)),
});
type Item = z.infer<typeof item>;
const resumed = z.object({ thread: z.object({ turns: z.array(z.object({ items: z.array(item) })) }) });

/** The daemon gives an item that is under way only with the whole thread. */
export async function itemsUnderWay(rpc: Rpc, threadId: string): Promise<Item[]> {
  const turns = (await rpc.call("thread/resume", { threadId }, resumed))?.thread.turns;
  return turns?.at(-1)?.items.filter(({ status }) => status === "inProgress") ?? [];
}

/** A request for an MCP tool does not name its call. It has one only if no other call under way is the same. */
function callOf({ serverName, _meta: meta }: z.infer<typeof toolApproval>, items: Item[]): string | undefined {
  const isAlike = ({ server, tool, arguments: input }: Item) =>
    server === serverName && tool === meta.tool_name && isDeepStrictEqual(input ?? {}, meta.tool_params ?? {});
  const [call, another] = items.filter(isAlike);
  return another ? undefined : call?.id;
}

const resolution = z.object({ requestId: z.unknown() });

/** Acts on the daemon's request for this dialog, if there is exactly one. */
export function visit<T>(
  dialog: Dialog,
  act: (request: Pending, rpc: Rpc) => T | Promise<T>,
  onNotification?: Listeners["onNotification"],
): Promise<T | undefined> {
  const resolved = new Set<unknown>();
  function hear(method: string, params: unknown) {
    if (method === "serverRequest/resolved") resolved.add(resolution.safeParse(params).data?.requestId);
    onNotification?.(method, params);
  }

  function pick(method: string, params: unknown, id: unknown) {
    const request = toPending(method, params, id);
    return request?.type === "tool" || request?.key === dialog.key ? request : undefined;
  }

  async function actOnOnly(open: Pending[], rpc: Rpc) {
    // Asking for the items repeats the requests.
    const candidates = [...open];
    const items = candidates.some(({ type }) => type === "tool") ? await itemsUnderWay(rpc, dialog.thread) : [];
    const [request, another] = candidates
      .filter((each) => each.type !== "tool" || callOf(each, items) === dialog.key)
      .filter(({ id }) => !resolved.has(id));
    return request && !another ? act(request, rpc) : undefined;
  }
  return withOpenRequests(dialog, pick, actOnOnly, hear);
}
