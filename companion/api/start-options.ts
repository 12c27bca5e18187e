import { BeckonError } from "../../shared/errors";
import type { Params } from "../../shared/methods";
import { excerpt } from "../../shared/text";
import type { Agent } from "../agents/agent";
import { run, searchPath } from "../system/run";

const HELP_MS = 10_000;

/** The options that start an agent in Plan mode, or with a model. Every agent calls the latter `--model`. */
export function startOptions(agent: Agent, { plan, model: given = "" }: Pick<Params<"new">, "plan" | "model">) {
  const model = given.trim();
  const planArgs = plan ? agent.planArgs : [];
  if (!planArgs)
    throw new BeckonError(
      "bad-params",
      `${agent.label} has no option that starts it in Plan mode.`,
      "Start it without.",
    );
  if (/^-|\p{Cc}/u.test(model))
    throw new BeckonError(
      "bad-params",
      `"${excerpt(model, 60)}" cannot be the name of a model.`,
      `Name it as ${agent.label} does.`,
    );
  return [...planArgs, ...(model ? ["--model", model] : [])];
}

/**
 * An agent with several lines of releases may have an option in only one of them. Its complaint would close with its
 * window, so its help is read first.
 */
export async function checkOptions(agent: Agent, options: string[], executable: string, PATH?: string): Promise<void> {
  if (!options.length || agent.testedVersions.length < 2) return;
  const help = await run(executable, ["--help"], { env: { PATH: searchPath(PATH) }, timeoutMs: HELP_MS });
  if (!help.ok) return;
  const known: string[] = `${help.stdout} ${help.stderr}`.match(/--[\w-]+/g) ?? [];
  const unknown = options.flatMap((option) => /^--[\w-]+/.exec(option) ?? []).find((name) => !known.includes(name));
  if (unknown)
    throw new BeckonError(
      "bad-params",
      `This version of ${agent.label} cannot be started in a mode or with a model: it has no ${unknown}.`,
      "Start it without, and choose in the session.",
    );
}
