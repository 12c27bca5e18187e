import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import { askChild } from "./child";
import { LIMITS } from "./limits";

export interface Repository {
  /** The top of the checkout, without links. */
  top: string;
  /** Git's settings, by their names in lower case. */
  settings: Map<string, string>;
  /** Runs a command that only reads. Paths and other text of the user's go in `input`. */
  git(args: string[], input?: string): Promise<Buffer>;
  /** `git status`, which is the one command here that would run filters. */
  status(options: string[]): Promise<Buffer>;
}

const ENVIRONMENT = {
  LC_ALL: "C",
  // `status` would otherwise lock the index and refresh it.
  GIT_OPTIONAL_LOCKS: "0",
  // A partial clone fetches what it lacks. Older gits know only the second of these.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "",
  NOTHING: "",
};

/** A git before 2.31 refuses this option, which is as well: it would ignore GIT_CONFIG_COUNT, and run the filters. */
const NO_FSMONITOR = "--config-env=core.fsmonitor=NOTHING";

/** The fields of what git prints with `-z`. */
export const fieldsIn = (output: Buffer): string[] => output.toString().split("\0").slice(0, -1);

/** The checkout that a folder is in, read so that git writes nothing and runs no program that the repository names. */
export async function openRepository(program: string, folder: string): Promise<Repository> {
  const { HOME, XDG_CONFIG_HOME } = process.env;
  const gitIn = (where: string, overrides?: NodeJS.ProcessEnv) => (args: string[], input?: string) => {
    const env = { HOME, XDG_CONFIG_HOME, ...ENVIRONMENT, ...overrides };
    return askChild(where, { program, args: ["-C", where, NO_FSMONITOR, ...args], env, input });
  };
  const git = gitIn(folder);
  const readSettings = () => git(["config", "--list", "-z"]).then(settingsIn);
  const [line, settings] = await Promise.all([git(["rev-parse", "--show-toplevel"]), readSettings()]);
  const top = line.toString().slice(0, -1);
  return {
    top,
    settings,
    git: gitIn(top),
    // The task itself may have configured a filter.
    status: async (options) => gitIn(top, withoutFilters(await readSettings()))(["status", ...options]),
  };
}

/** A name with no value means true. */
function settingsIn(list: Buffer): Map<string, string> {
  const pairs = fieldsIn(list).map((field) => field.split("\n"));
  return new Map(pairs.map(([name = "", value = "true"]) => [name, value]));
}

/** `status` passes a file through its clean filter to see whether it has changed. Git has no one switch for that. */
function withoutFilters(settings: Repository["settings"]): NodeJS.ProcessEnv {
  const names = [...settings.keys()].filter((name) => name.startsWith("filter."));
  const env: NodeJS.ProcessEnv = { GIT_CONFIG_COUNT: `${names.length}` };
  for (const [i, name] of names.entries()) {
    env[`GIT_CONFIG_KEY_${i}`] = name;
    env[`GIT_CONFIG_VALUE_${i}`] = "";
  }
  return env;
}

/** The submodules that are checked out. Each is read by itself, since it has its own filters to turn off. */
export async function openSubmodules(program: string, { top, git }: Repository): Promise<Repository[]> {
  if (!lstatSync(resolve(top, ".gitmodules"), { throwIfNoEntry: false })) return [];
  const declared = await git(["config", "--file", ".gitmodules", "--list", "-z"]).then(settingsIn, () => []);
  const folders = [...declared].flatMap(([name, path]) => (name.endsWith(".path") ? resolve(top, path) : []));
  const inside = [...new Set(folders)].filter((folder) => folder.startsWith(`${top}/`)).slice(0, LIMITS.submodules);
  const opened = await Promise.all(inside.map((folder) => openRepository(program, folder).catch(() => undefined)));
  return opened.flatMap((repository, i) => (repository && repository.top === inside[i] ? repository : []));
}
