import type { Snippet } from "../../shared/actions";
import { remedyFields, type Remedy } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import type { Problem } from "../../shared/protocol";

/** The shell command that an agent must run for an event. */
export type HookCommand = (event: string) => string;

/** One of an agent's config folders, with the hook command and the paths of this Beckon. */
export interface AgentConfigFolder {
  folder: string;
  command: HookCommand;
  paths: Paths;
}

/** Puts Beckon's hooks into an agent's config folder, and takes them out. A returned string is a remark for the user. */
export interface Installer {
  /** The config folders to connect on this machine; none if the agent is not installed. */
  detect(): string[];
  /** What `install` writes, relative to the config folder: Beckon's `own` files and folders, and the user's files. */
  writes: { own?: string[]; edited?: string[] };
  /** A setting by which the agent loads Beckon's own files from another folder. Without one, the user adds links. */
  elsewhere?: {
    explain(configFolder: AgentConfigFolder, other: string): { advice: string; snippet: Snippet };
    isSet(configFolder: AgentConfigFolder, other: string): boolean;
  };
  status(configFolder: AgentConfigFolder): "current" | "outdated" | "missing";
  /** What `install` will do, for the user to agree to. */
  describe(configFolder: AgentConfigFolder): string;
  install(configFolder: AgentConfigFolder): string | void;
  extras?: Extra[];
  /** What the user must do or know afterwards. */
  afterInstall: string;
  uninstall(configFolder: AgentConfigFolder): Promise<string | undefined>;
  /** Finds whatever else in the agent's settings gets in Beckon's way. */
  diagnose?(configFolder: AgentConfigFolder): Promise<Advice[]>;
}

/** A further change to an agent's settings that helps, and that Beckon works without. */
export interface Extra {
  name: string;
  /** The file that it changes, relative to the config folder. */
  file: string;
  /** If set, the change is made only by `beckon setup --<name>`, with this as its help. Otherwise setup offers it. */
  optionHelp?: string;
  /** What `apply` will do. Undefined if there is nothing to do. */
  describe(configFolder: AgentConfigFolder): string | undefined;
  apply(configFolder: AgentConfigFolder): string | void;
}

export type Advice = Omit<Problem, "code"> & { level: "note" | "problem" };

export const problem = (message: string, remedy: Remedy): Advice => ({
  level: "problem",
  message,
  ...remedyFields(remedy),
});
