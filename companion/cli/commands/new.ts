import { resolve } from "node:path";
import { withClient } from "../../../shared/client";
import { BeckonError } from "../../../shared/errors";
import { beckonPaths } from "../../../shared/paths";
import type { Params } from "../../../shared/protocol";
import { printable } from "../../../shared/text";
import { tilde } from "../../system/files";
import { ask, isInteractive, print } from "../output";

export async function newSession(
  agent: string,
  folder: string | undefined,
  options: { prompt?: string; in: Params<"new">["where"] },
): Promise<void> {
  await withClient(beckonPaths().socket, async ({ request }) => {
    folder ??= isInteractive() ? await chooseFolder((await request("launchOptions", {})).folders) : ".";
    const { opened } = await request("new", {
      agent,
      folder: resolve(folder),
      prompt: options.prompt,
      where: options.in,
      from: process.pid,
    });
    print(`Started in a new ${opened === "tmux" ? "tmux window" : "terminal"}.`);
  });
}

async function chooseFolder(recent: string[]): Promise<string> {
  const folders = [...new Set([process.cwd(), ...recent])].slice(0, 9);
  if (folders.length === 1) return ".";
  folders.forEach((folder, i) => print(`  ${i + 1}. ${printable(tilde(folder))}`));
  const reply = await ask("In which folder? A number, or a path [1]");
  if (reply === undefined)
    throw new BeckonError("cancelled", "Nothing was started.", "Run it again when you are ready.");
  return folders[Number(reply || 1) - 1] ?? reply;
}

/** Prints the command for the new window's shell to run. */
export async function launch(ticket: string): Promise<void> {
  print((await withClient(beckonPaths().socket, ({ request }) => request("launch", { ticket }))).command);
}
