import { resolve } from "node:path";
import { BeckonError } from "../../../shared/errors";
import type { Params } from "../../../shared/methods";
import { printable } from "../../../shared/text";
import { describeCheckout, describeStart } from "../../../shared/wording";
import { tilde } from "../../system/files";
import { callCompanion } from "../client";
import { ask, isInteractive, print } from "../output";

const PROGRESS_MS = 3000;

type Options = Pick<Params<"new">, "prompt" | "worktree" | "background" | "plan" | "model"> & {
  in: Params<"new">["where"];
};

export async function newSession(agent: string, given: string | undefined, { in: where, ...options }: Options) {
  const folder = resolve(given ?? (isInteractive() ? await chooseFolder() : "."));
  // An unset variable in `--worktree "$name"` must not start the agent in the main checkout.
  const worktree = options.worktree === "" || options.worktree;
  const starting = callCompanion("new", { ...options, agent, folder, worktree, where, from: process.pid });
  const started = await (worktree ? showingProgress(starting) : starting);
  print(`${printable(describeStart(started, options.background))}.`);
  if (started.branch && started.folder) print(`Its folder is ${printable(tilde(started.folder))}`);
}

/** A large repository, git-lfs or a hook can make a checkout take minutes. */
function showingProgress<T>(starting: Promise<T>): Promise<T> {
  const startedAt = performance.now();
  const say = (text: string) => process.stderr.write(`${text}\n`);
  const timer = setInterval(() => say(describeCheckout(performance.now() - startedAt)), PROGRESS_MS);
  process.once("SIGINT", () => {
    say("\nBeckon goes on with the checkout, and then starts the session. See `beckon list`.");
    process.exit(130);
  });
  return starting.finally(() => clearInterval(timer));
}

async function chooseFolder(): Promise<string> {
  const { folders: recent } = await callCompanion("launchOptions", {});
  const folders = [...new Set([process.cwd(), ...recent])].slice(0, 9);
  if (folders.length === 1) return ".";
  folders.forEach((folder, i) => print(`  ${i + 1}. ${printable(tilde(folder))}`));
  const reply = await ask("In which folder? A number, or a path [1]");
  if (reply === undefined)
    throw new BeckonError("cancelled", "Nothing was started.", "Run `beckon new` again when you are ready.");
  return folders[Number(reply || 1) - 1] ?? reply;
}

/** Prints the command for the new window's shell to run. `pid` is that shell's, and will be the agent's. */
export async function launch(ticket: string, pid?: string): Promise<void> {
  print((await callCompanion("launch", { ticket, pid: Number(pid) || undefined })).command);
}
