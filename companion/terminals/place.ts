import { dirname, isAbsolute } from "node:path";
import type { Facts, Terminal } from "../sessions/evidence";
import type { ProcessInfo, ProcessTable } from "../system/processes";

/** Asks a terminal or the desktop. Checks of one moment share the answer to each `question`, which starts a program. */
export type Share = <T>(question: string, ask: () => Promise<T>) => Promise<T>;

/** A terminal to bring into view, with whatever may tell its tab from others. */
export interface Subject extends Terminal {
  cwd?: string;
  title?: string;
  /** The agent's own id for the conversation, and the id of the panel or the app that shows it. */
  conversation?: { id?: string; surface?: string; app?: AgentApp };
  /** For a tmux client in control mode (`tmux -CC`), the pane that its terminal draws as a native tab. */
  tmuxPane?: string;
  /** The user is at another machine, whose SSH connections to this one have these ports. */
  overSsh?: number[];
  share?: Share;
}

/** An agent's own desktop app. */
export interface AgentApp {
  /** What the agent reports as its surface when the app runs it. */
  surface: string;
  /** Matches the name of the app's bundle. */
  bundle: RegExp;
  /** The link that shows a conversation which the app runs. It must never import, start or resume one. */
  linkTo(conversation: string, env: Variables): string | undefined;
}

/** What a jump needs to know of a session. */
export type JumpSubject = Pick<Facts, "terminal" | "cwd" | "title" | "resumeCommand" | "isInHiddenTab"> &
  Partial<Pick<Facts, "agentSessionId" | "process" | "surface">> &
  Pick<Subject, "overSsh"> & {
    app?: AgentApp;
    /** The process table, if the caller has already read it for this jump. */
    table?: ProcessTable;
    /** Selects the agent's own tab for the session. */
    reveal?(): Promise<void>;
  };

export type Variables = Record<string, string>;

/** A process's surroundings at this moment. */
export interface Place extends Omit<Subject, "process" | "env"> {
  /** The process table that `lineage` comes from, for any further look-ups. */
  table: ProcessTable;
  share: Share;
  /** The process and its ancestors, nearest first. Empty when the process is unknown. */
  lineage: ProcessInfo[];
  /** The terminal program, by ancestry. */
  owner?: ProcessInfo;
  /** The tty that the terminal made. The process has another if it runs inside, say, vim's terminal. */
  tty?: string;
  /** The variables that a hook sent, if one has. */
  hookEnv: Variables;
  /**
   * `hookEnv` merged with the process's own variables. Undefined if neither is known, which differs from being unset.
   * On macOS reading the variables starts programs, so a driver first tries the ancestry.
   */
  env(): Promise<Variables | undefined>;
  /** The process runs under a program such as `screen`, so its variables may describe an earlier terminal. */
  isDetached: boolean;
  /** The place of another process, from the same reading of the table. */
  locate(pid: number): Promise<Place>;
}

/** Whether the place is in a terminal program: by ancestry, and only where that says nothing, by its variables. */
export async function isIn(place: Place, command: RegExp, byVariables: (env: Variables) => unknown): Promise<boolean> {
  if (place.owner) return command.test(place.owner.command);
  return !place.isDetached && !!byVariables((await place.env()) ?? {});
}

/** The lineage as far as the terminal program. Whatever lies beyond has only started that program. */
export const upToOwner = ({ lineage, owner }: Place): ProcessInfo[] =>
  owner ? lineage.slice(0, lineage.indexOf(owner) + 1) : lineage;

export const isWithin = (folder: string, root: string): boolean => `${folder}/`.startsWith(`${root}/`);

/** An id must pass this before it goes into a link. */
export const isUuid = (id?: string): id is string => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(id ?? "");

/** For a terminal that names its tabs only in variables. */
export const hiddenVariables = (terminal: string) => ({
  obstacle: `the variable that names its tab in ${terminal} cannot be read`,
});

/** A terminal's own command line tool lies beside it, which need not be on the PATH. */
export const searchPathOf = ({ owner }: Place, env: Variables = {}): string =>
  [owner && isAbsolute(owner.command) && dirname(owner.command), env.PATH].filter(Boolean).join(":");
