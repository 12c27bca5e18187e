import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { shellCommand } from "../../shared/text";
import { endGroupOnExit } from "../system/children";
import { findProgram, outputOf, searchPath } from "../system/run";
import type { Remote } from "./list";

/** The link must never prompt, nor take over the forwardings and commands that the user's SSH config sets up. */
const OPTIONS = [
  "BatchMode=yes",
  "ConnectTimeout=10",
  "ControlMaster=no",
  "ClearAllForwardings=yes",
  "ForwardAgent=no",
  "ForwardX11=no",
  "PermitLocalCommand=no",
  "RemoteCommand=none",
  "RequestTTY=no",
];

/** These also override settings that break the relay. OpenSSH before 8.7 refuses them, so `ssh -G` is asked first. */
const NEWER_OPTIONS = ["SessionType=default", "StdinNull=no", "ForkAfterAuthentication=no"];

/** `IgnoreUnknown` cannot be used instead: it would replace the user's own value, which often lists UseKeychain. */
async function newerOptions(name: string): Promise<string[]> {
  const config = await outputOf("ssh", ["-G", "--", name]);
  const known = config.split("\n").map((line) => line.split(" ")[0]);
  return NEWER_OPTIONS.filter((option) => known.includes(option.toLowerCase().split("=")[0]));
}

/** The `ssh` command that runs a script on a machine. It uses `sh`, since the login shell may not be POSIX. */
export async function overSsh(name: string, script: string): Promise<Argv> {
  const options = [...OPTIONS, ...(await newerOptions(name))].flatMap((option) => ["-o", option]);
  return ["ssh", ...options, "--", name, shellCommand("sh", "-c", script)];
}

export const relayCommand = async ({ name, command }: Remote): Promise<Argv> =>
  command ?? overSsh(name, /* sh */ 'exec "${BECKON_HOME:-$HOME/.beckon}/bin/beckon" relay');

/** The `ssh` command for a person to run `command` on that machine, with the PATH of their login shell. */
export const sshCommand = (name: string, command: string): string =>
  shellCommand("ssh", "-t", name, `exec "$SHELL" -l -i -c ${shellCommand(command)}`);

type Argv = [string, ...string[]];

/** Starts a command as a process group of its own, so that a proxy command ends with it. */
export async function connectTo(remote: Remote, [program, ...args]: Argv) {
  const env = { ...process.env, PATH: searchPath(), SSH_AUTH_SOCK: await findAgent(remote) };
  const child = spawn(program.includes("/") ? program : (findProgram(program) ?? program), args, {
    env,
    cwd: homedir(),
    detached: true,
  });
  endGroupOnExit(child);
  let stderr = "";
  child.stderr.on("data", (chunk: Buffer) => (stderr = (stderr + String(chunk)).slice(-2000)));
  child.stdin.on("error", () => {});
  const ended = new Promise<{ status: number | null; stderr: string }>((resolve) => {
    child.on("error", (error) => resolve({ status: null, stderr: `cannot run ${program} (${error.message})` }));
    child.on("close", (status) => resolve({ status, stderr }));
  });
  return { child, ended };
}

/** A login service does not inherit SSH_AUTH_SOCK, and the one that was recorded may not outlast a restart. */
async function findAgent({ agentSocket }: Remote): Promise<string | undefined> {
  const known = [agentSocket, process.env.SSH_AUTH_SOCK].find((socket) => socket && existsSync(socket));
  if (known) return known;
  return process.platform === "darwin"
    ? /^.+/.exec(await outputOf("launchctl", ["getenv", "SSH_AUTH_SOCK"]))?.[0]
    : /^SSH_AUTH_SOCK=(.+)/m.exec(await outputOf("systemctl", ["--user", "show-environment"]))?.[1];
}
