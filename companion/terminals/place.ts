import { basename, dirname, isAbsolute } from "node:path";
import type { Facts, Terminal } from "../sessions/evidence";
import { lineage, processTable, type ProcessInfo } from "../system/processes";

/** What the hook script sends of the environment, for when a process's own cannot be read. */
export const TERMINAL_VARIABLES =
  `PATH TERM_PROGRAM __CFBundleIdentifier DISPLAY XAUTHORITY WINDOWID SWAYSOCK TMUX TMUX_PANE
  ZELLIJ_SESSION_NAME ZELLIJ_PANE_ID ITERM_SESSION_ID KITTY_LISTEN_ON KITTY_WINDOW_ID WEZTERM_PANE WEZTERM_UNIX_SOCKET
  WARP_FOCUS_URL CMUX_WORKSPACE_ID CMUX_SURFACE_ID`.split(/\s+/);

/** A terminal to bring into view, with whatever may tell its tab from others. */
export interface Subject extends Terminal {
  cwd?: string;
  title?: string;
  /** For a client in control mode, the pane that its terminal draws as a tab of its own. */
  tmuxPane?: string;
  /** The user is at another machine, whose SSH connections to this one have these ports. */
  overSsh?: number[];
}

/** What a jump needs to know of a session. */
export type Target = Pick<Facts, "terminal" | "cwd" | "title" | "resumeCommand"> & Pick<Subject, "overSsh">;

/** A process's surroundings at this moment. */
export interface Place extends Omit<Subject, "process"> {
  /** The process and its ancestors, nearest first. Empty when the process is unknown. */
  lineage: ProcessInfo[];
  /** The terminal program, by ancestry. */
  owner?: ProcessInfo;
  /** The tty that it made. It is not the process's own inside, say, an editor's terminal. */
  tty?: string;
}

export async function locate({ process, env, ...hints }: Subject): Promise<Place> {
  const processes = process ? await lineage(process) : [];
  const [own] = processes;
  return placeOf(processes, { ...(own && (await processTable.environment(own.pid))), ...env }, hints);
}

/** iTerm2's shells descend from a server outside its bundle. */
const MAC_TERMINAL = /\.app\/Contents\/|\/iTermServer[^/]*$/;
/** Programs that make a tty inside the one that they were given. */
const PASS_THROUGH = /^(sudo|script|n?vim|asciinema)$/;

function placeOf(processes: ProcessInfo[], env: Record<string, string>, hints: Partial<Subject> = {}): Place {
  const isOwner = ({ command, tty }: ProcessInfo, i: number) =>
    process.platform === "darwin"
      ? MAC_TERMINAL.test(command) && (!tty || tty !== processes[0]?.tty)
      : tty !== processes[i - 1]?.tty && !PASS_THROUGH.test(command);
  const at = processes.findIndex((each, i) => i > 0 && isOwner(each, i));
  const tty = processes.slice(0, at < 0 ? undefined : at).findLast((each) => each.tty)?.tty;
  return { ...hints, env, lineage: processes, owner: processes[at], tty };
}

/** These outlive the terminal whose variables they pass on. */
const DETACHES = /^(screen|tmux|zellij|dtach|abduco|mosh-server|sshd)/i;

/** Whether the place is in a terminal program: by ancestry, and only where that says nothing, by `variable`. */
export function isIn({ owner, lineage }: Place, command: RegExp, variable: unknown): boolean {
  if (owner) return command.test(owner.command);
  return !!variable && !lineage.some((each) => DETACHES.test(basename(each.command)));
}

/** A terminal's own command line tool lies beside it, which need not be on the PATH. */
export const searchPathOf = ({ owner, env }: Place): string =>
  [owner && isAbsolute(owner.command) && dirname(owner.command), env.PATH].filter(Boolean).join(":");
