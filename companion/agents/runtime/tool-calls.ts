import { resolve } from "node:path";
import type { AgentEvent, Tool } from "../events";
import type { Surroundings } from "./source";
import type { Work } from "./work";

/** A call whose end is never reported is dropped when this many have started after it. */
const KEPT_CALLS = 256;

type Of<Type> = Extract<AgentEvent, { type: Type }>;

interface Call {
  owner?: string;
  tool: Tool;
  /** The call raised a request, so it may have been refused. Not every agent reports the end of a refused call. */
  wasAsked?: boolean;
}

/** Keeps one row's tool calls that are under way, and tells of each start and end. */
export function trackToolCalls(around: Surroundings, session: string, work: Work, warnsOfConflicts: boolean) {
  const { guard, warn, sessions, noteTool } = around;
  const calls = new Map<string, Call>();
  let latest: Call | undefined;

  const editedBy = ({ kind, files }: Tool) =>
    kind === "edit" ? files.map((file) => resolve(sessions.get(session)?.facts.cwd ?? "/", file)) : [];

  async function warnOfConflict(tool: Tool, at: number) {
    const reason = await guard.check(session, editedBy(tool), at);
    if (reason) warn(session, "File conflict", reason);
  }

  function start({ call, owner, tool }: Of<"tool-started">, at: number) {
    if (calls.has(call)) return;
    latest = { owner, tool };
    calls.set(call, latest);
    work.noteCall(call, tool, owner);
    noteTool({ session, tool });
    const [oldest] = calls.keys();
    if (oldest && calls.size > KEPT_CALLS) calls.delete(oldest);
    if (warnsOfConflicts && tool.kind === "edit") void warnOfConflict(tool, at);
  }

  function end({ call, owner, ok, tool }: Omit<Of<"tool-ended">, "type">, at: number) {
    const ofOwner = () => [...calls].flatMap(([id, each]) => (each.owner === owner ? id : []));
    for (const id of call === undefined ? ofOwner() : [call]) {
      const ended = tool ?? calls.get(id)?.tool;
      const endedOwner = calls.get(id)?.owner ?? owner;
      calls.delete(id);
      if (!ended) continue;
      work.noteCall(id, ended, endedOwner, ok);
      noteTool({ session, tool: ended, ok });
      if (ok && ended.kind === "edit") void guard.wrote(session, editedBy(ended), at);
    }
  }

  return {
    hear(event: AgentEvent, at: number) {
      if (event.type === "tool-started") start(event, at);
      if (event.type === "tool-ended") end(event, at);
      if (event.type === "turn-ended") end({ ok: false }, at);
      const asking = event.type === "request-opened" && calls.get(event.request.key);
      if (asking) asking.wasAsked = true;
    },

    commands: () => [...calls.values()].flatMap(({ tool }) => tool.command ?? []),

    /** The latest call that has not ended. One that may have been refused counts only until the next. */
    activity: () => [...calls.values()].findLast((call) => !call.wasAsked || call === latest)?.tool.summary,
  };
}
