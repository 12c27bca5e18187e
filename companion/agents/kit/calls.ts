import { randomUUID } from "node:crypto";
import { digest } from "./claims";
import type { ToolCall } from "./fields";

const KEPT_CALLS = 256;
/** How long after its call has completed a request can arrive, when another hook allows the call at once. */
const OVERTAKEN_MS = 1000;

/** An input that is shorter than this is never cut off: a socket on macOS holds 8 kB, headers included. */
const LONG_INPUT = 1000;

/** A call's owner and tool, and a hash of its input. A hook that is cut short has no input. */
type Fingerprint = { tool: string; input?: string; isLong: boolean };

const mayBeCutFrom = (cut: Fingerprint, whole: Fingerprint) => !cut.input && whole.isLong;

const matches = (a: Fingerprint, b: Fingerprint) =>
  a.tool === b.tool && (a.input === b.input || mayBeCutFrom(a, b) || mayBeCutFrom(b, a));

interface Call {
  owner?: string;
  fingerprint: Fingerprint;
  id?: string;
  /** The key of the request that the call raised. */
  request?: string;
  doneAt?: number;
}

export type Calls = ReturnType<typeof trackCalls>;

/**
 * Pairs requests with tool calls. A request has no call id, and a completion may have a changed input, so the hook
 * that announces the call, which has both, is the link. The three can arrive in any order.
 * An `owner` is a subagent's id, or undefined for the main agent.
 * `stableInput` gives the part of a call's input that all three carry alike.
 */
export function trackCalls(stableInput: (tool: ToolCall) => unknown) {
  let calls: Call[] = [];

  function fingerprintOf(tool: ToolCall, owner?: string): Fingerprint {
    const input = JSON.stringify(stableInput(tool)) ?? "";
    return {
      tool: JSON.stringify([owner, tool.tool_name]),
      input: input ? digest(input) : undefined,
      isLong: input.length >= LONG_INPUT,
    };
  }

  function add(call: Call): Call {
    calls = [...calls.slice(1 - KEPT_CALLS), call];
    return call;
  }

  /** The id comes last in a payload, so a completion that was cut short has none, and may be that of any call. */
  function identify(tool: ToolCall, owner?: string, isCompletion = false): Call {
    const id = tool.tool_use_id;
    const known = id === undefined ? undefined : calls.find((call) => call.id === id);
    if (known) return known;
    const fingerprint = fingerprintOf(tool, owner);
    const alike = calls.filter((call) => !call.doneAt && matches(call.fingerprint, fingerprint));
    const found = isCompletion && !id ? alike[0] : alike.find((call) => !call.id);
    return Object.assign(found ?? add({ owner, fingerprint }), id && { id });
  }

  return {
    /** Returns false if the call's completion has overtaken this announcement. */
    began(tool: ToolCall, owner?: string): boolean {
      return !identify(tool, owner).doneAt;
    },

    /** The id of the call that raised a request. A request that came after its call's announcement has that id as its key. */
    idOf: (key: string): string => calls.find(({ request }) => request === key)?.id ?? key,

    /** The key for a new request. Undefined if the request is a repeat, or its call has already completed. */
    asked(tool: ToolCall, owner: string | undefined, at: number, isOpen: (key: string) => boolean): string | undefined {
      const fingerprint = fingerprintOf(tool, owner);
      const alike = calls.filter((call) => matches(call.fingerprint, fingerprint));
      const pending = alike.find((call) => !call.request && !call.doneAt);
      const settled = ({ request, doneAt }: Call) =>
        request ? isOpen(request) : Math.abs(at - (doneAt ?? 0)) < OVERTAKEN_MS;
      if (!pending && alike.some(settled)) return undefined;
      const call = pending ?? add({ owner, fingerprint });
      return (call.request = call.id ?? randomUUID());
    },

    /** The key of the request that this completion closes. The call's id also matches a request saved at a restart. */
    finished(tool: ToolCall, owner: string | undefined, at: number): string | undefined {
      const call = identify(tool, owner, true);
      call.doneAt ??= at;
      return call.request ?? call.id;
    },

    /** Forgets an agent's unfinished calls, which will never complete, and returns the keys of their requests. */
    abandon(owner?: string): string[] {
      const abandoned = calls.filter((call) => call.owner === owner && !call.doneAt);
      calls = calls.filter((call) => !abandoned.includes(call));
      return abandoned.flatMap((call) => call.request ?? []);
    },
  };
}
