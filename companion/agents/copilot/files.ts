import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod";
import { fieldsOf, parseJson } from "../../../shared/text";
import type { World } from "../world";
import { sessionId } from "./payload";

export const defaultFolder = (): string => join(homedir(), ".copilot");

export const logOf = (folder: string, session: string): string =>
  join(folder, "session-state", session, "events.jsonl");

export const folderOf = (log: string): string => join(log, "../../..");

const status = z.object({ working: z.boolean(), refreshedAt: z.iso.datetime().transform(Date.parse) });

/** `working` stays true during a dialog, while a background command runs, and sometimes after Esc. */
export type Status = z.infer<typeof status>;

/** What Copilot CLI keeps of its sessions in one config folder. */
export function filesIn(folder: string, { files, processes }: World) {
  /** Every process lists its sessions in this one file. */
  const openSessions = () => fieldsOf(parseJson(files.read(join(folder, "open-sessions-state.json")) ?? ""));
  const namesIn = (session: string) => files.list(dirname(logOf(folder, session)));

  /** The live processes that have a session open. */
  const holdersOf = (session: string): number[] =>
    namesIn(session)
      .flatMap((name) => /^inuse\.(\d+)\.lock$/.exec(name)?.[1] ?? [])
      .map(Number)
      .filter(processes.exists);

  return {
    holdersOf,
    /** A session has a folder from its start. A subagent has none. */
    isSession: (id: string): boolean => namesIn(id).length > 0,
    statusOf: (session: string): Status | undefined => status.safeParse(openSessions()[session]).data,
    /** The sessions that a process has open, including those that have had no prompt, and so no hook. */
    sessionsOf: (pid: number): string[] =>
      Object.keys(openSessions()).filter((id) => sessionId.safeParse(id).success && holdersOf(id).includes(pid)),
  };
}
