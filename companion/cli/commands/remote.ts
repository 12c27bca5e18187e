import { resolve } from "node:path";
import { beckonPaths } from "../../../shared/paths";
import { printable, shellCommand } from "../../../shared/text";
import { readRemotes, type Remote } from "../../remotes/list";
import { companionStatus } from "../../setup/companion-process";
import { installOn } from "../../setup/remote-install";
import { askedFor, describeLink, findRemote, followRemote, replaceRemote, tryAndFollow } from "../../setup/remotes";
import { findOnPath } from "../../system/run";
import { colours, print, printJson, printText } from "../output";

export async function addRemote(name: string, [program, ...args]: string[], options: { install?: boolean }) {
  // Store the program's full path, since the companion has another working folder and another PATH.
  const located = program && (program.includes("/") ? resolve(program) : (findOnPath(program) ?? program));
  async function install(remote: Remote) {
    print(`Installing Beckon on ${name}...`);
    print(colours.dim(printable(await installOn(remote))));
  }
  const machine: Pick<Remote, "name" | "command"> = { name, command: located ? [located, ...args] : undefined };
  print(await tryAndFollow(beckonPaths(), machine, options.install ? install : undefined));
}

export async function retryRemote(name: string): Promise<void> {
  const paths = beckonPaths();
  print(await followRemote(paths, askedFor(findRemote(paths, name))));
}

export function removeRemote(name: string): void {
  const paths = beckonPaths();
  replaceRemote(paths, findRemote(paths, name).name);
  print(`${name} is no longer followed. Beckon stays installed there; \`beckon uninstall\` on it undoes that.`);
}

export async function listRemotes({ json }: { json?: boolean }): Promise<void> {
  const paths = beckonPaths();
  const links = (await companionStatus(paths))?.remotes;
  const remotes = readRemotes(paths.remotes).map(({ name, command }) => {
    const { connected = false, sessions = 0, release, problem } = links?.find((link) => link.name === name) ?? {};
    return { name, command, connected, sessions, release, problem };
  });
  if (json) return printJson({ remotes });
  if (!remotes.length) return print("No machine is followed. Add one with `beckon remote add <host>`.");
  for (const { name, command, ...link } of remotes) {
    const state = links ? describeLink(link) : "not followed, since Beckon is not running";
    const machine = command ? `${name} (${shellCommand(...command)})` : name;
    printText([`${machine}:`, state, link.problem?.remedy].filter(Boolean).join(" "));
  }
}
