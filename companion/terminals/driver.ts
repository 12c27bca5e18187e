import type { Jump } from "../../shared/methods";
import type { EditorWindow } from "../editors/windows";
import type { Outcome } from "../system/run";
import type { App, Automation } from "./automation";
import type { Place, Subject, Variables } from "./place";

/** All that Beckon knows of one multiplexer, terminal or desktop. */
export interface Driver {
  layer: "multiplexer" | "terminal" | "desktop";
  /** The only system on which `find` is used. */
  platform?: "darwin" | "linux";
  /** The program's executable name, by which it is recognised among a session's ancestors. */
  program?: string;
  /** The variables that `find` reads. The hook script sends them, since a process's own cannot always be read. */
  variables?: string[];
  /** Undefined if the place is not in this program. It changes nothing, and asks for no permission. */
  find?(place: Place, automation: Automation): Promise<Level | undefined>;
  opener?: Opener;
  /** For the way back from a new terminal, which has no place yet. `env` is the companion's own. */
  bookmark?(env: Variables): Bookmark | undefined;
}

/** How a terminal is made to run a command in a new window. */
export interface Opener {
  /** The value for the `terminal` setting, which is also the program or the application to start. */
  name: string;
  /** Recognises the terminal's own process, if its executable's name does not start with `name`. */
  process?: RegExp;
  /** The arguments that come before the command. */
  args?: string[];
  /** On macOS, an AppleScript to run instead of starting the program. Its argument is the command. */
  script?: { app: App; source: string };
  /** For an editor, which is asked instead of being started. `folder` is where the command will work. */
  inEditor?(command: string, windows: EditorWindow[], folder?: string): Promise<Outcome>;
  /** The system on which "auto" prefers this terminal. */
  defaultOn?: "darwin" | "linux";
}

/** One of the things that must be in front for a session to be seen: its pane, its tab or its window. */
export type Level = (Reachable | { obstacle: string }) & {
  /** For a multiplexer: the client through which the jump continues, and every client that shows the pane. */
  client?: Subject;
  viewers?: Subject[];
  /** Another client has been used since `client` was, so the user is probably not at it. */
  isClientIdle?: boolean;
  bookmark?: Bookmark;
  /** A shell command that attaches, where there is no client. */
  command?: string;
  /** Runs a program in a new window beside the pane, and returns its pid. */
  newWindow?(argv: string[], options: WindowOptions): Promise<number | undefined>;
  /** What can still be done in spite of the obstacle. */
  prepare?(): Promise<unknown>;
};

export interface WindowOptions {
  /** Letters, digits and hyphens only: tmux expands formats in a window's name. */
  name?: string;
  /** The user's focus stays where it is. */
  isBackground?: boolean;
}

export interface Reachable {
  reach: Exclude<Jump["reached"], "none">;
  name: string;
  /** What may yet get in the way. */
  caveat?: string;
  /** The X11 window that holds the tab, where the terminal knows better than WINDOWID. */
  window?: string;
  /** `focus` also raises the window, so the outer levels need no focusing. */
  raises?: boolean;
  /** `isInFront` also answers for the window. */
  knowsWindow?: boolean;
  /** For an SSH connection: its port on the machine that has the tab. */
  sshPort?: number;
  /** For a window: the terminal has no tabs, so the window shows only this session. */
  isWhole?: boolean;
  focus(): Promise<Attempt>;
  /**
   * False when unsure. It runs in the background, so it asks for no permission. A driver that can only infer the answer
   * from signs of the user takes none from before `since`.
   */
  isInFront?(since?: number): Promise<boolean>;
}

/** How to tell what is in front at one level, so that the user can be taken back there. It asks for no permission. */
export interface Bookmark {
  /** Names the thing that shows one spot at a time, such as a tmux client or a desktop. */
  key: string;
  /** What is in front now. Undefined when unsure. */
  read(automation: Automation): Promise<Spot | undefined>;
  /** What was in front when the level was found, if finding it showed that. */
  listed?: Spot;
  /** The id that the spot has when the level itself is in front. */
  ownId?(automation: Automation): string | undefined | Promise<string | undefined>;
}

/** A pane, tab, window or application that the user was in. */
export interface Spot extends Pick<Reachable, "reach" | "name"> {
  id: string;
  restore(automation: Automation): Promise<Attempt>;
}

export type Attempt = { ok: true; confirmed: boolean; remark?: string } | { ok: false; error: string };

export const attempt = (outcome: Outcome, confirmed = true): Attempt =>
  outcome.ok ? { ok: true, confirmed } : outcome;

/** The one item, or undefined where there are none or several: Beckon does not guess. */
export const only = <T>(items: T[]): T | undefined => (items.length === 1 ? items[0] : undefined);

/** Output with one record a line and tabs between its fields. */
export function parseTable<Field extends string>(fields: readonly Field[], output: string): Record<Field, string>[] {
  const toRecord = (values: string[]) => Object.fromEntries(fields.map((field, i) => [field, values[i] ?? ""]));
  return (output.match(/[^\n]+/g) ?? []).map((line) => toRecord(line.split("\t")) as Record<Field, string>);
}

/** The bookmark of a macOS terminal. The script `front` prints the id of the tab in front, and `select` takes that id. */
export function scriptedBookmark(
  app: App,
  reach: Spot["reach"],
  front: string,
  select: (id: string, automation: Automation) => Promise<Attempt>,
): Bookmark {
  return {
    key: app.id,
    async read(automation) {
      const id = await automation.peek(app, front);
      return id ? { id, reach, name: `your tab in ${app.name}`, restore: (later) => select(id, later) } : undefined;
    },
  };
}
