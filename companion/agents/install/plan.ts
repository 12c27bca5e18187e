import type { Snippet } from "../../../shared/steps";
import type { Paths } from "../../../shared/paths";
import type { Advice } from "../../system/advice";
import type { Edit } from "../../system/editing/edit";
import type { Entry, HookEntries } from "./hooks-file";

/** How an agent is connected. The installer does the work. Every path is relative to the agent's config folder. */
export interface InstallPlan {
  /** The config folder that the agent uses by default. */
  usualFolder(): string;
  /** The config folder that an environment variable names. */
  chosenFolder(): string | undefined;
  /** The agent reads the usual folder as well as a chosen one, so connecting both would send each event twice. */
  readsBothFolders?: boolean;
  /** Beckon's entries in a file of the user's. */
  hooks?: HookEntries;
  own?: OwnFiles;
  extras?: Extra[];
  /** The changes that earlier releases made to the user's files. Installing undoes them, as uninstalling does. */
  formerEdits?: Extra["edit"][];
  /** What is left for the user to do afterwards, as an instruction. */
  afterInstall: string;
  /** The user's settings that turn hooks off. */
  switches?: Switch[];
  /** The settings by which an organization turns them off. These paths are absolute, and may be folders of files. */
  policy?: { paths: string[]; settings: string[] };
  /** Finds whatever else gets in Beckon's way. */
  diagnose?(configFolder: AgentConfigFolder, entries: Entry[]): Promise<Advice[]>;
}

/** The files that Beckon writes whole. */
export interface OwnFiles {
  /** The files and folders that bear Beckon's name. Every file lies in one, and `isSigned` knows a file of each. */
  roots: string[];
  /** The text of each file, in the order in which they are written. */
  files(setup: HookSetup): Record<string, string>;
  /** The files that earlier releases wrote. Those that are not among `files` are removed. */
  formerFiles?: string[];
  /** The folders that the agent makes for Beckon's files. Uninstall removes them if they are empty. */
  madeByAgent?: string[];
  /** A root without which running sessions print errors. */
  neededWhileRunning?: { root: string; isRunning(folder: string): Promise<boolean> };
  /** A setting by which the agent loads the files from another folder. Without one, the user adds links. */
  elsewhere?: {
    explain(folder: string, other: string): { advice: string; snippet: Snippet };
    isSet(folder: string, other: string): boolean;
  };
}

/** A further change to an agent's settings that helps, and that Beckon works without. */
export interface Extra {
  name: string;
  /** Its row in Manage Beckon: a title, and what the user gains. */
  title: string;
  benefit: string;
  /** Whether to propose it on this machine. By default it is proposed. */
  isProposed?(): boolean;
  /** If set, the change is made only by `beckon setup --<name>`, with this as its help. Otherwise setup offers it. */
  optionHelp?: string;
  edit(configFolder: AgentConfigFolder): Edit;
  /** A change without which the first does nothing. Extras may share one, which is undone with the last of them. */
  needs?(configFolder: AgentConfigFolder): Edit;
  /** The same change in a file to which the agent copies it, and from which uninstall must take it too. */
  copy?(configFolder: AgentConfigFolder): Edit;
  describe(file: string): string;
  /** What the user must know once the edit has been tried. */
  remark?(configFolder: AgentConfigFolder): string | undefined;
}

/** A top-level setting in a JSON file, which may have comments. */
export interface Switch {
  file: string;
  setting: string;
  /** Whether this value turns Beckon's hooks off. By default `true` does. */
  turnsOff?(value: unknown): boolean;
}

/** The shell command that an agent must run for an event. */
export type HookCommand = (event: string) => string;

/** What the hooks of this Beckon are made from. */
export interface HookSetup {
  command: HookCommand;
  paths: Paths;
  /** The names of the environment variables that a hook sends, with spaces between. */
  variables: string;
  /** A hook that only the guard needs is left out while the guard is off. */
  isGuardOn: boolean;
}

export interface AgentConfigFolder extends HookSetup {
  folder: string;
}

/** What the installer works on: one config folder, with its agent's plan. */
export interface Target extends AgentConfigFolder {
  label: string;
  plan: InstallPlan;
}
