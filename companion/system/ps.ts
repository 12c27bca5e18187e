import { basename } from "node:path";
import type { OpenFiles, Probe, ProcessSource } from "./process-source";
import { outputOf, run } from "./run";

// The start time is printed in the locale's words and the local zone. Paths need UTF-8 to come through whole.
const env = { LC_ALL: "", LC_TIME: "C", LC_CTYPE: "UTF-8", TZ: "UTC" };

/** macOS, and any other system without Linux's /proc. */
export const ps: ProcessSource = {
  isCheap: false,
  splitsArguments: true,

  read(pids) {
    // Apple's ps cuts `comm` and `args` to 16 characters unless they come last, so each needs its own run.
    const table = lazily(() => linesByPid("pid=,ppid=,stat=,tty=,lstart=,comm=", pids));
    const commandLines = lazily(() => linesByPid("pid=,args=", pids));
    return {
      probe: async (pid) => parseProcess((await table())?.get(pid) ?? ""),
      async find(name) {
        const lines = await table();
        const all = lines && [...lines.values()].map(parseProcess);
        return all?.flatMap((each) => (typeof each === "object" && name.test(basename(each.command)) ? [each] : []));
      },
      args: async (pid) => (await commandLines())?.get(pid)?.trim().split(/ +/).slice(1) ?? [],
    };
  },

  async environment(pid) {
    const commandLine = (flags: string) => outputOf("/bin/ps", [flags, "-o", "command=", "-p", `${pid}`], { env });
    const withVariables = await commandLine("eww");
    if (!withVariables.includes("=")) return undefined;
    // The variables follow the arguments with no mark between, and a prompt can hold words such as HOME=/tmp.
    const bare = await commandLine("-ww");
    return bare ? parseEnvironment(withVariables.slice(bare.trimEnd().length)) : undefined;
  },

  openFiles: async (pid) => parseOpenFiles(await outputOf("lsof", ["-nP", "-Fftn", "-p", `${pid}`], { env })),
};

function lazily<T>(read: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => (result ??= read());
}

async function linesByPid(columns: string, pids?: number[]): Promise<Map<number, string> | undefined> {
  const outcome = await run("/bin/ps", ["-ww", "-o", columns, ...(pids ? ["-p", pids.join()] : ["-A"])], { env });
  return outcome.ok ? new Map(outcome.stdout.split("\n").map((line) => [parseInt(line), line])) : undefined;
}

export function parseProcess(line: string): Probe {
  const match = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\S+)\s+\w+ (\w+ +\d+ [\d:]+ \d{4})\s+(.*)/.exec(line);
  if (!match) return "unknown";
  const [, pid, parent, state = "", tty = "?", started, command = ""] = match;
  if (state.startsWith("Z")) return "gone";
  const startedAt = Date.parse(`${started} UTC`);
  const device = tty.startsWith("?") ? undefined : `/dev/${tty}`;
  return {
    pid: Number(pid),
    parent: Number(parent),
    start: `${startedAt}`,
    startedAt,
    command,
    tty: device,
    isStopped: state.startsWith("T"),
    isInForeground: state.includes("+"),
  };
}

/** `ps` joins the variables with spaces, so a value ends where the next name begins. */
export function parseEnvironment(variables: string): Record<string, string> | undefined {
  const pairs = [...variables.trimEnd().matchAll(/ ([A-Za-z_]\w*)=(.*?)(?= [A-Za-z_]\w*=|$)/gs)];
  return pairs.length ? Object.fromEntries(pairs.map(([, name = "", value = ""]) => [name, value])) : undefined;
}

/** `lsof -F` gives each file a line for its descriptor, one for its type and one for its name. */
export function parseOpenFiles(listing: string): OpenFiles {
  const files = [...listing.matchAll(/^f(.*)\nt(.*)\nn(.*)/gm)].map(([, descriptor, type = "", name = ""]) => ({
    descriptor,
    type,
    name: name.replace(/(\\x[0-9a-f]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll("\\x", ""), "hex").toString()),
  }));
  const named = (descriptor: string) => files.find((file) => file.descriptor === descriptor)?.name;
  // A socket with no path is named after its peer. Outside macOS, lsof adds the socket's type to the name.
  const sockets = files.flatMap(({ type, name }) => (type === "unix" ? name.replace(/ ?type=[A-Z]+.*$/, "") : []));
  return {
    executable: named("txt"),
    cwd: named("cwd"),
    input: named("0"),
    output: named("1"),
    sockets: sockets.filter((path) => path && !path.startsWith("->")),
    ports: files.flatMap(({ type, name }) => {
      const [, port] = (type.startsWith("IPv") && /^[^>]*:(\d+)$/.exec(name)) || [];
      return port ? Number(port) : [];
    }),
    connections: files.flatMap(({ type, name }) => {
      const [, local, peer] = (type.startsWith("IPv") && /:(\d+)->.*:(\d+)$/.exec(name)) || [];
      return peer ? [{ local: Number(local), peer: Number(peer) }] : [];
    }),
  };
}
