import { statSync } from "node:fs";
import { basename, isAbsolute, resolve } from "node:path";
import { orUndefined } from "../../../shared/errors";
import { expandTilde } from "../../../shared/paths";
import type { Result } from "../../../shared/methods";
import { excerpt, fieldsOf } from "../../../shared/text";

export type LaunchOptions = Result<"launchOptions">;

/** What the command was launched with, as far as it fits. */
export interface StartRequest {
  prompt: string;
  folder?: string;
  agent?: string;
  /** Why the project or the agent was not understood. */
  misfits: string[];
  /** The arguments alone say what to start. A launch context only fills in the form. */
  isComplete: boolean;
}

/** A deeplink can put anything in the arguments and the context, so neither is trusted to hold text. */
export function readRequest(args: unknown, context: unknown, options: LaunchOptions): StartRequest {
  const [prompt = "", project, agentName] = ["prompt", "project", "agent"].map((name) => textOf(args, name));
  const folder = findFolder(project ?? textOf(context, "folder"), options);
  const agent = findAgent(agentName ?? textOf(context, "agent"), options);
  const misfits = [folder, agent].flatMap(({ misfit }) => misfit ?? []);
  const isComplete = !!project && !!folder.value && !!agent.value;
  return { prompt, folder: folder.value, agent: agent.value, misfits, isComplete };
}

type Match = { value?: string; misfit?: string };

function textOf(fields: unknown, name: string): string | undefined {
  const value = fieldsOf(fields)[name];
  return (typeof value === "string" && value.toWellFormed().trim()) || undefined;
}

function findFolder(given: string | undefined, { folders }: LaunchOptions): Match {
  if (!given) return {};
  const path = expandTilde(given);
  if (isAbsolute(path)) {
    const value = resolve(path);
    const exists = folders.includes(value) || orUndefined(() => statSync(value).isDirectory());
    return exists ? { value } : { misfit: `There is no folder ${excerpt(given)}. Choose one below.` };
  }
  const [value, ...others] = matching(given, folders, (folder) => [basename(folder)]);
  if (value && !others.length) return { value };
  return { misfit: `${value ? "More than one" : "No"} recent folder is named "${excerpt(given)}". Choose one below.` };
}

function findAgent(given: string | undefined, { agents }: LaunchOptions): Match {
  const [first, ...others] = given ? matching(given, agents, ({ name, label }) => [name, label]) : agents;
  if (first && !others.length) return { value: first.name };
  return given ? { misfit: `"${excerpt(given)}" does not name one installed agent. Choose one below.` } : {};
}

/** The items that have this name, or else those whose name begins with it. */
function matching<T>(given: string, items: T[], namesOf: (item: T) => string[]): T[] {
  const comparable = (text: string) => text.normalize().toLowerCase();
  const wanted = comparable(given);
  const where = (fits: (name: string) => boolean) => items.filter((item) => namesOf(item).map(comparable).some(fits));
  const exact = where((name) => name === wanted);
  return exact.length ? exact : where((name) => name.startsWith(wanted));
}
